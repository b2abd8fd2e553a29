"""The runner's door in the page's worker, through which only JSON passes."""

import gc
import json
import sys
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace

from rlbook.present.language import Language, using
from rlbook.present.live.errors import error_event
from rlbook.present.live.output import Event
from rlbook.present.live.places import Places
from rlbook.present.live.runner import COURSE, run

WORDS = "book/{code}/catalogue.json"
"""An edition's catalogue, which the build has read so that the page need not."""
TOO_DEEP = "maximum recursion depth exceeded"
NO_PROCESSES = SimpleNamespace(
    SemLock=SimpleNamespace(SEM_VALUE_MAX=0), sem_unlink=None
)
"""Enough for Gymnasium to import `multiprocessing`, which only its vectors use."""


def serve(request: str, post: Callable[[str], None]) -> None:
    """Run a block. The last event tells how that ended, and if memory ran out."""
    asked, notices = json.loads(request), set()

    def emit(event: Event) -> None:
        notices.add(event.get("kind"))
        post(json.dumps(event))

    data = asked["data"]
    language = _language(data["language"])
    with using(language):  # see the worker
        overflow = error_event(RecursionError(TOO_DEEP), Places({}), ())
    emit({"type": "if-overflow", "error": overflow})
    sys.modules.setdefault("_multiprocessing", NO_PROCESSES)  # type: ignore[arg-type]
    outcome = run(data, asked["id"], asked["edits"], emit, language=language)
    emit({"type": "ended", "outcome": outcome, "isSpent": "memory" in notices})
    gc.collect()  # a run's arrays hang in cycles with its modules


@cache
def _language(code: str) -> Language:
    words = json.loads((COURSE / WORDS.format(code=code)).read_bytes())
    if words is None:
        return Language(code)
    return Language(code, {m: set(found) for m, found in words.items()}, missing=set())
