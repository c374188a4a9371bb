"""The functions give numpy.linalg's shapes, types and values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import paraxis

TYPES = ["float32", "float64", "complex64", "complex128"]


def draw(rng, shape, dtype):
    values = rng.standard_normal(shape) + 1j * rng.standard_normal(shape)
    return (values if "complex" in dtype else values.real).astype(dtype)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def assert_like(found, expected, dtype):
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    assert_allclose(found, expected, atol=2000 * np.finfo(dtype).eps * np.abs(expected).max(initial=0))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(7, 4), (1, 5), (2, 3, 3, 5), (2, 70, 66)])
def test_svd_and_pinv(place, rng, dtype, shape):
    a = draw(rng, shape, dtype)
    given, size = place.put(a), min(shape[-2:])
    for full in (True, False):
        u, s, vh = map(place.get, paraxis.svd(given, full, device=place.device))
        expected = np.linalg.svd(a, full)
        assert (u.shape, vh.shape) == (expected[0].shape, expected[2].shape)
        assert_like(s, expected[1], dtype)
        assert_like(u[..., :size] * s[..., None, :] @ vh[..., :size, :], a, dtype)
        assert_allclose(adjoint(u) @ u - np.eye(u.shape[-1]), 0, atol=200 * np.finfo(dtype).eps)
    assert_like(place.get(paraxis.svdvals(given, device=place.device)), expected[1], dtype)
    assert_like(place.get(paraxis.pinv(given, device=place.device)), np.linalg.pinv(a), dtype)
    assert_like(place.get(paraxis.pinv(given, 0.5, device=place.device)), np.linalg.pinv(a, 0.5), dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(1, 1), (6, 6), (200, 200), (5, 2, 3, 3), (3, 40, 40)])
def test_eigh(place, rng, dtype, shape):
    half = draw(rng, shape, dtype)
    a = half + adjoint(half)
    values, vectors = map(place.get, paraxis.eigh(place.put(a), device=place.device))
    assert_like(values, np.linalg.eigvalsh(a), dtype)
    assert_like(vectors * values[..., None, :] @ adjoint(vectors), a, dtype)
    for side in "LU":
        found = paraxis.eigvalsh(place.put(half), side, device=place.device)
        assert_like(place.get(found), np.linalg.eigvalsh(half, side), dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(("shape", "targets"), [((9, 4), (9,)), ((9, 4), (9, 2)), ((3, 5), (3, 2))])
@pytest.mark.parametrize("rcond", [None, 1e-4, 0.7])
def test_lstsq(place, rng, dtype, shape, targets, rcond):
    a, b = draw(rng, (3, *shape), dtype), draw(rng, (3, *targets), dtype)
    stacked = [
        place.get(each) for each in paraxis.lstsq(place.put(a), place.put(b), rcond, device=place.device)
    ]
    for i in range(3):
        solution, residuals, rank, values = np.linalg.lstsq(a[i], b[i], rcond)
        found = paraxis.lstsq(place.put(a[i]), place.put(b[i]), rcond, device=place.device)
        assert found.rank == stacked[2][i] == rank
        assert_like(place.get(found.solution), solution, dtype)
        assert_like(place.get(found.residuals), residuals, dtype)
        assert_like(place.get(found.singular_values), values, dtype)
        assert_like(stacked[0][i], solution, dtype)
        assert_allclose(stacked[1][i], (abs(a[i] @ solution - b[i]) ** 2).sum(axis=0), rtol=1e-3, atol=1e-6)


def test_lstsq_keeps_a_column_in_tiny_units(rng):
    a = rng.standard_normal((30, 2)) * [1, 1e-18]
    assert_allclose(paraxis.lstsq(a, a @ [2, 3e18]).solution, [2, 3e18])


@pytest.mark.parametrize("is_sparse", [False, True])
def test_a_few_values(place, counts, is_sparse):
    table, gram = counts.astype(float), (counts.T @ counts).tocsr().astype(float)
    put = place.put_sparse if is_sparse else lambda matrix: place.put(matrix.toarray())
    u, s, vh = map(place.get, paraxis.svd(put(table), k=3, device=place.device))
    expected = np.linalg.svd(table.toarray(), compute_uv=False)[:3]
    assert_allclose(s, expected)
    assert_allclose(table @ vh.T, u * s, atol=1e-7)
    values, vectors = map(place.get, paraxis.eigh(put(gram), k=3, device=place.device))
    assert_allclose(values, expected[::-1] ** 2)
    assert_allclose(gram @ vectors, vectors * values, atol=1e-5)


def test_stacks_that_go_one_by_one(place, rng):
    a = rng.standard_normal((2, 16385, 2))
    assert_allclose(place.get(paraxis.svdvals(place.put(a))), np.linalg.svd(a, compute_uv=False))
    assert_allclose(place.get(paraxis.pinv(place.put(a))), np.linalg.pinv(a), atol=1e-14)
    square = adjoint(a) @ a
    assert_allclose(place.get(paraxis.eigvalsh(place.put(square), k=1)), np.linalg.eigvalsh(square)[:, 1:])


@pytest.mark.parametrize("shape", [(0, 3, 3), (0, 0)])
def test_empty_arrays(shape):
    a = np.zeros(shape)
    for name in ("svd", "eigh"):
        assert [x.shape for x in getattr(paraxis, name)(a)] == [x.shape for x in getattr(np.linalg, name)(a)]
    assert paraxis.pinv(a).shape == shape


def test_a_stack_names_its_bad_matrix_or_leaves_it_nan(place):
    a = np.tile(np.diag([2.0, 1.0]), (2, 3, 1, 1))
    a[1, 2, 0, 0] = np.nan
    for function in (paraxis.svd, paraxis.eigh, paraxis.pinv):
        with pytest.raises(ValueError, match=r"\[1, 2\].*NaN"):
            function(place.put(a), device=place.device)
    values = place.get(paraxis.eigvalsh(place.put(a), check=False, device=place.device))
    assert np.isnan(values[1, 2]).all()
    assert_array_equal(values[0, 0], [1, 2])
    # With k, the matrices go one by one.
    with pytest.raises(ValueError, match=r"\[1, 2\].*NaN"):
        paraxis.svdvals(place.put(a), k=1, device=place.device)
    values = place.get(paraxis.eigvalsh(place.put(a), k=1, check=False, device=place.device))
    assert np.isnan(values[1, 2]).all()
    assert_allclose(values[0, 0], [2])


def test_batched_kmeans_of_column_blocks(place, blobs):
    blocks = blobs.reshape(300, 2, 3).swapaxes(0, 1)
    given = place.put(blobs).reshape(300, 2, 3).swapaxes(0, 1)
    found = paraxis.batched_kmeans(given, 4, random_state=0, device=place.device)
    centres, labels, inertia, _ = map(place.get, found)
    squares = ((blocks[:, :, None] - centres[:, None]) ** 2).sum(axis=-1)
    assert_array_equal(labels, squares.argmin(axis=-1))
    assert_allclose(inertia, squares.min(axis=-1).sum(axis=-1))


def test_nearest_centroids(place, blobs):
    distances = np.linalg.norm(blobs[:, None] - blobs[None, :20], axis=-1)
    found = paraxis.nearest_centroids(place.put(blobs), place.put(blobs[:20]), 3, device=place.device)
    assert_array_equal(place.get(found.labels), distances.argsort()[:, :3])
    assert_allclose(place.get(found.distances), np.sort(distances)[:, :3], atol=1e-12)
