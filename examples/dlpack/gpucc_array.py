"""gpucc's arrays in Python, as far as sharing them needs: a start for a binding of your own.

All work goes to the device's default stream, and does not wait. libcapsules.so must be beside this
file.
"""

import ctypes
import weakref
from ctypes import POINTER, byref, c_bool, c_double, c_int, c_int64, c_uint64, c_void_p, py_object
from pathlib import Path
from typing import Any

MAX_RANK = 8
NO_ORDER = -1
# For DLPack's device types kDLCUDA and kDLROCM, the number that the protocol gives that stream.
DEFAULT_STREAMS = {2: 1, 10: 0}


class Description(ctypes.Structure):
    """A gpucc_array."""

    _fields_ = [
        ("data", c_void_p),
        ("type", c_int),
        ("device", c_int),
        ("is_read_only", c_int),
        ("rank", c_int),
        ("shape", c_int64 * MAX_RANK),
        ("strides", c_int64 * MAX_RANK),
        ("storage", c_uint64),
    ]


_file = str(Path(__file__).resolve().with_name("libcapsules.so"))
gpucc = ctypes.CDLL(_file)  # It also finds the functions of gpucc's libraries.
gpucc.gpucc_last_error.restype = gpucc.gpucc_array_last_matmul.restype = ctypes.c_char_p
gpucc.gpucc_array_matmul.argtypes = [*[POINTER(Description)] * 3, c_double, c_double, c_void_p]
_capsules = ctypes.PyDLL(_file)  # These calls keep Python's lock.
_capsules.capsules_have_versions.restype = c_bool
_capsules.capsules_export.restype = py_object


def check(status: int, error: type[Exception] = RuntimeError) -> None:
    if status != 0:
        raise error(gpucc.gpucc_last_error().decode())


class Array:
    """Owns one reference to an array's memory."""

    def __init__(self, description: Description) -> None:
        self.description = description
        weakref.finalize(self, gpucc.gpucc_array_free, byref(description))

    @property
    def address(self) -> int:
        return int(self.description.data or 0)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.description.shape[: self.description.rank])

    def sync(self) -> None:
        """Waits for the device, after which the memory's other users may touch it again."""
        check(gpucc.gpucc_device_sync(self.description.device))

    def __matmul__(self, other: "Array") -> "Array":
        own = self.description
        made = Description()
        shape = (c_int64 * 2)(own.shape[0], other.description.shape[1])
        check(gpucc.gpucc_array_create(byref(made), own.device, own.type, len(shape), shape))
        result = Array(made)
        matmul(result, self, other)
        return result

    def __dlpack_device__(self) -> tuple[int, int]:
        device = (c_int * 2)()
        check(_capsules.capsules_device(device, byref(self.description)), BufferError)
        return device[0], device[1]

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        if copy or dl_device not in (None, device):
            raise BufferError("gpucc's arrays are shared only where they are, and not copied")
        default_stream = DEFAULT_STREAMS.get(device[0])
        is_in_order = default_stream is not None and stream in (None, default_stream)
        if stream != NO_ORDER and not is_in_order:
            self.sync()
        is_versioned = max_version is not None and max_version[0] >= 1
        return _capsules.capsules_export(byref(self.description), c_bool(is_versioned))


def from_dlpack(source: Any) -> Array:
    """An array of the same memory as a NumPy array, a PyTorch tensor, or the like."""
    stream = DEFAULT_STREAMS.get(source.__dlpack_device__()[0])
    versions = {"max_version": (1, 0)} if _capsules.capsules_have_versions() else {}
    try:
        capsule = source.__dlpack__(stream=stream, **versions)
    except TypeError:  # The producer is older than DLPack 1.0.
        capsule = source.__dlpack__(stream=stream)
    made = Description()
    check(_capsules.capsules_import(byref(made), py_object(capsule)), BufferError)
    return Array(made)


def matmul(c: Array, a: Array, b: Array, alpha: float = 1, beta: float = 0) -> None:
    """c = alpha * a @ b + beta * c"""
    check(gpucc.gpucc_array_matmul(c.description, a.description, b.description, alpha, beta, None))


def last_matmul() -> str:
    return str(gpucc.gpucc_array_last_matmul().decode())
