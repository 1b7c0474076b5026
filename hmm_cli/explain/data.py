"""A trace as data that is ready to be written as JSON.

Scores are natural logarithms. JSON has no infinity, so the logarithm of 0 is null. The start and
the end of a sentence are null too, where a state is expected. Positions are counted from 1.
"""

import math
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from hmm_cli.explain.given import GivenPath
from hmm_cli.explain.report import posterior_path
from hmm_cli.explain.rival import Rival, differing_factors
from hmm_cli.explain.steps import all_arcs
from hmm_cli.explain.trace import FORWARD, POSTERIOR, VITERBI, Arc, Cell, Trace
from hmm_cli.explain.view import View

# These two cannot be written as classes, because "from" is one of Python's keywords.
CellData = TypedDict(
    "CellData",
    {
        "log_prob": float,
        "from": str | None,
        "posterior": float,
        "log_forward": float,
        "log_backward": float | None,
    },
)
ArcData = TypedDict(
    "ArcData",
    {
        "from": str | None,
        "to": str | None,
        "log_transition": float,
        "log_emission": float,
        "log_factors": dict[str, float],  # the same product, as the tables split it
        "log_prob": float,
    },
)


class PathData(TypedDict):
    """A path, and its score."""

    path: list[str]
    log_prob: float | None


class FactorData(TypedDict):
    """A factor in which a rival differs from the best path."""

    position: int
    kind: str
    log_winner: float
    log_rival: float


class AnswerData(TypedDict):
    """The answer to a "why not?" question. A tag that no path can have gets only a reason."""

    position: int
    tag: str
    note: NotRequired[str]
    reason: NotRequired[str]
    path: NotRequired[list[str]]
    log_prob: NotRequired[float]
    log_ratio: NotRequired[float]
    factors: NotRequired[list[FactorData]]


class DecodingData(TypedDict):
    """What is said both of one sentence and of several together."""

    words: list[str]
    path: list[str]
    tags: list[str]
    log_prob: float | None
    log_total: float | None
    confidence: list[float]
    familiarity: list[str]
    trellis: list[dict[str, CellData]]  # each word's live cells, by state
    best_arcs: list[ArcData]


class SentenceData(DecodingData, total=False):
    """One sentence. Each of these keys is present only if it applies or was asked for."""

    error: str
    steps: list[list[ArcData]]
    paths: list[PathData]
    given: PathData
    posterior_path: list[str]
    why_not: AnswerData | list[AnswerData]  # a list only if there are several questions


class TextData(DecodingData):
    """Several sentences."""

    sentences: list[SentenceData]


def sentence_data(
    trace: Trace, view: View, rivals: Sequence[Rival], given: GivenPath | None
) -> SentenceData:
    """The object for one sentence: its trace, whatever else the view asks for, and any answers."""
    trellis = []
    for position in range(len(trace.words)):
        trellis.append({cell.state: _cell_data(cell) for cell in trace.live(position)})
    data: SentenceData = {
        "words": list(trace.words),
        "path": trace.path,
        "tags": trace.tags,
        "log_prob": _finite(trace.log_prob),
        "log_total": _finite(trace.log_total),
        "confidence": list(trace.confidence),
        "familiarity": trace.familiarity,
        "trellis": trellis,
        "best_arcs": [_arc_data(arc, VITERBI) for arc in trace.best_arcs],
    }
    if trace.error:
        data["error"] = str(trace.error)
    if view.steps:
        data["steps"] = _steps_data(
            trace, FORWARD if view.algorithm == POSTERIOR else view.algorithm
        )
    if view.paths:
        paths = trace.paths(view.paths)
        data["paths"] = [{"path": path.states, "log_prob": path.log_prob} for path in paths]
    if given:
        data["given"] = {"path": given.states, "log_prob": _finite(given.log_prob)}
    if view.algorithm == POSTERIOR and not trace.error:
        data["posterior_path"] = posterior_path(trace, View(POSTERIOR))
    if rivals:
        answers = [_answer_data(trace, rival) for rival in rivals]
        data["why_not"] = answers if len(answers) > 1 else answers[0]
    return data


def text_data(sentences: list[SentenceData]) -> TextData:
    """Combine the objects of several sentences, by joining their lists and adding their scores."""
    return {
        "sentences": sentences,
        "words": [word for sentence in sentences for word in sentence["words"]],
        "path": [state for sentence in sentences for state in sentence["path"]],
        "tags": [tag for sentence in sentences for tag in sentence["tags"]],
        "confidence": [value for sentence in sentences for value in sentence["confidence"]],
        "familiarity": [value for sentence in sentences for value in sentence["familiarity"]],
        "trellis": [column for sentence in sentences for column in sentence["trellis"]],
        "best_arcs": [arc for sentence in sentences for arc in sentence["best_arcs"]],
        "log_prob": _log_product([sentence["log_prob"] for sentence in sentences]),
        "log_total": _log_product([sentence["log_total"] for sentence in sentences]),
    }


def _finite(log_value: float) -> float | None:
    """A logarithm as JSON can hold it: None in place of minus infinity."""
    return log_value if log_value > -math.inf else None


def _log_product(log_values: Sequence[float | None]) -> float | None:
    """Add up some logarithms. None stands for the logarithm of 0, both in and out."""
    return _finite(sum(-math.inf if value is None else value for value in log_values))


def _cell_data(cell: Cell) -> CellData:
    """The object for a cell that some path reaches: its scores and its backpointer."""
    return {
        "log_prob": cell.log_best,
        "from": cell.previous or None,
        "posterior": cell.posterior,
        "log_forward": cell.log_forward,
        "log_backward": _finite(cell.log_backward),
    }


def _arc_data(arc: Arc, algorithm: str) -> ArcData:
    """The object for an arc: its two states, its two factors, and an algorithm's product there."""
    return {
        "from": arc.source.state or None,
        "to": arc.target.state or None,
        "log_transition": arc.log_transition,
        "log_emission": arc.log_emission,
        "log_factors": arc.factors.by_name(),
        "log_prob": arc.log_product(algorithm),
    }


def _steps_data(trace: Trace, algorithm: str) -> list[list[ArcData]]:
    """For each step of an algorithm, the objects of the arcs whose product is above 0."""
    steps = []
    for arcs in all_arcs(trace, algorithm):
        possible = [arc for arc in arcs if arc.log_product(algorithm) > -math.inf]
        steps.append([_arc_data(arc, algorithm) for arc in possible])
    return steps


def _answer_data(winner: Trace, rival: Rival) -> AnswerData:
    """The object that compares a rival with the winner, or says why the rival has no path."""
    question = rival.question
    answer: AnswerData = {"position": question.position + 1, "tag": question.tag}
    if question.note:
        answer["note"] = question.note
    if rival.trace is None:
        answer["reason"] = rival.reason
        return answer
    if rival.cut:
        answer["reason"] = rival.cut
    answer["path"] = rival.trace.path
    answer["log_prob"] = rival.trace.log_prob
    answer["log_ratio"] = winner.log_prob - rival.trace.log_prob
    answer["factors"] = [
        {
            "position": factor.position + 1,
            "kind": factor.kind,
            "log_winner": factor.log_winner,
            "log_rival": factor.log_rival,
        }
        for factor in differing_factors(winner, rival.trace)
    ]
    return answer
