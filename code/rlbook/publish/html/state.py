"""The edition being written, which Sphinx has no way to pass to a directive."""

from contextvars import ContextVar

from rlbook.publish.html.site import Job

JOB: ContextVar[Job] = ContextVar("job")
