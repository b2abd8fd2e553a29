"""How nbgrader runs the book's homework. Each kit has a copy, for its config file.

It needs only the wheel for notebooks, so it imports nothing from `rlbook.publish`.
"""
