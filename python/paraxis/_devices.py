"""Which GPU a call runs on."""

import re

from . import _native

NO_GPU = -1


def gpu_named(device: object) -> int:
    """The number in a name such as "cuda:1" or a `torch.device`, and `NO_GPU` for "cpu"."""
    match = re.fullmatch(r"cpu|(cuda)(?::(\d{1,4}))?", str(device))
    if match is None:
        raise ValueError(f"device must be None, 'cpu', 'cuda' or 'cuda:N', not {device!r}")
    return int(match[2] or 0) if match[1] else NO_GPU


def cuda_available(device: str = "cuda") -> bool:
    """Whether paraxis was built with CUDA and can run on this GPU. If so, the GPU is started."""
    gpu = gpu_named(device)
    return gpu != NO_GPU and _native.has_gpu(gpu)
