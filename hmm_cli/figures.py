"""Writes numbers for people. Probabilities come from their logarithms, so none underflows."""

import math

DIGITS = 4  # significant ones
_PLAIN = range(-4, 6)  # powers of ten that are written without an exponent


def probability(log_value: float) -> str:
    """`0.3888`, or `2.014e-15`."""
    if log_value == -math.inf:
        return "0"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.{DIGITS - 1}e}".split("e")  # 9.9999 rounds up to 1e+01
    power = int(exponent) + int(carry)
    if power in _PLAIN:
        return f"{float(f'{mantissa}e{power}'):g}"
    return f"{float(mantissa):g}e{power}"


def logarithm(log_value: float) -> str:
    """`-0.9447`."""
    return f"{log_value:z.{DIGITS}f}"


def score(log_value: float, log: bool) -> str:
    """A probability, or its natural logarithm if `log`."""
    return logarithm(log_value) if log else probability(log_value)


def number(value: float) -> str:
    """A count in full, or anything else to a few digits."""
    return str(int(value)) if value == int(value) else f"{value:.{DIGITS + 1}g}"


def percentage(fraction: float) -> str:
    """`96.5%`. Only certainty is 100%."""
    if 0 < fraction < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= fraction < 1 - 1e-12 else f"{fraction:.1%}"


def plural(count: int, noun: str) -> str:
    """`1 word`, or `1,024 words`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
