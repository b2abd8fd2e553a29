import os
import subprocess
import sys


def shown(quiet_seconds, **settings):
    program = (
        f"import rlbook.progress as p; p.QUIET_SECONDS = {quiet_seconds};"
        "assert list(p.progress(3)) == [0, 1, 2]"
    )
    environment = {k: v for k, v in os.environ.items() if k != "TQDM_DISABLE"}
    command = [sys.executable, "-c", program]
    return subprocess.run(
        command, capture_output=True, check=True, env=environment | settings
    ).stderr


def test_a_long_loop_shows_its_count_and_a_short_one_does_not():
    assert b"0/3" in shown(0)
    assert shown(3600) == b""


def test_the_count_is_wiped_at_the_end_and_a_build_turns_it_off():
    *_, last, wiping, _ = shown(0).split(b"\r")
    assert wiping == b" " * len(last)
    assert shown(0, TQDM_DISABLE="1") == b""


def test_nbgrader_sees_no_count_since_it_fails_a_cell_that_writes_to_stderr():
    assert shown(0, NBGRADER_EXECUTION="autograde") == b""
