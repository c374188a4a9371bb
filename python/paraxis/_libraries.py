"""The array libraries that tables come from, and that results go back to. None is imported here."""

import sys
from functools import cache
from typing import Any

import numpy as np

from ._devices import NO_GPU

Array = Any  # Of NumPy, PyTorch, CuPy or JAX.

# paraxis works on CUDA's legacy default stream. Given its number, a library makes it wait for its own.
_LEGACY_STREAM = 1
_DLPACK_HOST = (1, 3)


@cache
def _name_of(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


class Library:
    """NumPy, and what the others share with it."""

    gpu = NO_GPU

    def type_of(self, x: Array) -> str:
        """Another byte order has another name."""
        return _name_of(x.dtype)

    def cast(self, x: Array, dtype: str) -> Array:
        try:
            with np.errstate(over="raise"):
                return x.astype(dtype)
        except FloatingPointError:
            raise ValueError(f"some values are too large for {dtype}, which this call works in") from None

    def packed(self, x: Array) -> Array:
        return x.copy(order="C")

    def conjugate(self, x: Array) -> Array:
        return x.conj() if self.type_of(x).startswith("complex") else x

    def stack(self, arrays: list[Array]) -> Array:
        return np.stack(arrays)

    def export(self, x: Array) -> object:
        """What the compiled module reads."""
        # A field of a structured array may lie between the places where its type can be read.
        if not x.flags.aligned or (x.dtype.kind == "c" and any(step % x.itemsize for step in x.strides)):
            x = self.packed(x)
        return x.view(np.uint16) if x.dtype.kind == "V" else x  # bfloat16, which NumPy cannot export.

    def adopt(self, result: object) -> Array:
        """What the compiled module gave, on the host or on this GPU."""
        return np.asarray(result)

    def to_numpy(self, x: Array) -> Array:
        return np.asarray(x)

    def from_numpy(self, x: Array) -> Array:
        return x


class _ByDLPack(Library):
    def __init__(self, module: Any, device: Any, gpu: int) -> None:
        self.module = module
        self.device = device
        self.gpu = gpu

    def stack(self, arrays: list[Array]) -> Array:
        return self.module.stack(arrays)

    def export(self, x: Array) -> object:
        return x.__dlpack__(stream=None if self.gpu == NO_GPU else _LEGACY_STREAM)

    def adopt(self, result: Any) -> Array:
        if result.__dlpack_device__()[0] in _DLPACK_HOST:
            return self.from_numpy(np.asarray(result))
        return self.from_dlpack(result)

    def from_dlpack(self, result: object) -> Array:
        return self.module.from_dlpack(result)


class _Torch(_ByDLPack):
    def cast(self, x: Array, dtype: str) -> Array:
        return x.to(getattr(self.module, dtype))

    def packed(self, x: Array) -> Array:
        return x.clone(memory_format=self.module.contiguous_format)

    def conjugate(self, x: Array) -> Array:
        return x.conj().resolve_conj() if x.is_complex() else x

    def export(self, x: Array) -> object:
        if x.requires_grad:
            raise ValueError(
                "paraxis computes no gradients, and this tensor requires one; pass tensor.detach()"
            )
        if x.is_conj() or x.is_neg():
            x = x.resolve_conj().resolve_neg()
        # The protocol takes longer than a small call, and has nothing to order on our own stream.
        if self.gpu == NO_GPU or self.module.cuda.current_stream(self.gpu).cuda_stream == 0:
            return self.module.to_dlpack(x)
        with self.module.cuda.device(self.gpu):
            return super().export(x)

    def from_dlpack(self, result: Any) -> Array:
        return self.module.from_dlpack(result.__dlpack__())  # It is complete, so no stream need wait.

    def to_numpy(self, x: Array) -> Array:
        return (x.float() if x.dtype == self.module.bfloat16 else x).numpy(force=True)

    def from_numpy(self, x: Array) -> Array:
        return self.module.from_numpy(x if x.flags.writeable else x.copy()).to(self.device)


class _CuPy(_ByDLPack):
    def export(self, x: Array) -> object:
        with self.device:
            # Some of its releases export a negative stride as a huge one.
            return super().export(self.packed(x) if min(x.strides, default=0) < 0 else x)

    def from_dlpack(self, result: object) -> Array:
        with self.device:
            return super().from_dlpack(result)

    def to_numpy(self, x: Array) -> Array:
        return x.get()

    def from_numpy(self, x: Array) -> Array:
        with self.device:
            return self.module.asarray(x)


class _Jax(_ByDLPack):
    def cast(self, x: Array, dtype: str) -> Array:
        return x.astype(sys.modules["jax"].dtypes.canonicalize_dtype(dtype))

    def from_numpy(self, x: Array) -> Array:
        return sys.modules["jax"].device_put(x, self.device)


NUMPY = Library()


@cache
def _torch_on(device: Any) -> Library:
    if device.type not in ("cpu", "cuda"):
        raise TypeError(f"the tensor is on the device {device}, and paraxis runs on 'cpu' or 'cuda'")
    return _Torch(sys.modules["torch"], device, device.index if device.type == "cuda" else NO_GPU)


def library_of(x: Any) -> Library:
    """NumPy stands for all that it can convert, such as lists, data frames and SciPy's matrices."""
    if type(x) is np.ndarray:
        return NUMPY
    if (torch := sys.modules.get("torch")) and isinstance(x, torch.Tensor):
        return _torch_on(x.device)
    if (cupy := sys.modules.get("cupy")) and isinstance(x, cupy.ndarray):
        return _CuPy(cupy, x.device, x.device.id)
    if (jax := sys.modules.get("jax")) and isinstance(x, jax.Array):
        if len(x.devices()) != 1:
            raise TypeError("the array is sharded; put it on one device")
        kind, number = x.__dlpack_device__()
        return _Jax(jax.numpy, x.device, NO_GPU if kind in _DLPACK_HOST else number)
    if hasattr(x, "__cuda_array_interface__"):
        raise TypeError(f"a GPU array must be PyTorch's, CuPy's or JAX's, not a {type(x).__name__}")
    return NUMPY
