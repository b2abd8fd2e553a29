"""Numbers, words, tables and figures, in the language of the page that shows them.

A cell builds a `Table` or calls a `@figure` function, and nothing is worded or
drawn until a page shows it. That is how one run of a chapter serves every edition.
"""

from rlbook.present.curves import Curves
from rlbook.present.tables import Column, Table
from rlbook.present.values import keep
from rlbook.present.words import Label, Verbatim

__all__ = ["Column", "Curves", "Label", "Table", "Verbatim", "keep"]
