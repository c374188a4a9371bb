"""Tables are read where they lie, however they are stored."""

import gc
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import paraxis

LAYOUTS = {
    "columns": lambda x: x.T.copy().T,
    "every other": lambda x: x[::2, ::2],
    "a block": lambda x: x[3:-2, 1:-1],
    "reversed": lambda x: x[::-1, ::-1],
    "reversed rows": lambda x: x[::-1],
    "one column": lambda x: x[:, 2:3],
    "a repeated column": lambda x: np.broadcast_to(x[:, :1], x.shape),
    "windows": lambda x: np.lib.stride_tricks.sliding_window_view(x.ravel()[:2000], 7),
}


def answers(x, device=None):
    kmeans = paraxis.KMeans(3, random_state=0, device=device)
    return [
        paraxis.PCA(1, device=device).fit_transform(x),
        paraxis.TruncatedSVD(1, device=device).fit_transform(x),
        kmeans.fit_predict(x),
        kmeans.nearest(x, 2).distances,
        paraxis.StandardScaler(device=device).fit_transform(x),
        paraxis.describe(x, device=device).median,
        paraxis.svdvals(x, k=1, device=device),
    ]


def assert_same(found, expected, tolerance):
    for one, other in zip(found, expected, strict=True):
        assert_allclose(one, other, rtol=tolerance, atol=tolerance)


@pytest.fixture
def grouped(rng):
    """Whole numbers that every type holds, in three groups."""
    return (rng.integers(0, 12, (1500, 20)) + np.arange(1500)[:, None] % 3 * 50).astype(np.float32)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "uint8"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides_on_the_host(grouped, layout, dtype, device):
    if device == "cuda" and not paraxis.cuda_available():
        pytest.skip("there is no GPU")
    x = LAYOUTS[layout](grouped.astype(dtype))
    assert_same(answers(x, device), answers(x.copy(order="C"), device), 1e-4)


@pytest.mark.parametrize("layout", ["every other", "a block", "reversed", "one column", "turned"])
def test_any_strides_on_a_gpu(gpu_place, grouped, layout):
    if (gpu_place.library, layout) == ("torch", "reversed"):
        pytest.skip("PyTorch has no negative strides")
    view = LAYOUTS.get(layout, lambda x: x.T)
    table = grouped.T.copy() if layout == "turned" else grouped
    expected = answers(gpu_place.put(view(table).copy()))
    assert_same(map(gpu_place.get, answers(view(gpu_place.put(table)))), map(gpu_place.get, expected), 1e-4)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "int8", "uint8", "int32", "int64"])
def test_other_types(place, grouped, dtype):
    x = place.put(grouped)
    if place.library == "torch":
        x = x.to(getattr(place.module, dtype))
    elif dtype == "bfloat16":
        if place.library == "cupy":
            pytest.skip("CuPy's bfloat16 is experimental")
        x = x.astype(pytest.importorskip("ml_dtypes").bfloat16)
    else:
        x = x.astype(dtype)
    found = [place.get(each) for each in answers(x, place.device)]
    assert found[0].dtype == ("float64" if dtype in ("int32", "int64") else "float32")
    expected = [place.get(each) for each in answers(place.put(grouped.astype(found[0].dtype)), place.device)]
    assert_same(found, expected, 1e-4)


def test_what_numpy_cannot_export(grouped):
    records = np.zeros(len(grouped), [("flag", "u1"), ("row", "f4", 20)])
    records["row"] = grouped
    for x in (
        records["row"],
        grouped.astype(">f4"),
        grouped.astype(object),
        grouped.tolist(),
        np.asmatrix(grouped),
    ):
        assert_allclose(answers(x)[0], answers(grouped)[0], atol=1e-3)


def test_python_copies_no_table(tmp_path, rng):
    x = rng.standard_normal((40_000, 50), dtype=np.float32)
    np.save(tmp_path / "x.npy", x)
    rows = sparse.csr_array(x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    tables = [x[::-1, ::2], x.astype(np.float16), (9 * x).astype(np.int8), mapped, pd.DataFrame(x), rows]
    estimators = [paraxis.PCA(2), paraxis.KMeans(2, passes=1), paraxis.StandardScaler(with_mean=False)]
    for table in tables:
        for estimator in estimators:
            estimator.fit(table)  # Imports would count.
            tracemalloc.start()
            estimator.fit(table)
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            assert peak < 100_000


def test_results_outlive_their_model(place, blobs):
    kmeans = paraxis.KMeans(3, random_state=0, device=place.device).fit(place.put(blobs))
    kept = kmeans.cluster_centers_, kmeans.labels_
    expected = [place.get(each).copy() for each in kept]
    kmeans.fit(place.put(-blobs[::-1]))
    del kmeans
    gc.collect()
    paraxis.KMeans(3, device=place.device).fit(place.put(blobs[::-1] + 1))
    for found, before in zip(kept, expected, strict=True):
        assert_array_equal(place.get(found), before)


def test_a_model_serves_tables_from_anywhere(place, blobs):
    on_host = paraxis.PCA(2).fit(blobs)
    there = paraxis.PCA(2).fit(place.put(blobs))
    assert_allclose(place.get(on_host.transform(place.put(blobs))), there.transform(blobs), atol=1e-9)


def test_work_that_is_pending_on_a_side_stream_is_awaited(gpu_place, blobs):
    torch = pytest.importorskip("torch")
    source = gpu_place.put(blobs)
    expected = paraxis.PCA(2).fit_transform(blobs)
    paraxis.PCA(2).fit_transform(source)  # The first call loads kernels, which waits for all streams.
    for _ in range(3):
        x = source * np.nan
        torch.cuda.synchronize()
        side = torch.cuda.Stream()  # It does not synchronise with the default stream.
        own = side if gpu_place.library == "torch" else gpu_place.module.cuda.ExternalStream(side.cuda_stream)
        with torch.cuda.stream(side), own:
            torch.cuda._sleep(400_000_000)
            x[...] = source
            assert not side.query()
            doubled = 2 * paraxis.PCA(2).fit_transform(x)
        side.synchronize()
        assert_allclose(gpu_place.get(doubled), 2 * expected, atol=1e-8)


def test_a_gpu_array_is_read_in_place(gpu_place):
    torch = pytest.importorskip("torch")
    x = torch.randn(400_000, 64, device="cuda", dtype=torch.float16)
    given = x if gpu_place.library == "torch" else gpu_place.module.from_dlpack(x)

    def allocated():
        if gpu_place.library == "torch":
            return torch.cuda.memory_stats()["allocated_bytes.all.allocated"]
        return gpu_place.module.get_default_memory_pool().total_bytes()

    before = allocated()
    paraxis.PCA(2).fit(given[:, 8:40])
    assert allocated() == before
