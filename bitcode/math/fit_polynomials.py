#!/usr/bin/env python3
"""Writes float_fits.inc and double_fits.inc beside this file. Needs mpmath.

Each piece is f(centre) + t g(t), with t = x - centre and g interpolated at Chebyshev nodes. That is
exact at the centre, so a piece centred on a zero of f has a small relative error.
"""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mpmath import mp, mpf  # type: ignore[import-not-found]

Number = Any  # mpmath has no annotations
Function = Callable[[Number], Number]

mp.dps = 60
NODES = 32


@dataclass
class Fit:
    name: str
    meaning: str
    function: Function
    end: float
    first_end: float = 0  # zero for a single polynomial
    start: float = 0
    zeros: tuple[Number, ...] = ()
    float_end: float = 0  # where float needs less of the range


def erfcx(x: Number) -> Number:
    return (
        mp.hyperu(0.5, 0.5, x * x) / mp.sqrt(mp.pi)
        if x > 20
        else mp.erfc(x) * mp.exp(x * x)
    )


def erfcinv_of_log(w: Number) -> Number:
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) + w, mp.sqrt(w))


def with_limit(function: Function, at_zero: Number) -> Function:
    return lambda u: function(u) if u else mpf(at_zero)


def of_root(function: Function, at_zero: Number) -> Function:
    return with_limit(lambda u: function(mp.sqrt(u)), at_zero)


def series_tail(first: int) -> Function:
    """The sine's or cosine's series from the given power on, over that power."""
    return lambda u: (
        -mp.fsum((-u) ** k / mp.factorial(first + 2 * k) for k in range(30))
    )


def hankel(order: int) -> Function:
    """P + iQ of Hankel's form, as a function of x."""
    return lambda x: (
        mp.hankel1(order, x)
        * mp.sqrt(mp.pi * x / 2)
        * mp.expj((2 * order + 1) * mp.pi / 4 - x)
    )


def bessel_fits(n: int) -> list[Fit]:
    def j(x: Number) -> Number:
        return mp.besselj(n, x)

    def y(x: Number) -> Number:
        return mp.bessely(n, x)

    def regular(x: Number) -> Number:
        return (y(x) - 2 / mp.pi * (mp.log(x) * j(x) - n / x)) / x**n

    def growth(u: Number) -> Number:
        return mp.besseli(n, 1 / u) * mp.exp(8 - 1 / u) / mp.sqrt(u)

    form = hankel(n)
    j_zeros = tuple(mp.besseljzero(n, k) for k in (1, 2, 3))
    y_zeros = tuple(mp.besselyzero(n, k) for k in (1, 2, 3))
    regular_at_zero = (2 * (mp.euler - mp.ln2) - n) / mp.pi / 2**n
    return [
        Fit(f"j{n}Near", f"J{n}(x)", j, 8, first_end=1, zeros=j_zeros),
        Fit(f"y{n}Near", f"Y{n}(x)", y, 8, first_end=0.625, start=0.5, zeros=y_zeros),
        Fit(
            f"y{n}Regular",
            f"Y{n}(s) without its singular terms, over s^{n}, at x = s^2",
            of_root(regular, regular_at_zero),
            0.25,
        ),
        Fit(
            f"hankelP{n}",
            f"P{n}(s) at x = 1 / s^2",
            of_root(lambda r: form(1 / r).real, 1),
            1 / 64,
        ),
        Fit(
            f"hankelQ{n}",
            f"s Q{n}(s) at x = 1 / s^2",
            of_root(lambda r: form(1 / r).imag / r, (4 * n - 1) / 8),
            1 / 64,
        ),
        Fit(f"i{n}Near", f"I{n}(x)", lambda x: mp.besseli(n, x), 16, first_end=1),
        Fit(
            f"i{n}Far",
            f"I{n}(s) sqrt(s) exp(8 - s) at x = 1 / s",
            with_limit(growth, mp.exp(8) / mp.sqrt(2 * mp.pi)),
            1 / 16,
        ),
    ]


def all_fits() -> list[Fit]:
    root_pi = mp.sqrt(mp.pi)
    return [
        Fit(
            "sineTail",
            "(sin(s) - s) / s^3 at x = s^2",
            series_tail(3),
            0.625,
            start=-0.125,
        ),
        Fit(
            "cosineTail",
            "(cos(s) - 1) / s^2 at x = s^2",
            series_tail(2),
            0.625,
            start=-0.125,
        ),
        Fit("erfNear", "erf(x)", mp.erf, 6, first_end=0.5),
        Fit("erfcxNear", "erfcx(x)", erfcx, 8, first_end=0.25),
        Fit(
            "erfcxFar",
            "s erfcx(s) at x = 1 / s^2",
            of_root(lambda r: erfcx(1 / r) / r, 1 / root_pi),
            1 / 64,
        ),
        Fit(
            "erfinvNear",
            "erfinv(s) / s at x = s^2",
            of_root(lambda s: mp.erfinv(s) / s, root_pi / 2),
            0.625,
            first_end=0.125,
        ),
        Fit(
            "erfcinvOfLog",
            "erfcinv(exp(-x))",
            erfcinv_of_log,
            768,
            first_end=1.5,
            start=1.25,
            float_end=112,
        ),
        *bessel_fits(0),
        *bessel_fits(1),
    ]


