"""Processes that work for a build, and end with it."""

import multiprocessing
import os
import threading

from rlbook.publish import collect_garbage_seldom


def start_worker() -> None:
    """End with the parent: a worker that outlived it would spoil the next build."""
    collect_garbage_seldom()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
