import unicodedata

import pytest

from rlbook.files.problems import SourceError
from rlbook.present.language import CatalogueError, Language, using
from rlbook.present.words import Label

ENTRY = 'msgid "Arm {n}"\nmsgstr "Ödüllü kol {n}"\n'


def load(tmp_path, **files):
    folder = tmp_path / "tr" / "catalogue"
    folder.mkdir(parents=True)
    for name, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        (folder / f"{name}.po").write_bytes(data)
    return Language.load(folder.parent)


@pytest.mark.parametrize(
    "saved",
    [
        ENTRY,
        "\ufeff" + ENTRY,
        ENTRY.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", ENTRY),
    ],
)
def test_a_catalogue_reads_the_same_however_it_was_saved(tmp_path, saved):
    with using(load(tmp_path, a=saved, **{"._a": b"\xff\x00"})):
        assert str(Label("Arm {n}", n=1200)) == "Ödüllü kol 1.200"


@pytest.mark.parametrize(
    "catalogue", ["", "#, fuzzy\n" + ENTRY, 'msgid "Arm {n}"\nmsgstr ""\n']
)
def test_an_absent_fuzzy_or_empty_entry_is_missing(tmp_path, catalogue):
    with pytest.raises(CatalogueError, match=r'book/tr/catalogue has no .*"Arm \{n\}"'):
        load(tmp_path, a=catalogue).translate("Arm {n}")


@pytest.mark.parametrize("files", [2, 1])
def test_two_translations_of_one_message_are_refused(tmp_path, files):
    other = ENTRY.replace("Ödüllü", "Başka")
    saved = {"a": ENTRY, "b": other} if files == 2 else {"a": f"{ENTRY}\n{other}"}
    with pytest.raises((CatalogueError, SourceError), match="twice"):
        load(tmp_path, **saved).translate("Arm {n}")


@pytest.mark.parametrize(
    ("catalogue", "message"),
    [
        (
            "\n" + ENTRY.replace("kol {n}", "kol {m}"),
            r"a.po:2: .*must keep the \{names",
        ),
        (ENTRY + "oops\n", r"a.po:3: this is not a catalogue line"),
        (ENTRY.removesuffix('"\n') + "\n", r"a.po:2: this is not a catalogue line"),
        (ENTRY.encode("cp1254"), r"a.po:2: this file is not UTF-8"),
    ],
)
def test_a_bad_catalogue_is_named_with_its_line(tmp_path, catalogue, message):
    with pytest.raises(SourceError, match=message):
        load(tmp_path, a=catalogue)
