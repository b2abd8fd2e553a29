"""An edition's search index: the text of each place, which `search.js` scans.

Whole text, and not a list of words, is what finds a word inside unspaced Thai.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from docutils import nodes
from sphinx.environment import BuildEnvironment

from rlbook.publish.html.katex import plain_text
from rlbook.publish.html.markup import caption_number
from rlbook.publish.html.site import Job
from rlbook.publish.run.results import TableResult
from rlbook.publish.source.wording import OTHER_NAME, rejected_variants

UNSEEN = nodes.raw | nodes.comment | nodes.system_message


def _is_exercise(node: nodes.Element) -> bool:
    return bool({"exercise", "solution"}.intersection(node["classes"]))


def _is_place(node: nodes.Node) -> bool:
    """Whether a hit can lead here: a section, glossary entry, exercise or solution."""
    return (
        isinstance(node, nodes.Element)
        and bool(node["ids"])
        and (
            isinstance(node, nodes.section | nodes.definition_list)
            or _is_exercise(node)
        )
    )


def _parts(node: nodes.Node) -> list[nodes.Node]:
    if isinstance(node, nodes.container) and "cell_output" in node["classes"]:
        # What a cell prints would drown the rest, but a caption is worth finding.
        return list(node.findall(nodes.caption))
    return [c for c in node.children if not isinstance(c, UNSEEN) and not _is_place(c)]


def readable_text(node: nodes.Node) -> str:
    """What a reader sees of a node, without its code and the places inside it."""
    match node:
        case nodes.Text():
            return node.astext()
        case nodes.math():
            return plain_text(node.astext(), tuple(node.get("definitions", ())))
        case nodes.math_block():
            return "…"  # its symbols make no sense in a row
        case nodes.literal_block():
            return ""
    glue = "" if isinstance(node, nodes.TextElement) else " "
    return glue.join(map(readable_text, _parts(node)))


def _inside(node: nodes.Node, kind: type[nodes.Node]) -> Iterator[nodes.Node]:
    for part in _parts(node):
        yield from [part] if isinstance(part, kind) else _inside(part, kind)


def _glossed_terms(place: nodes.Element) -> Iterator[tuple[str, str]]:
    """Each bold term with its gloss, as in **ödül** (*reward*)."""
    for term in _inside(place, nodes.strong):
        rest = term.parent.children[term.parent.index(term) + 1 :]
        if gloss := re.match(r" \((.+?)\)", "".join(map(readable_text, rest))):
            yield readable_text(term), gloss[1]


def _other_names(place: nodes.Element) -> Iterator[str]:
    for paragraph in _inside(place, nodes.paragraph):
        for tag, name in pairwise(paragraph.children):
            if isinstance(tag, nodes.raw) and tag.astext() == OTHER_NAME:
                yield name.astext()


def _synonyms(place: nodes.Element) -> dict[str, str]:
    """The gloss and the other names in a glossary entry, each with its term."""
    terms = list(_glossed_terms(place))
    if not isinstance(place, nodes.definition_list) or not terms:
        return {}
    # Of several terms in one list, it is not known which has the other names.
    others = dict.fromkeys(_other_names(place), terms[0][0]) if len(place) == 1 else {}
    return others | {name: term for term, gloss in terms for name in gloss.split(", ")}


def _tables(job: Job, node: nodes.Element) -> Iterator[tuple[nodes.Element, str]]:
    """The parent and the text of each computed table that is in no inner place."""
    for child in node.children:
        if isinstance(child, nodes.raw) and "result" in child:
            page, index = child["result"]
            if isinstance(table := job.pages[page].results[index], TableResult):
                yield node, "; ".join(" · ".join(row) for row in table.rows)
        elif isinstance(child, nodes.Element) and not _is_place(child):
            yield from _tables(job, child)


def _in_a_row(texts: Iterable[str]) -> str:
    return " ".join(" ".join(texts).split())


def note_page(
    job: Job, name: str, doctree: nodes.document, env: BuildEnvironment
) -> None:
    """Keep a page's places until the index is written."""
    places, exercise = [], ""
    synonyms: dict[str, str] = {}
    for place in [p for p in doctree.findall(nodes.Element) if _is_place(p)]:
        first = place.next_node(lambda n: isinstance(n, nodes.title | nodes.term))
        title = readable_text(first) if first else ""
        heading = title
        if "exercise" in place["classes"]:
            heading = exercise = caption_number(env, name, place) + title.strip()
        elif "solution" in place["classes"]:
            heading = f"{title}: {exercise}"
        code = (listing.astext() for listing in _inside(place, nodes.literal_block))
        defined = (f"{term} ({gloss})" for term, gloss in _glossed_terms(place))
        places.append(
            {
                "anchor": place["ids"][0],
                "heading": heading,
                "text": _in_a_row([readable_text(place).removeprefix(title)]),
                "defined": _in_a_row([*defined, *_other_names(place)]),
                "code": _in_a_row(code),
                "kind": "exercise" if _is_exercise(place) else "text",
            }
        )
        for holder, cells in _tables(job, place):
            number = caption_number(env, name, holder).strip()
            places.append(
                {
                    "anchor": (holder if number else place)["ids"][0],
                    "heading": number or heading,
                    "text": _in_a_row([cells]),
                    "defined": "",
                    "code": "",
                    "kind": "table",
                }
            )
        synonyms |= _synonyms(place)
    _places_file(job, name).write_text(json.dumps([places, synonyms]), "utf-8")


def _places_file(job: Job, name: str) -> Path:
    return job.scratch / "doctrees" / f"{name}.places"


def write_index(job: Job) -> None:
    """Write the index as a script, which loads from a folder as well as from a host."""
    index = []
    synonyms: dict[str, str] = {}
    for entry in job.outline.entries if job.outline else ():
        places, names = json.loads(_places_file(job, entry.name).read_text("utf-8"))
        index.append({"page": entry.name, "title": entry.title, "places": places})
        synonyms |= names
    synonyms |= rejected_variants(job.edition.folder)
    script = "".join(
        f"const {name} = {json.dumps(value, ensure_ascii=False)};\n"
        for name, value in {"searchSynonyms": synonyms, "searchIndex": index}.items()
    )
    (job.output / "search-index.js").write_bytes(script.encode())
