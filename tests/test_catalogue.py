"""Catalogues as gettext's own tools write and read them."""

import pytest

from rlbook.files.catalogue import HEADER, entries, po_text
from rlbook.files.problems import SourceError

ARM = 'msgid "Arm"\nmsgstr "Kol"\n'
IN_CONTEXT = 'msgctxt "{}"\nmsgid "Arm"\nmsgstr "{}"\n'.format
PLURAL = 'msgid "Arm"\nmsgid_plural "Arms"\n' + "".join(
    f'msgstr[{n}] "{form}"\n' for n, form in enumerate(["Kol", "Kollar", "Kolları"])
)


def read(tmp_path, text):
    (tmp_path / "a.po").write_text(text, "utf-8")
    return list(entries(tmp_path / "a.po"))


@pytest.mark.parametrize(
    "text",
    [
        ARM,
        HEADER + ARM,
        '#, fuzzy\nmsgid ""\nmsgstr "Content-Type: a; charset=CHARSET\\n"\n' + ARM,
        'msgid ""\n"A"\n"rm"\nmsgstr ""\n"Kol"\n',
        PLURAL,
        IN_CONTEXT("bandit", "Kol"),
        IN_CONTEXT("war", "Silah") + ARM + IN_CONTEXT("chair", "Kolçak"),
        '#, fuzzy\n#~| msgid "Arms"\n#~ msgid "Arm"\n#~ msgstr "Eski"\n\n' + ARM,
    ],
)
def test_what_gettext_takes_is_read(tmp_path, text):
    assert read(tmp_path, text) == [("Arm", "Kol")]


def test_contexts_that_disagree_are_both_given_so_that_a_use_is_refused(tmp_path):
    found = read(tmp_path, IN_CONTEXT("a", "Kol") + IN_CONTEXT("b", "Silah"))
    assert found == [("Arm", "Kol"), ("Arm", "Silah")]


@pytest.mark.parametrize("again", [ARM, 'msgid ""\n"Ar"\n"m"\nmsgstr "El"\n', PLURAL])
def test_a_repeat_is_refused_however_it_is_written(tmp_path, again):
    with pytest.raises(SourceError, match=r'a.po:3: msgid "Arm" stands twice'):
        read(tmp_path, ARM + again)


def test_a_written_catalogue_reads_back(tmp_path):
    pairs = [('A "b"\n\\{n}', 'ก "ğ"\n\\{n}'), ("Arm", "Kol")]
    assert read(tmp_path, po_text("th", pairs)) == pairs
