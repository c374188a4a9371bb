"""The Python package's estimators, beside scikit-learn's, oneDAL's and faiss."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import sklearn.cluster
import sklearn.decomposition
import sklearn.preprocessing
import sklearnex.cluster
import sklearnex.decomposition
import torch
from scipy import sparse
from scipy.spatial.distance import cdist

import paraxis
from calls import judges
from calls.call import LARGE_FLOATS, TABLES, WIDE, Call, Input, Side, against, direct, groups, uniform
from calls.judges import CLUSTERS
from machine import load_faiss

faiss = load_faiss()

Make = Callable[[], Any]


def fit(make: Make, attribute: str, method: str = "fit") -> Side:
    return direct(lambda x: getattr(getattr(make(), method)(x), attribute))


def fit_transform(make: Make) -> Side:
    return direct(lambda x: make().fit_transform(x))


def transform(make: Make) -> Side:
    return lambda x: partial(make().fit(x).transform, x)


def inverse_transform(make: Make) -> Side:
    def prepare(x: Any) -> Callable[[], Any]:
        model = make()
        return partial(model.inverse_transform, model.fit_transform(x))

    return prepare


def in_ten_parts(make: Make) -> Side:
    def variances(x: Any) -> Any:
        model = make()
        for part in np.array_split(x, 10):
            model.partial_fit(part)
        return model.explained_variance_

    return direct(variances)


def variances_by_hand(x: Any) -> Any:
    centred = torch.from_numpy(x - x.mean(axis=0))
    if len(x) < x.shape[1]:
        return torch.linalg.svd(centred, full_matrices=False).S ** 2 / (len(x) - 1)
    return torch.linalg.eigh(centred.T @ centred / (len(x) - 1)).eigenvalues.flip(0)


def counts(shape: tuple[int, ...]) -> Any:
    """Common words are commoner, and a row has about 30."""
    rng = np.random.default_rng(0)
    rows = rng.integers(0, shape[0], 30 * shape[0])
    return sparse.csr_array(
        (np.ones(len(rows)), (rows, (shape[1] * rng.random(len(rows)) ** 3).astype(int))), shape
    )


def pca_calls() -> Iterator[Call]:
    peers = {"scikit-learn": sklearn.decomposition.PCA, "oneDAL": sklearnex.decomposition.PCA}

    def sides(way: Callable[[Make], Side], *arguments: int) -> tuple[Side, dict[str, Side]]:
        theirs = {name: way(partial(peer, *arguments)) for name, peer in peers.items()}
        return way(partial(paraxis.PCA, *arguments)), theirs

    variances = partial(fit, attribute="explained_variance_")
    ours, theirs = sides(variances)
    inputs = (*TABLES, LARGE_FLOATS, WIDE, Input(groups, (1_700_000, 3)), Input(groups, (9000, 700)))
    yield Call("PCA().fit", inputs, judges.variances, ours, theirs | {"MKL": direct(variances_by_hand)})

    leading = (
        Input(groups, (900, 310)),
        Input(groups, (11_000, 2300), "float32"),
        Input(counts, (21_000, 1900)),
    )
    ours, theirs = sides(variances, 11)
    theirs["scikit-learn's ARPACK"] = variances(partial(sklearn.decomposition.PCA, 11, svd_solver="arpack"))
    yield Call("PCA(11).fit", leading, judges.variances, ours, theirs)
    yield Call("PCA(3).fit_transform", TABLES, judges.scores, *sides(fit_transform, 3))
    yield Call("PCA(3).transform", (*TABLES, LARGE_FLOATS), judges.scores, *sides(transform, 3))
    yield Call("PCA().inverse_transform", TABLES, against(lambda x: x), *sides(inverse_transform))
    theirs = {"scikit-learn": in_ten_parts(sklearn.decomposition.IncrementalPCA)}
    yield Call("PCA().partial_fit, in ten", TABLES[1:], judges.variances, in_ten_parts(paraxis.PCA), theirs)

    values = partial(fit, attribute="singular_values_")
    theirs = {
        f"scikit-learn's {name}": values(
            partial(sklearn.decomposition.TruncatedSVD, 3, algorithm=name.lower())
        )
        for name in ("randomized", "ARPACK")
    }
    ours = values(partial(paraxis.TruncatedSVD, 3))
    yield Call("TruncatedSVD(3).fit", (*TABLES, *leading), judges.singular_values, ours, theirs)


def faiss_centroids(x: Any, clusters: int) -> Any:
    """With its labels, as the others give them."""
    model = faiss.Kmeans(x.shape[1], clusters, min_points_per_centroid=1)
    model.train(x)
    model.assign(x)
    return model.centroids


def serve(estimator: Any, method: str) -> Side:
    def prepare(x: Any) -> Callable[[], Any]:
        return partial(
            getattr(estimator(CLUSTERS, init=x[:CLUSTERS]).fit(np.tile(x[:CLUSTERS], (4, 1))), method), x
        )

    return prepare


def kmeans_calls() -> Iterator[Call]:
    peers = {"scikit-learn": sklearn.cluster.KMeans, "oneDAL": sklearnex.cluster.KMeans}
    centres = partial(fit, attribute="cluster_centers_")
    for clusters, inputs in (
        (CLUSTERS, (*TABLES, LARGE_FLOATS, Input(uniform, (21_000, 3)))),
        (130, (Input(groups, (5100, 19)), Input(groups, (61_000, 83), "float32"))),
    ):
        theirs = {
            name + suffix: centres(partial(peer, clusters, n_init=starts, random_state=0))
            for name, peer in peers.items()
            for suffix, starts in (("", "auto"), (", ten starts", 10))
        }
        theirs["faiss"] = direct(partial(faiss_centroids, clusters=clusters))
        ours = centres(partial(paraxis.KMeans, clusters, random_state=0))
        yield Call(f"KMeans({clusters}).fit", inputs, judges.inertia, ours, theirs, is_inertia=True)

    for method, judge in (
        ("predict", judges.nearest),
        ("transform", against(lambda x: cdist(x, x[:CLUSTERS]))),
    ):
        theirs = {name: serve(peer, method) for name, peer in peers.items()}
        yield Call(f"KMeans.{method}", (*TABLES, LARGE_FLOATS), judge, serve(paraxis.KMeans, method), theirs)

    yield Call(
        "nearest_centroids",
        [Input(groups, each.shape, "float32") for each in TABLES],
        judges.nearest,
        direct(lambda x: paraxis.nearest_centroids(x, x[:CLUSTERS]).labels),
        {"faiss": direct(lambda x: faiss.knn(x, x[:CLUSTERS], 1)[1])},
    )
    yield Call(
        f"batched_kmeans({CLUSTERS})",
        [Input(groups, shape, "float32") for shape in ((3, 70, 5), (90, 2100, 11))],
        judges.inertia,
        direct(lambda x: paraxis.batched_kmeans(x, CLUSTERS, random_state=0).cluster_centers),
        {
            "faiss": direct(lambda x: [faiss_centroids(each, CLUSTERS) for each in x]),
            "oneDAL": direct(
                lambda x: [peers["oneDAL"](CLUSTERS, random_state=0).fit(each).cluster_centers_ for each in x]
            ),
            "oneDAL, ten starts": direct(
                lambda x: [
                    peers["oneDAL"](CLUSTERS, n_init=10, random_state=0).fit(each).cluster_centers_
                    for each in x
                ]
            ),
        },
        is_inertia=True,
    )


def scaler_calls() -> Iterator[Call]:
    formulas = {
        "StandardScaler": lambda x: (x - x.mean(axis=0)) / x.std(axis=0),
        "MinMaxScaler": lambda x: (x - x.min(axis=0)) / np.ptp(x, axis=0),
    }
    for name, formula in formulas.items():
        ours, theirs = getattr(paraxis, name), getattr(sklearn.preprocessing, name)
        peers = {"scikit-learn": fit_transform(theirs), "NumPy": direct(formula)}
        yield Call(f"{name}().fit_transform", (*TABLES, WIDE), against(formula), fit_transform(ours), peers)
        yield Call(
            f"{name}.transform",
            TABLES,
            against(formula),
            transform(ours),
            {"scikit-learn": transform(theirs)},
        )


def calls() -> list[Call]:
    return [*pca_calls(), *kmeans_calls(), *scaler_calls()]
