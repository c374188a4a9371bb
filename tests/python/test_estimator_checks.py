"""scikit-learn's own checks. docs/python.md explains the exceptions."""

import pytest
from sklearn.utils import estimator_checks

import paraxis

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ESTIMATORS = [
    paraxis.PCA(),
    paraxis.PCA(2),
    paraxis.TruncatedSVD(),
    paraxis.KMeans(),
    paraxis.KMeans(2),
    paraxis.StandardScaler(),
    paraxis.StandardScaler(with_mean=False),
    paraxis.MinMaxScaler(),
    paraxis.CMACE(),
    paraxis.MACE(regularization=1e-3),
]


def exceptions_for(estimator):
    names = []
    weights = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    if isinstance(estimator, paraxis.PCA):
        names = ["check_fit_score_takes_y", *(weights if estimator.n_components is None else [])]
    elif isinstance(estimator, paraxis.KMeans) and estimator.n_clusters > 4:
        names = [*weights, "check_sample_weights_shape", "check_sample_weights_not_overwritten"]
    return dict.fromkeys(names, "listed in the manual")


@estimator_checks.parametrize_with_checks(ESTIMATORS, expected_failed_checks=exceptions_for)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS[:-2], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
    ],
)
def test_feature_names_and_set_output(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)
