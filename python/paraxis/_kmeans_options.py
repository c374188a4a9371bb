"""scikit-learn's parameters of k-means, as the library's options."""

from collections.abc import Mapping
from typing import Any

from ._arguments import Options, choice, name_for, real, seed_of, whole
from ._tables import READ_IN, as_table, on_host

_INITS = {"auto": "automatic", "k-means++": "plus_plus", "k-means||": "scalable", "random": "random"}
# Elkan's algorithm takes Lloyd's steps too, and like ours skips distances that cannot matter.
_ALGORITHMS = {"auto": "automatic", "lloyd": "lloyd", "elkan": "lloyd", "moving_average": "moving_average"}
_CENTROIDS = {kind: kind for kind in ("mean", "geometric", "spherical")}
_COUNTS = ("passes", "batch_size", "max_cluster_size")


def kmeans_options(given: Mapping[str, Any]) -> Options:
    """`given` has every parameter that `KMeans` and `batched_kmeans` share."""
    options: Options = {
        "clusters": whole("n_clusters", given["n_clusters"]),
        "method": choice("algorithm", given["algorithm"], _ALGORITHMS),
        "max_iterations": whole("max_iter", given["max_iter"]),
        "tol": real("tol", given["tol"]),
        "centroid": choice("centroid", given["centroid"], _CENTROIDS),
        "seed": seed_of(given["random_state"]),
    }
    if isinstance(init := given["init"], str):
        options["init"] = choice("init", init, _INITS)
    else:
        options["initial_centroids"] = as_table(on_host(init), READ_IN["float64"]).native
    if given["n_init"] != "auto":
        options["starts"] = whole("n_init", given["n_init"])
    for name in _COUNTS:
        if given[name] is not None:
            options[name] = whole(name, given[name])
    return options


def kmeans_parameters(options: Mapping[str, Any]) -> dict[str, Any]:
    centroids = options["initial_centroids"]
    return {
        "n_clusters": options["clusters"],
        "init": name_for(options["init"], _INITS) if centroids is None else on_host(centroids),
        "n_init": options["starts"] or "auto",
        "max_iter": options["max_iterations"],
        "random_state": options["seed"] % 2**63,
        "algorithm": name_for(options["method"], _ALGORITHMS),
        **{name: options[name] for name in ("tol", "centroid", *_COUNTS)},
    }
