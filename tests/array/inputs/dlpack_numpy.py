"""NumPy as DLPack's producer and consumer. The argument says whether tensors have versions."""

import sys
import threading
import weakref
from collections.abc import Callable

import gpucc_array
import numpy

HAS_VERSIONS = sys.argv[1] == "versioned"
TYPES = "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64"


def expect_error(error: type[Exception], text: str, action: Callable[[], object]) -> None:
    try:
        action()
    except error as raised:
        assert text in str(raised), raised
    else:
        raise AssertionError(f"no error with '{text}'")


def test_types_and_views() -> None:
    for name in TYPES.split():
        whole = (numpy.arange(120) % 7).astype(name).reshape(4, 5, 6)
        views = [whole, whole.T, whole[1:, ::2, ::-1], whole[2, 3, 4, ...], whole[:, :0]]
        for view in views:
            array = gpucc_array.from_dlpack(view)
            back = numpy.from_dlpack(array)
            assert array.shape == view.shape and back.dtype == view.dtype
            assert numpy.array_equal(back, view)
            assert view.size == 0 or back.ctypes.data == view.ctypes.data
        a, b = whole[1, ::-1], whole[:, 2].T
        product = gpucc_array.from_dlpack(a) @ gpucc_array.from_dlpack(b)
        assert numpy.array_equal(numpy.from_dlpack(product), a @ b), name


def test_writing_into_numpy() -> None:
    x = numpy.arange(36.0).reshape(6, 6)
    expected = x.copy()
    expected[3:, 3:] -= x[3:, :3] @ x[:3, 3:]
    c, a, b = map(gpucc_array.from_dlpack, (x[3:, 3:], x[3:, :3], x[:3, 3:]))
    gpucc_array.matmul(c, a, b, alpha=-1, beta=1)
    c.sync()
    assert numpy.array_equal(x, expected)


def test_lifetime() -> None:
    source = numpy.ones(10)
    watch = weakref.ref(source)
    array = gpucc_array.from_dlpack(source)
    holders = [array.__dlpack__(max_version=(1, 0)), array.__dlpack__(), numpy.from_dlpack(array)]
    del source, array
    while holders:
        assert watch() is not None
        thread = threading.Thread(target=holders.pop)
        thread.start()
        thread.join()
    assert watch() is None


def test_refusals() -> None:
    source = numpy.ones(3, numpy.complex64)
    count = sys.getrefcount(source)
    expect_error(BufferError, "code 5, bits 64", lambda: gpucc_array.from_dlpack(source))
    assert sys.getrefcount(source) == count
    expect_error(BufferError, "is 9", lambda: gpucc_array.from_dlpack(numpy.ones([1] * 9)))
    array = gpucc_array.from_dlpack(numpy.ones(3))
    expect_error(BufferError, "not copied", lambda: array.__dlpack__(copy=True))


def test_read_only() -> None:
    repeated = numpy.broadcast_to(numpy.arange(3.0), (3, 3))
    if not HAS_VERSIONS:
        expect_error(Exception, "readonly", lambda: gpucc_array.from_dlpack(repeated))
        return
    array = gpucc_array.from_dlpack(repeated)
    assert not numpy.from_dlpack(array).flags.writeable
    product = numpy.from_dlpack(array @ array)
    assert product.flags.writeable and numpy.array_equal(product, repeated @ repeated)
    expect_error(RuntimeError, "read-only", lambda: gpucc_array.matmul(array, array, array))
    expect_error(BufferError, "read-only", array.__dlpack__)


test_types_and_views()
test_writing_into_numpy()
test_lifetime()
test_refusals()
test_read_only()
