"""Writes numbers for people. Probabilities come from their logarithms, so none underflows."""

import math

DIGITS = 4  # significant digits in a probability, and decimal places in a logarithm
_PLAIN_POWERS = range(-4, 6)  # the powers of ten that the `g` format writes without an exponent

_ROUNDS_TO_NOTHING = 0.0005  # a smaller fraction would be written as 0.0%
_ROUNDS_TO_ALL = 0.9995  # a larger fraction would be written as 100.0%
_CERTAIN = 1 - 1e-12  # a fraction this close to 1 is short of it only by rounding error


def probability(log_value: float, digits: int = DIGITS) -> str:
    """Take the natural logarithm of a probability, and write the probability.

    The result is like `0.3888` or `2.014e-15`, even if it is too small for a float to hold.
    """
    if log_value == -math.inf:
        return "0"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.{digits - 1}e}".split("e")  # 9.9999 rounds up to 1e+01
    power = int(exponent) + int(carry)
    if power in _PLAIN_POWERS:
        rounded = float(f"{mantissa}e{power}")
        return f"{rounded:g}"
    return f"{float(mantissa):g}e{power}"


def logarithm(log_value: float) -> str:
    """Write a logarithm as it is, such as `-0.9447`. One that rounds to 0 has no minus sign."""
    return f"{log_value:z.{DIGITS}f}"


def score(log_value: float, log: bool, digits: int = DIGITS) -> str:
    """Take the natural logarithm of a probability. Write it if `log`, and else the probability."""
    return logarithm(log_value) if log else probability(log_value, digits)


def number(value: float) -> str:
    """Write a whole number in full, and any other to a few significant digits."""
    if value == int(value):
        return str(int(value))
    return f"{value:.{DIGITS + 1}g}"


def percentage(fraction: float) -> str:
    """Write a fraction as a percentage, such as `96.5%`. Only 0 and 1 give 0.0% and 100.0%."""
    if 0 < fraction < _ROUNDS_TO_NOTHING:
        return "<0.1%"
    if _ROUNDS_TO_ALL <= fraction < _CERTAIN:
        return ">99.9%"
    return f"{fraction:.1%}"


def plural(count: int, noun: str) -> str:
    """Write a count with a noun whose plural ends in s: `1 word`, or `1,024 words`."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"
