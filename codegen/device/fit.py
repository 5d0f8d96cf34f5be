#!/usr/bin/env python3
"""Usage: fit.py

Writes the headers in coefficients/, with the polynomials of gpucc's own maths. It needs mpmath, and
clang-format-22. Each polynomial has the fewest terms that leave its error well below an ulp.
"""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import mpmath as mp

mp.mp.dps = 100
FLOAT, DOUBLE = 24, 53
NODES = 120
MAX_ULPS = 0.2

Number = Any
Function = Callable[[Number], Number]
Tables = Iterator[tuple[str, list[Number]]]


def rounded(x: Number, precision: int) -> Number:
    with mp.workprec(precision):
        return +x


def fit(
    precision: int, function: Function, low: Number, high: Number, unit: Function | None = None
) -> list[Number]:
    """Least squares at Chebyshev's nodes. Errors count relative to `unit`, or to the function."""
    angles = [mp.pi * (i + 0.5) / NODES for i in range(NODES)]
    nodes = [low + (high - mp.mpf(low)) * (1 + mp.cos(angle)) / 2 for angle in angles]
    points = [(x, function(x), (unit or function)(x)) for x in nodes]
    moments = [mp.fsum(x**k / size**2 for x, _, size in points) for k in range(NODES)]
    targets = [mp.fsum(x**k * y / size**2 for x, y, size in points) for k in range(NODES // 2)]

    def complete(known: list[Number], count: int) -> list[Number]:
        free = range(len(known), count)
        matrix = [[moments[i + j] for j in free] for i in free]
        rest = [targets[i] - mp.fdot(known, moments[i : i + len(known)]) for i in free]
        return known + list(mp.lu_solve(matrix, rest))

    def is_close(terms: list[Number]) -> bool:
        worst = max(abs((mp.polyval(terms[::-1], x) - y) / size) for x, y, size in points)
        return bool(worst < MAX_ULPS * 2.0**-precision)

    count = next(n for n in range(2, NODES // 2) if is_close(complete([], n)))
    # The later coefficients make up for the rounding of the earlier ones.
    terms: list[Number] = []
    for i in range(count):
        terms.append(rounded(complete(terms, count)[i], precision))
    return terms


def in_two_parts(x: Number, precision: int) -> list[Number]:
    high = rounded(x, precision)
    return [high, rounded(x - high, precision)]


def erfcx(x: Number) -> Number:
    return mp.erfc(x) * mp.exp(x * x)


def erfinv_from_depth(depth: Number) -> Number:
    """erfinv(x), where depth is -log(1 - x^2)."""
    log_of_rest = -depth - mp.log1p(mp.sqrt(-mp.expm1(-depth)))
    return mp.findroot(lambda x: mp.log(mp.erfc(x)) - log_of_rest, mp.sqrt(depth))


def elementary(precision: int) -> Tables:
    if precision == FLOAT:
        third = mp.mpf(1) / 3
        yield "LOG", fit(FLOAT, lambda x: (mp.log1p(x) - x) / x**2, -third, third, lambda x: 1 / x)
        yield (
            "TANH",
            fit(FLOAT, lambda s: (mp.tanh(s**0.5) / s**0.5 - 1) / s, 0, 0.4, lambda s: 1 / s),
        )


def error(precision: int) -> Tables:
    pivot = 2 if precision == FLOAT else 4

    def scaled_erfcx(q: Number) -> Number:
        x = pivot * (1 + q) / (1 - q)
        return (x + 0.5) * erfcx(x) - 0.5

    def inverse_centre(t: Number) -> Number:
        return erfinv_from_depth(t + 2) / mp.sqrt(-mp.expm1(-t - 2)) - 1

    def inverse_slope(t: Number) -> Number:
        return erfinv_from_depth((t + 4) ** 2) / (t + 4) - 1

    def inverse_tail(t: Number) -> Number:
        return erfinv_from_depth(mp.exp(t + 5)) / mp.exp((t + 5) / 2) - 1

    deepest = 104 if precision == FLOAT else 745
    yield "ERFCX", fit(precision, scaled_erfcx, -1, 1, lambda _: 0.5)
    yield "INVERSE_CENTRE", fit(precision, inverse_centre, -2, 2, lambda _: 1)
    yield "INVERSE_SLOPE", fit(precision, inverse_slope, -2, 2, lambda _: 1)
    low, high = mp.log(36) - 5, mp.log(deepest) - 5
    yield "INVERSE_TAIL", fit(precision, inverse_tail, low, high, lambda _: 1)


def gamma(precision: int) -> Tables:
    def stirling(s: Number) -> Number:
        x = 1 / mp.sqrt(s)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    yield "RECIPROCAL", fit(precision, lambda r: (mp.rgamma(1 + r) - 1) / r, -0.5, 0.5, lambda _: 1)
    yield "LOG_NEAR_1", fit(precision, lambda r: mp.loggamma(1 + r) / r, -0.5, 0.5)
    yield "LOG_NEAR_2", fit(precision, lambda r: mp.loggamma(2 + r) / r, -0.5, 0.5)
    yield "STIRLING", fit(precision, stirling, 0, 1 / 64, lambda _: 64)


def bessel_of_order(precision: int, n: int) -> Tables:
    def j(x: Number) -> Number:
        return mp.besselj(n, x)

    def y(x: Number) -> Number:
        return mp.bessely(n, x)

    def small_y(s: Number) -> Number:
        x, zero = mp.sqrt(s), mp.besselyzero(n, 1)
        return (y(x) - 2 / mp.pi * mp.log(x / zero) * j(x)) * x**n / (s - zero**2)

    def middle(name: str, function: Function, zeros: list[Number]) -> Tables:
        def without_zeros(t: Number) -> Number:
            return function(t + 5) / mp.fprod(t + 5 - zero for zero in zeros)

        yield f"{name}_ZEROS", [part for zero in zeros for part in in_two_parts(zero, precision)]
        yield f"{name}_MIDDLE", fit(precision, without_zeros, -3, 3)

    def hankel(s: Number) -> Number:
        x = 1 / mp.sqrt(s)
        return mp.hankel1(n, x) * mp.sqrt(x / 2) * mp.expj(mp.pi * (2 * n + 1) / 4 - x)

    yield f"J{n}_SMALL", fit(precision, lambda s: j(s**0.5) / s ** (n / 2), 0, 4)
    yield f"Y{n}_SMALL", fit(precision, small_y, 0, 4)
    yield from middle(f"J{n}", j, [mp.besseljzero(n, k) for k in (1, 2, 3)])
    yield from middle(f"Y{n}", y, [mp.besselyzero(n, k) for k in (1, 2, 3)])
    yield f"P{n}", fit(precision, lambda s: hankel(s).real, 0, 1 / 64)
    yield f"Q{n}", fit(precision, lambda s: hankel(s).imag / s**0.5, 0, 1 / 64, lambda _: 4)


def bessel(precision: int) -> Tables:
    for n in (0, 1):
        yield from bessel_of_order(precision, n)


def modified_bessel_of_order(precision: int, n: int) -> Tables:
    def large(t: Number) -> Number:
        return mp.besseli(n, 1 / t) * mp.exp(-1 / t) / mp.sqrt(t)

    yield f"I{n}_SMALL", fit(precision, lambda s: mp.besseli(n, s**0.5) / s ** (n / 2), 0, 100)
    yield f"I{n}_LARGE", fit(precision, large, 0, 1 / 10)


def modified_bessel(precision: int) -> Tables:
    for n in (0, 1):
        yield from modified_bessel_of_order(precision, n)


def literal(x: Number, precision: int) -> str:
    digits, exponent = float(x).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'F' if precision == FLOAT else ''}"


def write_header(tables: Callable[[int], Tables]) -> None:
    lines = ["// Written by ../fit.py. A polynomial starts with its constant term."]
    for precision, condition in ((FLOAT, "#if IS_FLOAT"), (DOUBLE, "#else")):
        lines.append(condition)
        for name, values in tables(precision):
            literals = ", ".join(literal(value, precision) for value in values)
            lines.append(f"static const Real {name}[] = {{{literals}}};")
    path = Path(__file__).with_name("coefficients") / f"{tables.__name__}.h"
    path.write_text("\n".join([*lines, "#endif", ""]).replace("#else\n#endif", "#endif"))
    subprocess.run(["clang-format-22", "-i", path], check=True)


if __name__ == "__main__":
    for family in (elementary, error, gamma, bessel, modified_bessel):
        write_header(family)
