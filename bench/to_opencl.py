#!/usr/bin/env python3
"""Usage: to_opencl.py SOURCE...

Prints the benchmark's kernels in OpenCL C. It changes only spellings, and uses OpenCL's own where a
programmer would, such as get_global_id. A warp becomes a sub-group of 32.
"""

import re
import sys
from pathlib import Path

PRELUDE = """
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define warpSize 32
#define __restrict__ restrict
#define __device__
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define __shfl_xor_sync(mask, value, flip) sub_group_shuffle_xor(value, flip)
#define magnitude(x) ((int)abs(x))

__attribute__((overloadable)) void atomicAdd(__local int *sum, int x) { atomic_add(sum, x); }
__attribute__((overloadable)) void atomicAdd(__global int *sum, int x) { atomic_add(sum, x); }
__attribute__((overloadable)) void atomicAdd(__global float *sum, float x) {
  atomic_fetch_add_explicit((__global atomic_float *)sum, x, memory_order_relaxed);
}
"""

# PoCL 7.1 writes no results for a kernel that shuffles in only some of a block's warps.
LEFT_OUT = {"reduce_shuffle"}

INDICES = {
    "threadIdx": "get_local_id",
    "blockIdx": "get_group_id",
    "blockDim": "get_local_size",
    "gridDim": "get_num_groups",
}

REPLACEMENTS = [
    (r"#include <math.h>", ""),
    (r"\b(erfc|exp|fmax|log|rsqrt|sqrt|tanh)f\(", r"\1("),
    (r"\babs\(", "magnitude("),
    # Every pointer, whether a parameter or a variable, is to global memory.
    (r"\b((const )?(unsigned )?(char|int|float4?|double|[A-Z][a-z]+) \*)(?=\w)", r"__global \1"),
]


def translate_indices(text: str) -> str:
    for number, axis in enumerate("xyz"):
        whole = f"blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis}"
        text = text.replace(whole, f"(uint)get_global_id({number})")
        for name, function in INDICES.items():
            text = text.replace(f"{name}.{axis}", f"(uint){function}({number})")
    return text


def translate_kernel(match: re.Match[str]) -> str:
    head, body = match.groups()
    if any(f" {name}(" in head for name in LEFT_OUT):
        return ""
    if dynamic := re.search(r"extern __shared__ (\w+) (\w+)\[\];", body):
        head += f", __local {dynamic[1]} *{dynamic[2]}"
        body = body.replace(dynamic[0], "")
    has_warps = re.search(r"warp_sum|__shfl", body)
    attribute = "__attribute__((intel_reqd_sub_group_size(32))) " if has_warps else ""
    return f"{attribute}__kernel {head}) {{{body}"


def translate(text: str) -> str:
    for pattern, replacement in REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    kernel = re.compile(r"__global__ ([^{]*)\) \{(.*?\n\})", re.DOTALL)
    return translate_indices(kernel.sub(translate_kernel, text))


if __name__ == "__main__":
    print(PRELUDE, *(translate(Path(path).read_text()) for path in sys.argv[1:]))
