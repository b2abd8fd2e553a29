from pathlib import Path


def pytest_ignore_collect(collection_path, config):
    """The book's checks import tools that `requirements.txt` does not install."""
    is_book = collection_path == Path(__file__).with_name("book")
    return (is_book and config.option.markexpr == "not book") or None
