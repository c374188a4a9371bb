"""A test that takes `place` runs for each array library, on the host and on a GPU, where those exist."""

import os
from dataclasses import dataclass

import numpy as np
import pytest

import paraxis

os.environ.setdefault("JAX_ENABLE_X64", "1")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@dataclass
class Place:
    library: str
    hardware: str

    def __post_init__(self):
        if self.hardware == "cuda" and not paraxis.cuda_available():
            pytest.skip("there is no GPU")
        self.module = pytest.importorskip(self.library)
        # NumPy's arrays reach a GPU only by the parameter.
        self.device = self.hardware if self.library == "numpy" else None

    def put(self, array):
        if self.library == "torch":
            return self.module.tensor(np.ascontiguousarray(array), device=self.hardware)
        if self.library == "jax":
            return self.module.device_put(array, self.module.devices(self.hardware)[0])
        return self.module.asarray(array)

    def put_sparse(self, matrix):
        if self.library == "jax":
            pytest.skip("JAX's sparse arrays are not read")
        if self.library == "cupy":
            return getattr(pytest.importorskip("cupyx.scipy.sparse"), f"{matrix.format}_matrix")(matrix)
        if self.library == "torch":
            tensor = self.put(matrix.toarray())
            return tensor.to_sparse_csc() if matrix.format == "csc" else tensor.to_sparse_csr()
        return matrix

    def get(self, array):
        """As NumPy's, once it is seen to be of this library and on this device."""
        like = self.put(np.zeros(1, np.float32))
        assert type(array) is type(like)
        assert array.__dlpack_device__() == like.__dlpack_device__()
        if self.library == "torch":
            return array.cpu().numpy()
        return array.get() if self.library == "cupy" else np.asarray(array)


PLACES = ["numpy-cpu", "torch-cpu", "jax-cpu", "numpy-cuda", "torch-cuda", "cupy-cuda", "jax-cuda"]


@pytest.fixture(params=PLACES)
def place(request):
    return Place(*request.param.split("-"))


@pytest.fixture(params=["torch", "cupy"])
def gpu_place(request):
    return Place(request.param, "cuda")


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def blobs(rng):
    """300 x 6, in three groups that lie far apart."""
    centres = 6 * rng.standard_normal((3, 6))
    return centres[np.arange(300) % 3] + rng.standard_normal((300, 6)) * np.linspace(0.5, 1.5, 6)


@pytest.fixture
def counts(rng):
    """A sparse table of whole numbers, with three topics."""
    from scipy import sparse

    rates = np.full((120, 45), 0.02)
    for topic in range(3):
        rates[topic::3, 15 * topic : 15 * topic + 15] = 1 + topic
    return sparse.csr_matrix(rng.poisson(rates))


@pytest.fixture
def faces(rng):
    """Twelve noisy pictures of 8 x 10, of three people, and their names."""
    people = rng.integers(30, 220, (3, 8, 10))
    images = people[np.arange(12) % 3] + rng.integers(-4, 5, (12, 8, 10))
    return images.astype(np.uint8), np.array(["ann", "bob", "cy"] * 4)
