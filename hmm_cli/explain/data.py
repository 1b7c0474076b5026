"""A story as JSON-ready data, in natural logarithms."""

import math
from typing import Any

from hmm_cli.explain.report import all_arcs
from hmm_cli.explain.rival import Rival, differing_factors
from hmm_cli.explain.story import Arc, Story


def as_data(story: Story, rival: Rival | None, steps: bool) -> dict[str, Any]:
    """The start and the end of the sentence are both null."""
    data: dict[str, Any] = {
        "words": list(story.words),
        "path": story.path,
        "tags": story.tags,
        "log_prob": story.log_prob,
        "log_total": story.log_total,
        "confidence": [row.confidence for row in story.rows],
        "familiarity": [row.familiarity for row in story.rows],
        "trellis": [
            {
                cell.state: {
                    "log_prob": cell.log_prob,
                    "from": cell.previous or None,
                    "posterior": cell.posterior,
                }
                for cell in row.cells
            }
            for row in story.rows
        ],
        "best_arcs": list(map(_arc, story.best_arcs)),
    }
    if steps:
        data["steps"] = [
            [_arc(arc) for arc in arcs if arc.log_prob > -math.inf] for arcs in all_arcs(story)
        ]
    if rival:
        data["why_not"] = {"position": rival.position + 1, "tag": rival.tag} | _answer(story, rival)
    return data


def _arc(arc: Arc) -> dict[str, Any]:
    return {
        "from": arc.previous or None,
        "to": arc.state or None,
        "log_transition": arc.log_transition,
        "log_emission": arc.log_emission,
        "log_prob": arc.log_prob,
    }


def _answer(story: Story, rival: Rival) -> dict[str, Any]:
    if not rival.story:
        return {"reason": rival.reason}
    return {
        "path": rival.story.path,
        "log_prob": rival.story.log_prob,
        "log_ratio": story.log_prob - rival.story.log_prob,
        "factors": [
            factor._asdict() | {"position": factor.position + 1}
            for factor in differing_factors(story, rival.story)
        ],
    }
