"""Usage: check_diffusion.py RANKS PROGRAM COUNT...

Checks a diffusion example's error, and that each COUNT of ranks gives one checksum.

A sine wave is also a solution of the scheme itself, which multiplies it by a known factor in each
step. So the error that the program must have can be worked out without running the scheme.
"""

import itertools
import math
import re
import subprocess
import sys

RATE = 0.125
WAVES = [(0.7, (1, 1, 1)), (0.3, (3, 2, 1))]

ranks, program, *counts = sys.argv[1:]
dimensions = 3 if program.endswith("3d") else 2


def run(count: str, size: int, steps: int, *options: str) -> tuple[float, str]:
    command = [ranks, count, program, "--size", str(size), "--steps", str(steps), *options]
    output = subprocess.check_output(command, text=True)
    (error,) = re.findall(r"^error ([^,]+),", output, re.MULTILINE)
    (checksum,) = re.findall(r"^checksum ([0-9a-f]{16})$", output, re.MULTILINE)
    return float(error), checksum


def expected_error(size: int, steps: int) -> float:
    terms = []
    for amplitude, periods in WAVES:
        angles = [2 * math.pi * period / size for period in periods[:dimensions]]
        scheme = (1 - RATE * sum(2 - 2 * math.cos(angle) for angle in angles)) ** steps
        exact = math.exp(-RATE * steps * sum(angle**2 for angle in angles))
        terms.append((amplitude * (scheme - exact), angles))
    return max(
        abs(
            sum(
                gap * math.prod(math.sin(a * (i + 0.5)) for a, i in zip(angles, cell, strict=True))
                for gap, angles in terms
            )
        )
        for cell in itertools.product(range(size), repeat=dimensions)
    )


def check_error(size: int, steps: int) -> float:
    error, _ = run(counts[-1], size, steps)
    expected = expected_error(size, steps)
    assert math.isclose(error, expected, rel_tol=0.02), (size, error, expected)
    return error


# Both runs end at the same time.
order = math.log2(check_error(24, 10) / check_error(48, 40))
assert 1.8 < order < 2.2, order

# No count divides this size, and it leaves each rank an interior.
SIZE = 149 if dimensions == 2 else 101
ways = [(), ("--no-overlap",)] if dimensions == 3 else [()]
checksums = {run(count, SIZE, 7, *way)[1] for count in counts for way in ways}
assert len(checksums) == 1, checksums
assert run(counts[0], SIZE, 8)[1] not in checksums
