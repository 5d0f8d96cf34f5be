"""Calls the executor as executor.h describes it, without Metal's objects in between."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from ctypes import POINTER, Structure, byref, c_char, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any

SLOTS = 31
READ, WRITE = 1, 2


class Refusal(Exception):
    pass


class Range(Structure):
    _fields_ = (("address", c_uint64), ("memory", c_void_p), ("size", c_uint64), ("usage", c_uint))


class Binding(Structure):
    _fields_ = (("buffer", Range), ("offset", c_uint64), ("bytes", c_void_p), ("length", c_size_t))


class Dispatch(Structure):
    _fields_ = (
        ("bindings", Binding * SLOTS),
        ("threadgroup_lengths", c_uint64 * SLOTS),
        ("resident", POINTER(Range)),
        ("resident_count", c_size_t),
        ("groups", c_uint64 * 3),
        ("threads", c_uint64 * 3),
    )


class Buffer:
    """Device memory that holds an array of ctypes."""

    next_address = 1 << 32

    def __init__(self, element: Any, values: Sequence[float]) -> None:
        self.values = (element * len(values))(*values)
        self.address = Buffer.next_address
        Buffer.next_address += 1 << 32

    def range(self, usage: int = 0) -> Range:
        return Range(self.address, ctypes.addressof(self.values), ctypes.sizeof(self.values), usage)


def binding_of(argument: Buffer | bytes) -> Binding:
    if isinstance(argument, Buffer):
        return Binding(buffer=argument.range())
    return Binding(bytes=ctypes.cast(ctypes.c_char_p(argument), c_void_p), length=len(argument))


class Pipeline:
    def __init__(self, build: Path, library: bytes, name: str) -> None:
        self.executor = ctypes.CDLL(str(build / "metal/libmetal_stand_in.so"))
        opened = self.call("open_library", c_void_p, library, c_size_t(len(library)))
        self.handle = c_void_p(
            self.call("create_pipeline", c_void_p, c_void_p(opened), name.encode())
        )
        self.executor.executor_close_library(c_void_p(opened))

    def call(self, name: str, result_type: Any, *arguments: Any) -> Any:
        function = getattr(self.executor, f"executor_{name}")
        function.restype = result_type
        error = (c_char * 1024)()
        if result := function(*arguments, error):
            return result
        raise Refusal(error.value.decode(errors="replace"))

    def dispatch(
        self,
        arguments: Sequence[Buffer | bytes],
        *,
        groups: Sequence[int] = (1, 1, 1),
        threads: Sequence[int] = (1, 1, 1),
        threadgroup_bytes: int = 0,
        resident: Mapping[Buffer, int] | None = None,
        order: str = "forward",
    ) -> None:
        ranges = [buffer.range(usage) for buffer, usage in (resident or {}).items()]
        dispatch = Dispatch(
            tuple(map(binding_of, arguments)),
            (threadgroup_bytes,),
            (Range * len(ranges))(*ranges),
            len(ranges),
            tuple(groups),
            tuple(threads),
        )
        os.environ["METAL_EXECUTOR_ORDER"] = order
        self.call("dispatch", ctypes.c_bool, self.handle, byref(dispatch))
