"""Arithmetic that gives the same bits on every machine, for draws that `verify` must repeat.

IEEE 754 fixes the result of one +, -, *, / or square root. It does not fix `exp`, nor the order in
which `sum`, `@` and `linalg` add, and those differ between processors and builds of numpy. So these
use only the former, an element at a time and in a set order.
"""

import numpy as np

from tournaments.results import Floats

HALVINGS = 10
MOST_EXPONENT = 300.0


def total(values: Floats) -> Floats:
    """The sum along the last axis, from left to right."""
    return np.add.accumulate(values, axis=-1)[..., -1]


def exp(values: Floats) -> Floats:
    """A short series for a small fraction of each value, squared back up."""
    small = np.clip(values, -MOST_EXPONENT, MOST_EXPONENT) / 2**HALVINGS
    power: Floats = 1 + small * (1 + small / 2 * (1 + small / 3 * (1 + small / 4)))
    for _ in range(HALVINGS):
        power = power * power
    return power


def product(left: Floats, right: Floats) -> Floats:
    """Of two matrices."""
    result = np.zeros((len(left), right.shape[1]))
    for column, row in zip(left.T, right, strict=True):
        result += column[:, None] * row
    return result


def solve(matrix: Floats, right: Floats) -> Floats:
    """The inverse of a positive definite `matrix` times the matrix `right`, by elimination."""
    size, rows = len(matrix), np.hstack([matrix, right])
    for pivot in range(size):
        row = rows[pivot, pivot + 1 :] / rows[pivot, pivot]
        rows[:, pivot + 1 :] -= rows[:, pivot, None] * row
        rows[pivot, pivot + 1 :] = row
    return rows[:, size:]
