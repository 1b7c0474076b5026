"""Real files have stray rows, so most rules ask what share of the rows fit, not whether all do."""

from collections.abc import Callable, Iterable


def share[Item](items: Iterable[Item], test: Callable[[Item], object]) -> float:
    """The fraction of the items that pass a test, or 0 if there are no items."""
    results = [bool(test(item)) for item in items]
    return sum(results) / max(len(results), 1)
