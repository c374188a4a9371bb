"""The compiled module, which python/src defines. Options go by the names that saved models use."""

from collections.abc import Mapping, Sequence
from typing import Any, overload

from typing_extensions import Self

from ._arguments import Options
from ._warnings import Failure, Finding

Result = Any  # It has the buffer protocol if it is on the host, and DLPack.
Findings = tuple[list[Result], list[Finding], list[Failure]]

version: str

def has_gpu(gpu: int, /) -> bool: ...

class Table:
    @overload
    def __init__(self, values: object, gpu: int, /) -> None: ...
    @overload
    def __init__(
        self,
        values: object,
        indices: object,
        offsets: object,
        rows: int,
        cols: int,
        by_rows: bool,
        gpu: int,
        /,
    ) -> None: ...
    def weigh(self, weights: Table, /) -> None: ...
    gpu: int
    is_readable: bool

class ModelFile:
    def __init__(self, columns: Sequence[str], notes: Mapping[str, str], /) -> None: ...
    @staticmethod
    def from_bytes(contents: bytes, name: str, /) -> ModelFile: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: str, /) -> None: ...
    kinds: list[str]
    columns: list[str]
    notes: dict[str, str]

# These four bases exist only here, for what the classes have in common.

class Model:
    def add_to(self, file: ModelFile, /) -> None: ...
    inputs: int
    options: dict[str, Any]
    warnings: list[Finding]

class HostModel(Model):
    @classmethod
    def load(cls, file: ModelFile, /) -> Self: ...
    dtype: str

class Scaler(HostModel):
    @staticmethod
    def fit(x: Table, options: Options, earlier: Scaler | None, /) -> Scaler: ...
    def apply(self, x: Table, is_inverse: bool, in_place: bool, /) -> Result: ...
    mean: Result
    scale: Result
    minimum: Result
    maximum: Result
    weight: float

class Filters(Model):
    @staticmethod
    def fit(images: Table, options: Options, targets: Sequence[float], /) -> Filters: ...
    @staticmethod
    def fit_bank(images: Table, options: Options, labels: Sequence[int], /) -> Filters: ...
    @staticmethod
    def load(file: ModelFile, is_bank: bool, /) -> Filters: ...
    def moved_to(self, gpu: int, /) -> Filters: ...
    def scores(self, probes: Table, /) -> Result: ...
    gpu: int
    classes: list[int]
    sigma: float  # Of a Cmace.

class StandardScaler(Scaler): ...
class MinMaxScaler(Scaler): ...
class Cmace(Filters): ...
class Mace(Filters): ...

class Pca(HostModel):
    @staticmethod
    def fit(x: Table, options: Options, /) -> Pca: ...
    @staticmethod
    def partial_fit(x: Table, options: Options, earlier: Pca | None, /) -> Pca: ...
    def solve(self) -> None: ...
    def transform(self, x: Table, /) -> Result: ...
    def inverse_transform(self, scores: Table, /) -> Result: ...
    axes: int
    components: Result
    variances: Result
    deviations: Result
    variance_ratio: Result
    mean: Result
    scale: Result
    rows: int
    weight: float

class Svd(HostModel):
    @staticmethod
    def fit(x: Table, options: Options, /) -> tuple[Svd, Result, Result]: ...
    def projection(self) -> Pca: ...
    values: Result

class Kmeans(HostModel):
    @staticmethod
    def fit(x: Table, options: Options, /) -> tuple[Kmeans, Result]: ...
    @staticmethod
    def with_centroids(centroids: Table, /) -> Kmeans: ...
    def predict(self, x: Table, /) -> Result: ...
    def transform(self, x: Table, /) -> Result: ...
    def nearest(self, x: Table, m: int, /) -> tuple[Result, Result]: ...
    def inertia_of(self, x: Table, /) -> float: ...
    clusters: int
    centroids: Result
    inertia: float
    iterations: int

def stacked_kmeans(x: Table, options: Options, /) -> tuple[list[Result], list[Failure]]: ...
def svd(a: Table, options: Options, /) -> Findings: ...
def stacked_svd(a: Table, options: Options, /) -> Findings: ...
def eigh(a: Table, options: Options, /) -> Findings: ...
def stacked_eigh(a: Table, options: Options, /) -> Findings: ...
def least_squares(a: Table, b: Table, /) -> Findings: ...
def inverse(a: Table, b: Table | None, tolerance: float | None, /) -> Findings: ...
def stacked_inverse(a: Table, b: Table | None, tolerance: float | None, /) -> Findings: ...
def check_sparse(x: Table, /) -> None: ...
def describe(x: Table, options: Options, /) -> tuple[int, float, Result, Result, list[Finding]]: ...
def outliers(
    x: Table,
    rule: str,
    factor: float | None,
    alpha: float | None,
    ranges: Mapping[int, tuple[float, float]],
    ddof: float,
    skip_missing: bool,
    /,
) -> tuple[Result, Result, Result, Result, float | None, list[Finding]]: ...
def pca_page(
    model: Pca,
    x: Table,
    weights: Sequence[float],
    title: str,
    rows: Sequence[str],
    variables: Sequence[str],
    grouping: str,
    levels: Sequence[str],
    groups: Sequence[int],
    /,
) -> str: ...
