"""The runner's door in the page's worker, through which only JSON passes."""

import gc
import json
from collections.abc import Callable
from functools import cache

from rlbook.present.language import Language
from rlbook.present.live.output import Event
from rlbook.present.live.runner import COURSE, run

WORDS = "book/{code}/catalogue.json"
"""An edition's catalogue, which the build has read so that the page need not."""


def serve(request: str, post: Callable[[str], None]) -> None:
    """Run a block. The last event tells how that ended, and if memory ran out."""
    asked, notices = json.loads(request), set()

    def emit(event: Event) -> None:
        notices.add(event.get("kind"))
        post(json.dumps(event))

    data = asked["data"]
    language = _language(data["language"])
    outcome = run(data, asked["id"], asked["edits"], emit, language=language)
    emit({"type": "ended", "outcome": outcome, "isSpent": "memory" in notices})
    gc.collect()  # a run's arrays hang in cycles with its modules


@cache
def _language(code: str) -> Language:
    words = json.loads((COURSE / WORDS.format(code=code)).read_bytes())
    if words is None:
        return Language(code)
    return Language(code, {message: set(found) for message, found in words.items()})
