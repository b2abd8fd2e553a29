"""The instructors' page: its routes against `builds_on`, and its project's tools."""

import pkgutil
import re
from dataclasses import dataclass, replace

import pytest

from rlbook.publish.source.dropped import prerequisites
from tests.exercises.chapters import chapters_of
from tests.publish.courses import ROOT

LANGUAGES = ("tr", "th")
ROUTES = {"full": 14, "short": 6}
SITTINGS = ("first", "second")
CHAPTER = re.compile(r"\{numref\}`[^`<]*<([\w-]+)>`(?: \(\{ref\}`[^`<]*<\1-(\w+)>`\))?")


@dataclass(frozen=True)
class Week:
    number: int
    taught: list
    """Each chapter with its sitting, which is "" for the whole of it."""
    follows: set
    hours: list


@pytest.fixture(scope="module")
def chapters():
    return chapters_of(ROOT)


def builds_on(chapters, code):
    return {
        name.removeprefix(f"{code}/"): prerequisites(chapter.front_matter)
        for name, chapter in chapters.items()
        if name.startswith(f"{code}/")
        and name != f"{code}/index"
        and chapter.front_matter.get("numbered", True)
    }


def section(chapters, code, name):
    text = chapters[f"{code}/instructors"].text
    return text.split(f"(instructors-{name})=\n")[1].split("\n(instructors-")[0]


def route(chapters, code, name):
    """A week is a definition: number and chapters, ..., hours and earlier weeks."""
    weeks = []
    for block in section(chapters, code, name).split("\n\n"):
        head, *lines = block.split("\n: ")
        if lines:
            follows = set()
            listed = lines[-1].rpartition("}}")[2]
            for first, last in re.findall(r"(\d+)(?:–(\d+))?", listed):
                follows.update(range(int(first), int(last or first) + 1))
            number = int(re.search(r"\d+", head)[0])
            hours = re.findall(r"\{\{ (.*?) \}\}", lines[-1])
            weeks.append(Week(number, CHAPTER.findall(head), follows, hours))
    return weeks


def faults(weeks, needs):
    seen = []
    for week in weeks:
        due = set()
        for name, sitting in week.taught:
            for other in needs[name]:
                if not {(other, ""), (other, SITTINGS[-1])} & {s[:2] for s in seen}:
                    yield f"{name} comes before {other}"
            due |= {n for other, _, n in seen if other in (name, *needs[name])}
            seen.append((name, sitting, week.number))
        due.discard(week.number)
        if week.taught and week.follows != due:
            yield f"week {week.number} builds on {sorted(due)}"
        if not week.follows <= set(range(1, week.number)):
            yield f"week {week.number} names a week that is not before it"
    for name in dict.fromkeys(name for name, *_ in seen):
        if tuple(s for other, s, _ in seen if other == name) not in [("",), SITTINGS]:
            yield f"{name} is not taught just once"


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("name", ROUTES)
def test_a_route_follows_what_its_chapters_build_on(chapters, code, name):
    weeks = route(chapters, code, name)
    assert [week.number for week in weeks] == list(range(1, ROUTES[name] + 1))
    assert all(week.taught or week.follows for week in weeks)
    assert list(faults(weeks, builds_on(chapters, code))) == []


def test_a_wrong_route_is_caught():
    needs = {"a": (), "b": ("a",)}
    one, two = Week(1, [("a", "")], set(), []), Week(2, [("b", "")], {1}, [])
    assert list(faults([one, two], needs)) == []
    assert list(faults([one, replace(two, follows=set())], needs)) == [
        "week 2 builds on [1]"
    ]
    assert list(faults([replace(one, taught=[("a", "first")]), two], needs)) == [
        "b comes before a",
        "a is not taught just once",
    ]
    assert list(faults([one, Week(2, [], {2}, [])], needs)) == [
        "week 2 names a week that is not before it"
    ]


@pytest.mark.parametrize("name", ROUTES)
def test_the_editions_have_the_same_route(chapters, name):
    assert route(chapters, "tr", name) == route(chapters, "th", name)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_totals_count_just_what_the_page_shows(chapters, code):
    (cell,) = chapters[f"{code}/instructors"].cells
    values = {}
    exec(cell.source, values)
    for name in ROUTES:
        shown = [week.hours for week in route(chapters, code, name)]
        assert shown == [[f"{name}[{n}][0]", f"{name}[{n}][1]"] for n in values[name]]
    for name, place in {"marks": "marks", "shares": "grade"}.items():
        shown = re.findall(rf'{name}\["(\w+)"\]', section(chapters, code, place))
        assert shown == list(values[name])
        assert sum(values[name].values()) == 100
    assert all(points % 2 == 0 for points in values["marks"].values()), "half marks"


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize(
    ("name", "named"), [("full", r"\{doc\}`(.*?)`"), ("short", r" `([a-z-]+)`")]
)
def test_a_route_names_the_chapters_that_it_leaves_out(chapters, code, name, named):
    taught = {c for week in route(chapters, code, name) for c, _ in week.taught}
    left_out = [c for c in builds_on(chapters, code) if c not in taught]
    assert re.findall(named, section(chapters, code, name)) == left_out


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_other_ending_follows_what_its_chapters_build_on(chapters, code):
    needs = builds_on(chapters, code)
    taught = [c for week in route(chapters, code, "full")[:-2] for c, _ in week.taught]
    for name in re.findall(r"\{doc\}`(.*?)`", section(chapters, code, "full")):
        assert set(needs[name]) <= set(taught)
        taught.append(name)


def test_the_project_names_only_tools_that_students_have(chapters):
    turkish, thai = (
        re.findall(r"`(\w+(?:\.\w+)+)`", section(chapters, code, "project"))
        for code in LANGUAGES
    )
    assert turkish == thai != []
    for tool in turkish:
        module, _, name = tool.rpartition(".")
        found = pkgutil.resolve_name(f"rlbook.{module}")
        # A student edition keeps what a package exports, and what a chapter lists.
        is_listed = f"rlbook.{tool}\n" in chapters["tr/beyond-epsilon"].text
        assert hasattr(found, name), tool
        assert name in getattr(found, "__all__", ()) or is_listed, tool
