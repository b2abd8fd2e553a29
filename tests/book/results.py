"""What a live block shows, in forms that can be compared."""

import re

import numpy as np

from rlbook.present import Curves, images
from rlbook.present.language import Language, using
from rlbook.present.live import runner
from rlbook.present.words import Verbatim
from tests.publish.courses import ROOT


def shown_in(*parts):
    """The text, verdicts and tables in some HTML, and how many charts it has."""

    def found(selector):
        return [each for part in parts for each in part.select(selector)]

    tables = [
        table for table in found("table") if not table.find_parent(class_="live-chart")
    ]
    return {
        "text": "".join(block.text for block in found("pre")).rstrip(),
        "verdicts": [
            ("passed" in verdict["class"], verdict.text)
            for verdict in found(".verdict")
        ],
        "tables": [
            [[cell.text for cell in row.select("th, td")] for row in table.select("tr")]
            for table in tables
        ],
        "charts": len(found("img.only-light, .live-chart")),
        "faults": [fault.text for fault in found(".live-error, .live-notice")],
    }


def built_parts(page, block_id):
    """A cell's own output, and the captioned figures that follow it."""
    block = page.find(class_="live", attrs={"data-id": block_id})
    parts = [block.select_one(".live-output")]
    for after in block.find_parent(class_="cell").find_next_siblings():
        if after.name != "figure":
            break
        parts.append(after)
    return parts


def events_of(course, data, block_id, edits, kind):
    """Those of one kind, when CPython runs a block."""
    events, language = [], Language.load(ROOT / "book" / data["language"])
    outcome = runner.run(data, block_id, edits, events.append, course, language)
    assert outcome == "done", events
    return [event for event in events if event["type"] == kind]


def numbers_of(curves):
    """Those of a `curves` event, in one row."""
    rows = [
        line[end] or [] for line in curves["lines"] for end in ("mean", "low", "high")
    ]
    return np.concatenate([np.array(row, float) for row in [curves["at"], *rows]])


def drawn(curves, language):
    """The SVG that a build would make of a `curves` event."""
    lines = {
        Verbatim(line["name"]): [
            np.array(line[end], float) for end in ("mean", "low", "high") if line[end]
        ]
        for line in curves["lines"]
    }
    means = {name: band[0] for name, band in lines.items()}
    axes = Verbatim(curves["x"]), Verbatim(curves["y"])
    chart = Curves(means, *axes, curves["at"], curves["spec"])
    chart.lines = lines
    with using(language):
        return images.svg(chart.plot().figure())


def points_of(svg):
    """The coordinates of all its paths."""
    paths = " ".join(re.findall(r'\sd="([^"]*)"', svg))
    return np.array(re.findall(r"-?\d*\.?\d+", paths), float)
