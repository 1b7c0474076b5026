"""The runners-up to Viterbi's path, found from its own scores and arcs."""

import heapq
from collections.abc import Iterator
from functools import cache

import numpy as np

from hmm_cli.decode.lattice import Lattice
from hmm_cli.decode.viterbi import BestPath


def best_paths(lattice: Lattice, best: BestPath) -> Iterator[tuple[float, list[int]]]:
    """Every possible path, best first: its log score and its cells.

    Read from its end, a path follows backpointers except at a few *detours*, and each detour
    costs what its arc fell short of the winning one. So a path's heirs are those that make one
    more detour, before its earliest, and a heap of heirs gives the paths in order.
    """
    log_best, backpointer = lattice.from_start(best.log_best), best.backpointer.tolist()
    tokens, first_cell = lattice.tokens().tolist(), lattice.first_cell.tolist()

    @cache
    def detours(cell: int) -> list[tuple[float, int]]:
        token = tokens[cell]
        sources = np.arange(first_cell[token - 1], first_cell[token])
        log_products = log_best[sources] + lattice.log_weights(sources, sources * 0 + cell)
        costs = np.maximum(log_best[cell] - log_products, 0)
        found = zip(costs.tolist(), sources.tolist(), strict=True)
        return [(cost, s) for cost, s in found if s != backpointer[cell] and cost < np.inf]

    # A path waits as its cost, its parent's cells, and the token and cell of its new detour.
    last = len(first_cell) - 1
    heap = [(0.0, first_cell, last, first_cell[last])] if log_best[-1] > -np.inf else []
    while heap:
        cost, parent, token, cell = heapq.heappop(heap)
        path = [*parent[:token], cell, *parent[token + 1 :]]
        for later in range(token, 0, -1):
            path[later - 1] = backpointer[path[later]]
        yield float(log_best[-1]) - cost, path
        for later in range(token, 0, -1):
            for extra, source in detours(path[later]):
                heapq.heappush(heap, (cost + extra, path, later - 1, source))
