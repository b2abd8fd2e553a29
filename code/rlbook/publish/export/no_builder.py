"""The `rlbook` command of the notebooks' wheel, in which this is `__main__.py`."""

import sys


def main() -> None:
    """Say which wheel has the real command."""
    sys.exit(
        "This rlbook came from the wheel for notebooks, which cannot copy or build "
        "the course. Install the wheel for instructors, from the foot of any page of "
        "the full book (a student edition has none), or the course's repository."
    )


if __name__ == "__main__":
    main()
