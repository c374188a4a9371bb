"""Bad input raises an exception that names the cause, and loses no model."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import clone

import paraxis

ESTIMATORS = [
    paraxis.PCA(2),
    paraxis.TruncatedSVD(),
    paraxis.KMeans(2),
    paraxis.StandardScaler(with_mean=False),
    paraxis.MinMaxScaler(),
    paraxis.CMACE(regularization=0.1),
    paraxis.MACE(regularization=0.1),
]
FUNCTIONS = [paraxis.svd, paraxis.pinv, paraxis.describe, paraxis.find_outliers]
CALLS = [clone(estimator).fit for estimator in ESTIMATORS] + FUNCTIONS

BAD_TABLES = [
    (np.array([["a", "b"], ["c", "d"]]), TypeError, "must hold numbers"),
    (np.zeros((3, 3), "datetime64[s]"), TypeError, "datetime64"),
    (pd.DataFrame({"a": [1.0, 2], "kind": ["x", "y"]}), ValueError, "'kind'"),
    (pd.DataFrame({"a": [1.0, 2], "when": pd.to_datetime([1, 2])}), ValueError, "'when'"),
    (np.ma.masked_equal(np.eye(3), 1), ValueError, "masked"),
    (np.zeros(()), ValueError, "2D|2 dimensions"),
    ("table.csv", TypeError, "got a str"),
    (None, ValueError, "None"),
]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("table", "error", "words"), BAD_TABLES)
def test_a_bad_table(call, table, error, words):
    with pytest.raises(error, match=words):
        call(table)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_nan_is_placed_and_leaves_the_model(place, blobs, estimator):
    fitted = clone(estimator).set_params(device=place.device).fit(place.put(blobs[:20]))
    ask = getattr(fitted, "transform", None) or fitted.score_samples
    before = place.get(ask(place.put(blobs)))
    bad = blobs.copy()
    bad[4, 2] = np.nan
    for call, table in ((fitted.fit, bad[:20, :5]), (ask, bad)):
        with pytest.raises(ValueError, match=r"NaN.*row 4, column 2"):
            call(place.put(table))
    assert_array_equal(place.get(ask(place.put(blobs))), before)


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (paraxis.PCA("mle"), "n_components"),
        (paraxis.PCA(1.5), "n_components"),
        (paraxis.PCA(True), "n_components"),
        (paraxis.PCA(7), "7 components"),
        (paraxis.PCA(whiten="no"), "whiten"),
        (paraxis.PCA(svd_solver="lobpcg"), "svd_solver"),
        (paraxis.PCA(power_iteration_normalizer="LU"), "power_iteration_normalizer"),
        (paraxis.PCA(device="tpu"), "device"),
        (paraxis.TruncatedSVD(0), "n_components"),
        (paraxis.KMeans(2.0), "n_clusters"),
        (paraxis.KMeans(2, init=np.zeros((3, 6))), "3 rows"),
        (paraxis.KMeans(2, init=np.zeros((2, 5))), "5 columns"),
        (paraxis.KMeans(2, random_state=-1), "random_state"),
        (paraxis.KMeans(2, max_iter=10**30), "max_iter"),
        (paraxis.KMeans(2, tol=np.nan), "tol"),
        (paraxis.MinMaxScaler((1, 0)), "range"),
        (paraxis.CMACE(sigma=-1), "sigma"),
        (paraxis.MACE(shape=(2, 2)), "pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_parameter(blobs, estimator, words):
    with pytest.raises((TypeError, ValueError), match=words):
        estimator.fit(blobs)


def test_partial_fit_refuses_what_it_cannot_honour(blobs):
    with pytest.raises(ValueError, match="svd_solver='arpack'"):
        paraxis.PCA(svd_solver="arpack").partial_fit(blobs)
    with pytest.raises(ValueError, match="partial_fit from the start"):
        paraxis.PCA().fit(blobs).partial_fit(blobs)


def test_a_gpu_that_is_not_there(blobs):
    with pytest.raises(RuntimeError, match=r"GPU|CUDA"):
        paraxis.PCA(device="cuda:99").fit(blobs)


def test_arrays_on_the_wrong_device(gpu_place, blobs):
    with pytest.raises(ValueError, match="on cuda:0"):
        paraxis.PCA(device="cpu").fit(gpu_place.put(blobs))
    with pytest.raises(ValueError, match="weights are on cuda:0"):
        paraxis.PCA().fit(blobs, sample_weight=gpu_place.put(np.ones(300)))


def test_a_tensor_that_needs_a_gradient():
    torch = pytest.importorskip("torch")
    with pytest.raises(ValueError, match="detach"):
        paraxis.svd(torch.eye(3, requires_grad=True))


@pytest.mark.parametrize("damage", ["index", "negative index", "offset", "short values", "short offsets"])
def test_a_malformed_sparse_matrix(counts, damage):
    fitted = [clone(estimator).fit(counts) for estimator in ESTIMATORS[:4]]
    bad = sparse.csr_matrix(counts, dtype=float, copy=True)
    if damage.endswith("index"):
        bad.indices[5] = -2 if "negative" in damage else 10**6
    elif damage == "offset":
        bad.indptr[7] = 10**8
    elif damage == "short values":
        bad.data = bad.data[:10]
    else:
        bad.indptr = bad.indptr[:10]
    for call in [each.fit for each in fitted] + [each.transform for each in fitted]:
        with pytest.raises(ValueError, match=r"sparse|offset|index"):
            call(bad)


def test_an_asymmetric_matrix_is_not_half_read():
    with pytest.raises(ValueError, match=r"not symmetric.*UPLO"):
        paraxis.eigh([[1, 2], [3, 4]])


def test_a_result_beyond_memory():
    with pytest.raises(MemoryError, match="out of host memory"):
        paraxis.StandardScaler().fit(np.eye(1000)).transform(np.broadcast_to(1.0, (10**10, 1000)))


def test_fitted_attributes_cannot_drift_from_the_model(blobs):
    pca = paraxis.PCA().fit(blobs)
    with pytest.raises(ValueError, match="read-only"):
        pca.components_[0] *= -1
    with pytest.raises(AttributeError, match="cannot be set"):
        pca.mean_ = 0


def test_a_warning_names_its_column_and_the_callers_line(blobs):
    frame = pd.DataFrame(blobs, columns=list("abcdef")).assign(c=1.0)
    with pytest.warns(paraxis.ParaxisWarning, match="column 'c'") as caught:
        paraxis.PCA(2, standardize=True).fit_transform(frame)
    assert (caught[0].filename, caught[0].message.kind) == (__file__, "constant_columns")


def test_a_parameter_that_is_built_into_the_model_cannot_change_unnoticed(blobs):
    for estimator, change in (
        (paraxis.PCA(), {"whiten": True}),
        (paraxis.StandardScaler(), {"with_std": False}),
    ):
        estimator.fit(blobs).set_params(**change)
        for call in (estimator.transform, estimator.inverse_transform):
            with pytest.raises(ValueError, match="fit it again"):
                call(blobs)
        assert_array_equal(estimator.fit(blobs).transform(blobs), clone(estimator).fit_transform(blobs))


def test_values_beyond_a_float_model(blobs):
    with pytest.raises(ValueError, match="too large for float32"):
        paraxis.PCA().fit(blobs.astype(np.float32)).transform(blobs * 1e100)
