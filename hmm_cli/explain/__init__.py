"""Shows the working behind a sentence's tags.

`trace.py` reads one decoding out of the decoder, and everything that is shown comes from that
trace. `question.py` and `rival.py` answer "why not this tag?", `given.py` scores a path of the
user's, and `view.py` holds what the user has asked to see.

The result is then told in one of three ways: as headings and tables by
`report.py`, as JSON by `data.py`, or as a drawing by `svg.py`. `Explanation` ties these together.
"""

from hmm_cli.explain.explanation import Explanation
from hmm_cli.explain.view import View

__all__ = ["Explanation", "View"]
