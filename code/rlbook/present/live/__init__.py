"""The Python that runs a page's live blocks in the reader's browser."""
