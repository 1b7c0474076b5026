"""A trace as JSON-ready data, in natural logarithms."""

import math
from collections.abc import Sequence
from typing import Any

from hmm_cli.explain.rival import Rival, differing_factors
from hmm_cli.explain.steps import all_arcs
from hmm_cli.explain.trace import VITERBI, Arc, Cell, Trace
from hmm_cli.explain.view import View


def as_data(trace: Trace, view: View, rivals: Sequence[Rival]) -> dict[str, Any]:
    """The start and the end of the sentence are both null, and so is the logarithm of 0."""
    data: dict[str, Any] = {
        "words": list(trace.words),
        "path": trace.path,
        "tags": trace.tags,
        "log_prob": _finite(trace.log_prob),
        "log_total": _finite(trace.log_total),
        "confidence": trace.confidence[: len(trace.path)],
        "familiarity": trace.familiarity,
        "trellis": [
            {cell.state: _cell(cell) for cell in trace.live(i)} for i in range(len(trace.words))
        ],
        "best_arcs": [_arc(arc, VITERBI) for arc in trace.best_arcs],
    }
    if trace.error:
        data["error"] = str(trace.error)
    if view.steps:
        data["steps"] = [
            [
                _arc(arc, view.algorithm)
                for arc in arcs
                if arc.log_product(view.algorithm) > -math.inf
            ]
            for arcs in all_arcs(trace, view.algorithm)
        ]
    if view.paths:
        data["paths"] = [
            {"path": path, "log_prob": value} for value, path in trace.paths(view.paths)
        ]
    if answers := [_answer(trace, rival) for rival in rivals]:
        data["why_not"] = answers if len(answers) > 1 else answers[0]
    return data


def _finite(log_value: float) -> float | None:
    return log_value if log_value > -math.inf else None


def _cell(cell: Cell) -> dict[str, Any]:
    return {
        "log_prob": cell.log_best,
        "from": cell.previous or None,
        "posterior": cell.posterior,
        "log_forward": cell.log_forward,
        "log_backward": _finite(cell.log_backward),
    }


def _arc(arc: Arc, algorithm: str) -> dict[str, Any]:
    return {
        "from": arc.source.state or None,
        "to": arc.target.state or None,
        "log_transition": arc.log_transition,
        "log_emission": arc.log_emission,
        "log_prob": arc.log_product(algorithm),
    }


def _answer(trace: Trace, rival: Rival) -> dict[str, Any]:
    position, tag, note = rival.question
    answer: dict[str, Any] = {"position": position + 1, "tag": tag} | (
        {"note": note} if note else {}
    )
    if not rival.trace:
        return answer | {"reason": rival.reason}
    return answer | {
        "path": rival.trace.path,
        "log_prob": rival.trace.log_prob,
        "log_ratio": trace.log_prob - rival.trace.log_prob,
        "factors": [
            factor._asdict() | {"position": factor.position + 1}
            for factor in differing_factors(trace, rival.trace)
        ],
    }
