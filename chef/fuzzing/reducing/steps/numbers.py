"""Which numbers count as plainer than another, in the order in which to try them."""

import math

import numpy as np

_ALL_BELOW = 6


def smaller(number: int, least: int) -> list[int]:
    """First upwards by the sizes at which kernels switch, 8, 9, 16, 17 and so on. Then closer and closer below it."""
    powers = (1 << exponent for exponent in range(3, number.bit_length()))
    rungs = [rung for rung in (*range(least, _ALL_BELOW), *(p + n for p in powers for n in (0, 1))) if rung < number]
    gap = number - max(rungs, default=number)
    nearer = (number - (gap >> halvings) for halvings in range(1, gap.bit_length()))
    return [*dict.fromkeys([*rungs, *nearer, *(each for each in (number - 2, number - 1) if each >= least)])]


def plainer_integers(number: int) -> list[int]:
    if number >= 0:
        return smaller(number, 0)
    return [0, 1, *(-each for each in smaller(-number, 1))]


def plainer_floats(number: float, usual: tuple[float, ...] = (1.0,)) -> list[float]:
    """`usual` ones, and then the number with fewer digits. Kernels tell a power of two from what is near it."""
    is_power = abs(math.frexp(number)[0]) == 0.5
    options = [*usual, *(rounded(number, digits) for digits in ((1,) if is_power else (1, 2, 3)))]
    own = next((place for place, each in enumerate(options) if np.float32(each) == np.float32(number)), len(options))
    return [*dict.fromkeys(options[:own])]


def rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