def rounded(x: Number, precision: int) -> Number:
    with mp.workprec(precision):
        return +mpf(x)


def intervals(fit: Fit, precision: int) -> Iterator[tuple[Number, Number]]:
    end = fit.float_end if fit.float_end and precision == 24 else fit.end
    low, high = mpf(fit.start), mpf(fit.first_end or end)
    while low < end:
        yield low, high
        low, high = high, high + mp.ldexp(1, mp.frexp(high)[1] - 3)


def centre_of(fit: Fit, low: Number, high: Number) -> Number:
    middle = (low + high) / 2
    near = (zero for zero in fit.zeros if abs(zero - middle) < high - low)
    return next(near, middle if low > 0 else 0)


class Piece:
    def __init__(
        self, function: Function, low: Number, high: Number, centre: Number
    ) -> None:
        self.centre, self.value = centre, function(centre)
        low, high = min(low, centre), max(high, centre)
        self.radius, self.shift = (high - low) / 2, (low + high) / 2 - centre
        angles = [mp.pi * (k + mpf(0.5)) / NODES for k in range(NODES)]
        offsets = [self.shift + self.radius * mp.cos(angle) for angle in angles]
        values = [function(centre + t) for t in offsets]
        slopes = [(value - self.value) / t for value, t in zip(values, offsets)]
        self.series = [
            mp.fdot(slopes, [mp.cos(k * angle) for angle in angles])
            * (2 if k else 1)
            / NODES
            for k in range(NODES)
        ]
        self.sensitivity = max(abs(t / value) for value, t in zip(values, offsets))

    def degree_for(self, precision: int) -> int:
        """How many terms of the series keep the relative error under a sixteenth of an ulp."""
        limit = mp.ldexp(1, -precision - 3) / self.sensitivity
        return next(
            n
            for n in range(NODES - 2)
            if mp.fsum(self.series[n:], absolute=True) < limit
        )

    def coefficients(self, degree: int) -> list[Number]:
        """Highest first."""

        def slope(t: Number) -> Number:
            x = (t - self.shift) / self.radius
            return mp.fsum(
                c * mp.chebyt(k, x) for k, c in enumerate(self.series[:degree])
            )

        interval = [self.shift - self.radius, self.shift + self.radius]
        return [*mp.chebyfit(slope, interval, degree), self.value]


def source_of(fit: Fit, function: Function, precision: int) -> str:
    def literal(x: Number) -> str:
        x = float(rounded(x, precision))
        return f"{x:.8e}F" if precision == 24 else repr(x)

    bounds = list(intervals(fit, precision))
    pieces = [
        Piece(function, low, high, rounded(centre_of(fit, low, high), precision))
        for low, high in bounds
    ]
    degree = max(piece.degree_for(precision) for piece in pieces)
    rows = (
        ", ".join(map(literal, [p.centre, *p.coefficients(degree)])) + ","
        for p in pieces
    )
    table = "\n".join(
        textwrap.fill(row, 100, initial_indent="  ", subsequent_indent="    ")
        for row in rows
    )
    array = f"k{fit.name[0].upper()}{fit.name[1:]}"
    call = f"polynomial({array}, {degree + 1}, x)"
    if fit.first_end:
        call = f"piecewise({array}, {degree + 1}, REAL({float(fit.first_end)}), x)"
    return (
        f"\nstatic constant real {array}[] = {{\n{table}\n}};\n"
        f"/// {fit.meaning}, for x from {fit.start} to {float(bounds[-1][1]):g}.\n"
        f"PRIVATE real {fit.name}(real x) {{ return {call}; }}\n"
    )


def main() -> None:
    fits = [(fit, cache(fit.function)) for fit in all_fits()]
    for name, precision in (("float", 24), ("double", 53)):
        text = "".join(source_of(fit, function, precision) for fit, function in fits)
        path = Path(__file__).with_name(f"{name}_fits.inc")
        path.write_text(f"// Made by fit_polynomials.py.\n{text}")


if __name__ == "__main__":
    main()
