#!/usr/bin/env python3
"""Usage: scaling.py GPUCC NVCC

Compares how each compiler's time and memory grow from 100 to 1,000 kernels in a file.
"""

import os
import sys
import tempfile
from pathlib import Path

COUNTS = [100, 300, 1000]

# Each copy has constants of its own, so that no compiler can share work between copies.
SHAPES = [
    """__global__ void map_NUMBER(int n, float a, const float *x, float *y) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) y[i] = a * x[i] + expf(y[i]) * NUMBER;
    }""",
    """static __device__ float weigh_NUMBER(float middle, float around) {
      return middle * NUMBER + around;
    }
    __global__ void stencil_NUMBER(int w, int h, const float *in, float *out) {
      int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x > 0 && y > 0 && x < w - 1 && y < h - 1) {
        const float *p = in + y * w + x;
        out[y * w + x] = weigh_NUMBER(*p, p[-1] + p[1] + p[-w] + p[w]);
      }
    }""",
    """__device__ float total_NUMBER;
    __global__ void sum_NUMBER(int n, const float *x) {
      __shared__ float part[256];
      int t = threadIdx.x, i = blockIdx.x * 256 + t;
      part[t] = i < n ? x[i] + NUMBER : 0;
      for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) part[t] += part[t + step];
      }
      if (t == 0) atomicAdd(&total_NUMBER, part[0]);
    }""",
    """typedef struct { int rows, columns; } Shape_NUMBER;
    __global__ void product_NUMBER(Shape_NUMBER s, const float *a, const float *x, float *y) {
      int row = blockIdx.x * blockDim.x + threadIdx.x;
      if (row >= s.rows) return;
      float sum = NUMBER;
      for (int j = 0; j < s.columns; j++) sum += a[row * s.columns + j] * x[j];
      y[row] = sum;
    }""",
]


def source_of(count: int) -> str:
    return "\n".join(SHAPES[i % len(SHAPES)].replace("NUMBER", str(i + 2)) for i in range(count))


def measure(command: list[str]) -> tuple[float, float]:
    """Returns the processor seconds of all processes, and the megabytes of the largest."""
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main(gpucc: str, nvcc: str) -> None:
    commands = {
        "nvcc": [nvcc, "-O3", "-arch=sm_90", "-x", "cu"],
        "gpucc, ptx:sm_90": [gpucc, "--target=ptx:sm_90"],
        "gpucc, ptx:sm_90, -fno-specialize": [gpucc, "--target=ptx:sm_90", "-fno-specialize"],
        "gpucc, default targets": [gpucc],
    }
    print(f"{'kernels':33}", *(f"{count:17}" for count in COUNTS), " growth; 10 is linear")
    with tempfile.TemporaryDirectory() as directory:
        for count in COUNTS:
            Path(directory, f"{count}.c").write_text(source_of(count))
        for name, command in commands.items():
            results = [
                measure([*command, "-c", f"{directory}/{count}.c", "-o", f"{directory}/out.o"])
                for count in COUNTS
            ]
            print(
                f"{name:33}",
                *(f"{seconds:7.1f} s {megabytes:4.0f} MB" for seconds, megabytes in results),
                f" time {results[-1][0] / results[0][0]:.1f},"
                f" memory {results[-1][1] / results[0][1]:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
