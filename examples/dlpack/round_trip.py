"""Lends two matrices to gpucc, multiplies them there, and takes the product back, with no copy."""

import argparse
import sys

import gpucc_array

ROWS, DEPTH, COLUMNS = 300, 200, 100


def with_numpy() -> dict[str, bool]:
    import numpy

    # Products of small whole numbers are exact.
    random = numpy.random.default_rng(1)
    a = random.integers(-9, 9, (ROWS, DEPTH)).astype(numpy.float32)
    b = random.integers(-9, 9, (COLUMNS, DEPTH)).astype(numpy.float32).T
    lent = gpucc_array.from_dlpack(a)
    product = lent @ gpucc_array.from_dlpack(b)
    c = numpy.from_dlpack(product)
    return {
        "gpucc has NumPy's memory": lent.address == a.ctypes.data,
        "NumPy has gpucc's memory": c.ctypes.data == product.address,
        "The product is right": numpy.array_equal(c, a @ b),
    }


def with_torch() -> dict[str, bool]:
    import torch

    if not torch.cuda.is_available():
        sys.exit("round_trip.py: PyTorch finds no GPU")
    a_on_host = torch.randint(-9, 9, (ROWS, DEPTH)).float()
    b_on_host = torch.randint(-9, 9, (COLUMNS, DEPTH)).float().T
    # The protocol orders this stream with gpucc's, both ways.
    with torch.cuda.stream(torch.cuda.Stream()):
        a = 2 * a_on_host.cuda()
        lent = gpucc_array.from_dlpack(a)
        product = lent @ gpucc_array.from_dlpack(b_on_host.cuda())
        c = torch.from_dlpack(product)
        return {
            "gpucc has PyTorch's memory": lent.address == a.data_ptr(),
            "PyTorch has gpucc's memory": c.is_cuda and c.data_ptr() == product.address,
            "The product is right": torch.equal(c.cpu(), 2 * a_on_host @ b_on_host),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=["numpy", "torch"], help="on the CPU, or on the GPU")
    facts = with_numpy() if parser.parse_args().library == "numpy" else with_torch()
    for fact, holds in facts.items():
        print(f"{fact}: {'yes' if holds else 'NO'}")
    print(f"It was computed by {gpucc_array.last_matmul()}.")
    return 0 if all(facts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
