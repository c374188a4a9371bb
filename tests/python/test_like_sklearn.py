"""The estimators give scikit-learn's answers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, config_context, decomposition, preprocessing
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import paraxis


def assert_same_attributes(ours, theirs, place, tolerance=1e-9):
    names = [name for name in vars(theirs) if name.endswith("_") and not name.startswith("_")]
    for name in names:
        found, expected = getattr(ours, name), getattr(theirs, name)
        if isinstance(expected, np.ndarray):
            found = place.get(found)
        if expected is None:
            assert found is None, name
        else:
            assert_allclose(found, expected, rtol=tolerance, atol=tolerance, err_msg=name)


def script(modules, table, is_sparse):
    """Written for scikit-learn."""
    scaling, decomposing, clustering = modules
    scaled = scaling.StandardScaler(with_mean=not is_sparse).fit_transform(table)
    pca = decomposing.PCA(n_components=2, random_state=0)
    scores = pca.fit_transform(scaled)
    kmeans = clustering.KMeans(n_clusters=3, n_init=10, random_state=0).fit(scores)
    return scores, pca.explained_variance_ratio_, kmeans.labels_, kmeans.inertia_


THEIRS = (preprocessing, decomposition, cluster)
OURS = (paraxis.preprocessing, paraxis.decomposition, paraxis.cluster)


def assert_same_run(found, expected):
    assert_allclose(found[0], expected[0], atol=1e-8)
    assert_allclose(found[1], expected[1], rtol=1e-9)
    assert adjusted_rand_score(found[2], expected[2]) == 1
    assert found[3] == pytest.approx(expected[3], rel=1e-9)


def test_a_script_needs_only_its_imports_changed(blobs, counts):
    frame = pd.DataFrame(blobs, columns=list("abcdef"))
    assert_same_run(script(OURS, frame, False), script(THEIRS, frame, False))
    assert_same_run(script(OURS, counts, True), script(THEIRS, counts, True))


@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_script_runs_where_its_table_lies(place, blobs, counts, is_sparse):
    table = counts.astype(float) if is_sparse else blobs
    *arrays, inertia = script(OURS, place.put_sparse(table) if is_sparse else place.put(table), is_sparse)
    assert_same_run([*map(place.get, arrays), inertia], script(THEIRS, table, is_sparse))


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"n_components": 2, "whiten": True},
        {"n_components": 0.9},
        {"n_components": 3, "svd_solver": "full"},
        {"n_components": 3, "svd_solver": "covariance_eigh"},
        {"svd_solver": "arpack"},
        {"n_components": 2, "svd_solver": "randomized", "random_state": 1},
    ],
)
def test_pca(place, blobs, parameters):
    ours = paraxis.PCA(**parameters, device=place.device).fit(place.put(blobs))
    theirs = decomposition.PCA(**parameters).fit(blobs)
    assert_same_attributes(ours, theirs, place)
    scores = ours.transform(place.put(blobs))
    assert_allclose(place.get(scores), theirs.transform(blobs), atol=1e-8)
    expected = theirs.inverse_transform(theirs.transform(blobs))
    assert_allclose(place.get(ours.inverse_transform(scores)), expected, atol=1e-8)
    assert ours.score(place.put(blobs)) == pytest.approx(theirs.score(blobs))
    assert_allclose(ours.get_covariance(), theirs.get_covariance(), atol=1e-8)


@pytest.mark.parametrize(("rows", "cols"), [(2, 2), (5, 5), (7, 8), (9, 40)])
@pytest.mark.parametrize("is_asked", [False, True])
@pytest.mark.filterwarnings("ignore::paraxis.ParaxisWarning")
def test_a_wide_table_has_as_many_axes_as_rows(place, rng, rows, cols, is_asked):
    x = rng.standard_normal((rows, cols))
    ours = paraxis.PCA(rows if is_asked else None, device=place.device).fit(place.put(x))
    axes, theirs = place.get(ours.components_), decomposition.PCA().fit(x)
    assert_allclose(axes @ axes.T, np.eye(rows), atol=1e-13)
    assert_allclose(axes[:-1], theirs.components_[:-1], atol=1e-10)
    assert_allclose(place.get(ours.explained_variance_), theirs.explained_variance_, atol=1e-12)
    assert axes[-1].max() >= -axes[-1].min() - 1e-12


@pytest.mark.parametrize("form", ["dense", "csr", "csc"])
def test_truncated_svd(place, counts, form):
    table = counts.toarray().astype(float) if form == "dense" else counts.asformat(form).astype(float)
    given = place.put(table) if form == "dense" else place.put_sparse(table)
    ours = paraxis.TruncatedSVD(4, device=place.device)
    theirs = decomposition.TruncatedSVD(4, algorithm="arpack")
    coordinates = ours.fit_transform(given)
    assert_allclose(place.get(coordinates), theirs.fit_transform(table), atol=1e-7)
    assert_same_attributes(ours, theirs, place, 1e-8)
    expected = theirs.inverse_transform(theirs.transform(table))
    assert_allclose(place.get(ours.inverse_transform(coordinates)), expected, atol=1e-7)


def test_kmeans_from_the_same_start(place, blobs, rng):
    weights = rng.integers(1, 4, len(blobs)).astype(float)
    x, start = place.put(blobs), blobs[:5]
    ours = paraxis.KMeans(5, init=place.put(start), tol=0, device=place.device)
    ours.fit(x, sample_weight=place.put(weights))
    theirs = cluster.KMeans(5, init=start, tol=0).fit(blobs, sample_weight=weights)
    assert_allclose(place.get(ours.cluster_centers_), theirs.cluster_centers_, atol=1e-10)
    assert_array_equal(place.get(ours.labels_), theirs.labels_)
    assert_array_equal(place.get(ours.predict(x)), theirs.labels_)
    assert_allclose(place.get(ours.transform(x)), theirs.transform(blobs), atol=1e-9)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.score(x, sample_weight=weights) == pytest.approx(theirs.score(blobs, sample_weight=weights))
    assert ours.score(x[:1]) == pytest.approx(theirs.score(blobs[:1]))
    assert_array_equal(place.get(ours.nearest(x, 2).labels), theirs.transform(blobs).argsort()[:, :2])


def test_kmeans_takes_a_callable_start_and_numpys_global_seed(blobs):
    def first_rows(x, n_clusters, random_state):
        return x[:n_clusters]

    called = paraxis.KMeans(3, init=first_rows).fit(blobs)
    assert_array_equal(called.labels_, np.arange(300) % 3)

    def inertia(seed):
        np.random.seed(seed)  # noqa: NPY002
        return paraxis.KMeans(20, n_init=1).fit(blobs).inertia_

    assert inertia(1) == inertia(1) != inertia(2)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("StandardScaler", {}),
        ("StandardScaler", {"with_mean": False}),
        ("StandardScaler", {"with_std": False}),
        ("StandardScaler", {"with_mean": False, "with_std": False}),
        ("MinMaxScaler", {}),
        ("MinMaxScaler", {"feature_range": (0, 255)}),
        ("MinMaxScaler", {"feature_range": (-1, 0), "clip": True}),
    ],
)
def test_scalers_in_two_parts(place, blobs, name, parameters):
    blobs[:200, 2] = 5
    blobs[:200, 3] = [0.3, 0.1 + 0.2] * 100  # Constant but for rounding.
    ours = getattr(paraxis, name)(**parameters, device=place.device)
    ours.fit(place.put(blobs[:1])).partial_fit(place.put(blobs[1:200]))
    theirs = getattr(preprocessing, name)(**parameters).fit(blobs[:200])
    assert_same_attributes(ours, theirs, place)
    assert_allclose(place.get(ours.transform(place.put(blobs))), theirs.transform(blobs), atol=1e-12)
    assert_allclose(place.get(ours.inverse_transform(place.put(blobs))), theirs.inverse_transform(blobs))


def test_a_scaled_sparse_table_stays_sparse_and_leaves_its_input(counts):
    given = counts.tocsc()
    ours = paraxis.StandardScaler(with_mean=False)
    scaled = ours.fit_transform(given)
    expected = preprocessing.StandardScaler(with_mean=False).fit_transform(counts.toarray())
    assert_allclose(scaled.toarray(), expected)
    assert_allclose(ours.inverse_transform(scaled).toarray(), counts.toarray())
    assert (given != counts).nnz == 0


def test_a_scaler_without_copy_works_in_place(blobs):
    expected = preprocessing.StandardScaler().fit_transform(blobs)
    assert paraxis.StandardScaler(copy=False).fit_transform(blobs) is blobs
    assert_allclose(blobs, expected)


def test_weights_count_as_repeats_and_parts_as_the_whole(place, blobs, rng):
    weights = rng.integers(0, 4, len(blobs))
    theirs = decomposition.PCA(3).fit(blobs.repeat(weights, axis=0))
    whole = paraxis.PCA(3, device=place.device).fit(place.put(blobs), sample_weight=place.put(weights))
    parts = clone(whole)
    for rows in (slice(0, 1), slice(1, 90), slice(90, None)):
        parts.partial_fit(place.put(blobs[rows]), sample_weight=weights[rows])
    for ours in (whole, parts):
        assert_allclose(place.get(ours.components_), theirs.components_, atol=1e-9)
        assert_allclose(place.get(ours.singular_values_), theirs.singular_values_)


def test_a_grid_search_over_a_pipeline_with_named_columns(blobs):
    frame = pd.DataFrame(blobs, columns=list("abcdef"), index=np.arange(300) + 1000)
    steps = paraxis.StandardScaler(), paraxis.PCA(), paraxis.KMeans(3, random_state=0), LogisticRegression()
    pipeline = make_pipeline(*steps).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"pca__n_components": [1, 2]}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(frame, np.arange(300) % 3).best_score_ == 1
    distances = search.best_estimator_[:-1].transform(frame)
    assert list(distances.columns) == ["kmeans0", "kmeans1", "kmeans2"]
    assert distances.index.equals(frame.index)
    with pytest.raises(ValueError, match="same order"):
        search.predict(frame[list("bacdef")])


def test_routed_weights_pass_by_what_takes_none_in_sklearn(blobs, rng):
    def predictions(scaling, decomposing, weights):
        last = LogisticRegression().set_fit_request(sample_weight=True)
        pipeline = make_pipeline(scaling.MinMaxScaler(), decomposing.PCA(2), last)
        return pipeline.fit(blobs, np.arange(300) % 3, sample_weight=weights).predict_proba(blobs)

    weights = rng.uniform(size=300)
    with config_context(enable_metadata_routing=True):
        assert_allclose(predictions(*OURS[:2], weights), predictions(*THEIRS[:2], weights), atol=1e-8)


@pytest.mark.parametrize("scale", [1e-170, 1e200])
def test_a_truncated_svds_shares_hold_at_any_scale(blobs, scale):
    expected = decomposition.TruncatedSVD(algorithm="arpack").fit(blobs).explained_variance_ratio_
    assert_allclose(paraxis.TruncatedSVD().fit(blobs * scale).explained_variance_ratio_, expected)


def test_labelled_weights_and_metrics_go_by_name(blobs):
    x = pd.DataFrame(blobs[:, :3], columns=list("abc"))
    weights = pd.Series({"c": 9.0, "a": 1.0, "b": 4.0})
    assert_allclose(paraxis.PCA(column_weights=weights).fit(x).scale_, [1, 1 / 2, 1 / 3])
    assert_allclose(paraxis.PCA(column_weights=pd.Series([1, 4, 9])).fit(x).scale_, [1, 1 / 2, 1 / 3])
    metric = pd.DataFrame([[3, 1, 0], [1, 2, 0.5], [0, 0.5, 1]], list("abc"), list("abc"))
    right = np.sort(np.linalg.eigvals(x.cov().to_numpy() @ metric.to_numpy()))[::-1]
    turned = metric.loc[list("cab"), list("cab")]
    for given in (turned, turned.reset_index(drop=True), metric.loc[list("bca")]):
        assert_allclose(paraxis.PCA(metric=given).fit(x).explained_variance_, right)
    with pytest.raises(ValueError, match="0 entries named 'b'"):
        paraxis.PCA(column_weights=weights.rename({"b": "z"})).fit(x)
