import io
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import rlbook
from rlbook.present import Verbatim, charts, images, palette
from rlbook.present.figures import figure


@figure
def line(label="Reward", scale="linear"):
    fig, axes = charts.chart(Verbatim("ε"), label)
    axes.plot([1, 10_000], [-1, 1])
    axes.set(xscale=scale, yticks=[-0.5, 0, 0.25])
    return fig


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_ticks_and_labels_follow_the_language(turkish):
    drawn = line(scale="log").figure()
    images.svg(drawn)
    (axes,) = drawn.axes
    assert axes.get_ylabel() == "Ödül"
    assert ticks(axes.yaxis) == ["−0,50", "0,00", "0,25"]
    assert {"1", "1.000", "10.000"} <= set(ticks(axes.xaxis))


def test_a_log_axis_within_one_power_of_ten_has_labels(turkish):
    drawn, axes = charts.chart("Reward", "Reward")
    axes.semilogy([0.2, 0.8])
    images.svg(drawn)
    labels = {label.get_text() for label in axes.get_yticklabels(minor=True)}
    assert {"0,2", "0,4", "0,6"} <= labels


def test_a_figure_has_the_same_bytes_each_time_and_its_text_is_outlines(thai):
    first, second = (line().figure() for _ in range(2))
    assert images.svg(first) == images.svg(second)
    assert images.png(first) == images.png(second)
    assert "<text" not in images.svg(first)


def test_a_thai_tone_mark_rises_above_a_vowel(thai):
    def top(word):
        drawn, axes = charts.diagram(1)
        with images.drawing():
            axes.text(1, 0.3, word, size=30)
        ink = imread(io.BytesIO(images.png(drawn, 100)))[..., 0] < 0.5
        return np.flatnonzero(ink.any(axis=1))[0]

    assert top("ที่") < min(top("ที"), top("ท่")) - 3


def test_a_missing_glyph_fails():
    with pytest.raises(UserWarning, match="missing from font"):
        images.svg(line(Verbatim("漢")).figure())


def test_maths_in_a_label_is_refused():
    with pytest.raises(ValueError, match="breaks Thai marks"):
        images.svg(line(Verbatim("ที่ $x$")).figure())


def test_the_dark_figure_has_only_dark_colours():
    colours = set(re.findall(r": (#\w{6})", images.darken(images.svg(line().figure()))))
    assert palette.IN_THE_DARK[palette.PAPER] in colours
    assert colours <= set(palette.IN_THE_DARK.values())


def test_pages_and_figures_share_their_colours():
    css = Path(rlbook.__file__).parent / "publish/html/theme/assets/base.css"
    for name in (name for name in vars(palette) if name.isupper()):
        if not isinstance(getattr(palette, name), str):
            continue
        light = getattr(palette, name)
        dark = palette.IN_THE_DARK[light]
        found = re.findall(rf"--{name.lower()}: (#\w+)", css.read_text("utf-8"))
        assert found == [light, dark, dark]


def test_the_last_bits_of_a_layout_do_not_reach_the_file():
    # The solver's own wobble is too rare to wait for, so make one as small.
    steady, wobbled = line().figure(), line().figure()
    steady.set_layout_engine("constrained", w_pad=0.05)
    wobbled.set_layout_engine("constrained", w_pad=0.05 + 1e-13)
    assert images.svg(steady) == images.svg(wobbled)
