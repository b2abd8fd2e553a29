"""Each chapter's stubs as an nbgrader assignment."""
