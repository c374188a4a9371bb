"""Seeded tables of floats. Each function gives a table, and a remark on it for the row's notes."""

import math
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vectors.places import Host, Matrix

GROUPS = 5000
GROUP_SPREAD = 0.8  # Against 1 for the groups' centres.
CONTRAST_FLOOR = 10  # A variance of 8-bit values: flatter patches are not amplified to match the others.


def filled(place: Host, rows: int, cols: int, rows_of: Callable[[slice], Matrix]) -> Matrix:
    table = place.empty(rows, cols)

    def fill(piece: slice) -> None:
        table[piece] = rows_of(piece)

    place.each(fill, place.pieces(rows, cols))
    return table


def embeddings(place: Host, rows: int, cols: int) -> tuple[Matrix, str]:
    """Overlapping groups of unequal size. The variance along the i-th of some random axes is as 1 / i."""
    random = np.random.default_rng(0)
    centres = place.array(random.standard_normal((GROUPS, cols), dtype=np.float32))
    groups = place.array((GROUPS * random.random(rows) ** 2).astype(np.int64))
    axes = place.to_host(place.library.linalg.qr(place.array(random.standard_normal((cols, cols))))[0])
    mixing = place.array((axes / np.sqrt(np.arange(1, cols + 1))[:, None]).astype(np.float32))

    def rows_of(piece: slice) -> Matrix:
        noise = place.normal(piece.stop - piece.start, cols, seed=1 + piece.start)
        return (centres[groups[piece]] + GROUP_SPREAD * noise) @ mixing

    return filled(place, rows, cols, rows_of), ""


def patches(place: Host, rows: int, cols: int) -> tuple[Matrix, str]:
    """Square colour patches of photographs, cut to `cols` values, less their means and of even contrast."""
    from skimage import data
    from sklearn.datasets import load_sample_images

    photos = [*load_sample_images().images, data.astronaut(), data.coffee(), data.chelsea()]
    heights, widths, _ = np.array([photo.shape for photo in photos]).T
    canvas = np.zeros((len(photos), heights.max(), widths.max(), 3), np.float32)
    for layer, photo in zip(canvas, photos, strict=True):
        layer[: photo.shape[0], : photo.shape[1]] = photo

    # A patch's values lie at fixed offsets from its corner, in the flattened canvas.
    side = math.ceil(math.sqrt(cols / 3))
    random = np.random.default_rng(0)
    layers = random.integers(len(photos), size=rows)
    tops, lefts = (random.integers(sizes[layers] - side + 1) for sizes in (heights, widths))
    corners = place.array(np.ravel_multi_index((layers, tops, lefts, 0 * layers), canvas.shape))
    within = np.indices((1, side, side, 3)).reshape(4, -1)[:, :cols]
    offsets = place.array(np.ravel_multi_index(tuple(within), canvas.shape))
    values = place.array(canvas.ravel())

    def rows_of(piece: slice) -> Matrix:
        patch = values[corners[piece, None] + offsets]
        patch -= patch.mean(1)[:, None]
        return patch / ((patch * patch).mean(1)[:, None] + CONTRAST_FLOOR) ** 0.5

    return filled(place, rows, cols, rows_of), ""


def gpt2(place: Host, rows: int, cols: int) -> tuple[Matrix, str]:
    """The token embeddings of openai-community/gpt2."""
    if named := os.environ.get("PARAXIS_BENCH_GPT2"):
        tokens = np.load(named)
        about = Path(named).with_suffix(".txt")
        remark = f"the table is from {Path(named).name}, not from the hub"
        if about.exists():
            remark += f": {' '.join(about.read_text(encoding='utf-8').split())}"
    else:
        from huggingface_hub import hf_hub_download
        from safetensors import safe_open

        with safe_open(hf_hub_download("openai-community/gpt2", "model.safetensors"), "numpy") as weights:
            tokens, remark = weights.get_tensor("wte.weight"), ""
    if tokens.shape[1:] != (cols,) or len(tokens) < rows:
        raise ValueError(f"the token table has the shape {tokens.shape}, and the row needs {(rows, cols)}")
    return place.array(np.ascontiguousarray(tokens[:rows], np.float32)), remark


KINDS = {"embeddings": embeddings, "patches": patches, "gpt2": gpt2}
