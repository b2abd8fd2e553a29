"""The shipped chapters' quiz families and hidden checks.

A course's `_private` folder has the same layout, and is where an instructor's own go:
edits here are published in a full edition's wheel for instructors.
"""
