"""Pickles, and the files that C++ and the program share."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors import safe_open
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import paraxis

RELEASED = Path(__file__).parents[1] / "models" / "v1"

ESTIMATORS = [
    paraxis.PCA(2, whiten=True, standardize=True, random_state=3),
    paraxis.TruncatedSVD(3),
    paraxis.KMeans(3, centroid="spherical", random_state=5),
    paraxis.StandardScaler(with_mean=False),
    paraxis.MinMaxScaler((-1, 2)),
    paraxis.CMACE(sigma=2.0, regularization=0.1),
    paraxis.MACE(shape=(2, 3), regularization=0.1),
]


def answer(estimator, x):
    return (getattr(estimator, "transform", None) or estimator.class_scores)(x)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_a_model_comes_back_whole(place, blobs, tmp_path, estimator, dtype):
    x = blobs[:30].astype(dtype)
    fitted = clone(estimator).fit(place.put(x), ["a", "b", "c"] * 10)
    fitted.save(tmp_path / "model.safetensors")
    attributes = [
        name for name in dir(fitted) if name.endswith("_") and name[0] != "_" and hasattr(fitted, name)
    ]
    for back in (pickle.loads(pickle.dumps(fitted)), paraxis.load(tmp_path / "model.safetensors")):
        assert back.get_params() == fitted.get_params()
        assert_array_equal(answer(back, x), answer(fitted, x))
        for name in set(attributes) - {"labels_"}:
            expected = getattr(fitted, name)
            is_array = hasattr(expected, "__dlpack__") and name != "classes_"
            assert_array_equal(getattr(back, name), place.get(expected) if is_array else expected)


@pytest.mark.parametrize("estimator", [paraxis.PCA(2), paraxis.StandardScaler()], ids=repr)
def test_partial_fit_goes_on_after_a_pickle(blobs, estimator):
    resumed = pickle.loads(pickle.dumps(clone(estimator).partial_fit(blobs[:100]))).partial_fit(blobs[100:])
    assert_allclose(resumed.transform(blobs), clone(estimator).fit_transform(blobs), atol=1e-10)


def test_a_truncated_svd_keeps_none_of_its_rows(rng):
    assert len(pickle.dumps(paraxis.TruncatedSVD().fit(rng.standard_normal((10_000, 5))))) < 3000


def test_any_damage_to_a_pickled_model_is_refused(blobs, rng):
    state = paraxis.PCA(2).fit(blobs).__getstate__()
    whole = state["_model"]
    with pytest.raises(ValueError, match="cut short"):
        paraxis.PCA().__setstate__({**state, "_model": whole[:-3]})
    for at in rng.integers(0, len(whole), 300):
        damaged = whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :]
        if b'"crc32"' in damaged:
            with pytest.raises(ValueError, match="the pickled model"):
                paraxis.PCA().__setstate__({**state, "_model": damaged})


def test_damaged_labels_are_refused_too(blobs):
    kmeans = paraxis.KMeans(3).fit(blobs)
    whole = bytearray(pickle.dumps(kmeans))
    whole[whole.index(kmeans.labels_.tobytes())] ^= 1
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(whole)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("[ckmps]*")), ids=lambda path: path.stem)
def test_released_files_open_or_say_why_not(path):
    if "complex" in path.stem or "values" in path.stem:
        with pytest.raises(ValueError, match=r"complex|without its vectors"):
            paraxis.load(path)
        return
    loaded = paraxis.load(path)
    x = np.linspace(1, 200, 3 * loaded.n_features_in_).reshape(3, -1)
    with safe_open(path, "numpy") as file:
        if isinstance(loaded, paraxis.PCA) and not loaded.whiten:
            mean, scale, axes = map(file.get_tensor, ["mean", "scale", "components"])
            assert_allclose(loaded.transform(x), (x - mean) / scale @ axes.T, rtol=1e-4, atol=1e-3)
    assert_array_equal(answer(pickle.loads(pickle.dumps(loaded)), x), answer(loaded, x))


def test_a_metric_is_saved_and_applied(blobs, tmp_path):
    metric = np.eye(6) + 0.5
    paraxis.PCA(2, metric=metric).fit(blobs).save(tmp_path / "model")
    loaded = paraxis.load(tmp_path / "model")
    assert_array_equal(loaded.metric, metric)
    assert_allclose(loaded.components_ @ metric @ loaded.components_.T, np.eye(2), atol=1e-12)
    scores = (blobs - loaded.mean_) @ metric @ loaded.components_.T
    assert_allclose(loaded.transform(blobs), scores, atol=1e-10)
    assert_allclose(clone(loaded).fit_transform(blobs), scores, atol=1e-10)
    with safe_open(tmp_path / "model", "numpy") as file:
        assert file.metadata()["format_version"] == "2"
        assert_allclose((blobs - file.get_tensor("mean")) @ file.get_tensor("factors").T, scores, atol=1e-10)
    with pytest.raises(ValueError, match="with a metric"):
        loaded.get_covariance()


def test_what_a_file_cannot_hold_is_refused(blobs, tmp_path):
    with pytest.raises(ValueError, match="cannot clip"):
        paraxis.MinMaxScaler(clip=True).fit(blobs).save(tmp_path / "model")
    with pytest.raises(OSError, match="cannot write"):
        paraxis.PCA().fit(blobs).save(tmp_path / "absent" / "model")
    assert list(tmp_path.iterdir()) == []


def program(*arguments):
    if "PARAXIS" not in os.environ:
        pytest.skip("PARAXIS does not name the program")
    command = [os.environ["PARAXIS"], *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def test_the_program_and_python_open_each_others_files(blobs, tmp_path):
    frame, table, model = (
        pd.DataFrame(blobs, columns=list("abcdef")),
        tmp_path / "x.csv",
        tmp_path / "m.safetensors",
    )
    frame.to_csv(table, index=False)
    labels = tmp_path / "labels.npy"

    program("kmeans", table, "-k", 3, "--scale", "standard", "--save", model, "--labels", labels)
    assert_array_equal(paraxis.load(model).predict(frame), np.load(labels).ravel())

    frame[list("fedcba")].to_csv(table, index=False)  # The program finds columns by name.
    ours = make_pipeline(paraxis.StandardScaler(with_mean=False), paraxis.KMeans(4)).fit(frame)
    paraxis.save(ours, model)
    program("apply", model, table, "--out", labels)
    assert_array_equal(np.load(labels).ravel(), ours.predict(frame))

    frame.to_csv(table, index=False)
    for estimator in (paraxis.PCA(2, whiten=True), paraxis.TruncatedSVD()):
        estimator.fit(frame).save(model)
        program("apply", model, table, "--out", labels)
        assert_allclose(np.load(labels), estimator.transform(frame), atol=1e-10)
