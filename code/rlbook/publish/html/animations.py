"""Make matplotlib's animation player work offline, in the page's language."""

import re
from html import escape

from rlbook.present.words import if_translated

ICON_FONT = re.compile(r"<link[^>]+font-awesome[^>]+>")
ICONS = {
    "minus": "−",
    "fast-backward": "|◀◀",
    "step-backward": "|◀",
    "play fa-flip-horizontal": "◀",
    "pause": "■",
    "play": "▶",
    "step-forward": "▶|",
    "fast-forward": "▶▶|",
    "plus": "+",
}
WORDS = re.compile(r'(?:(?<= title=")|(?<= aria-label="))[^"]+|(?<=>)\w+(?=</label>)')


def for_offline_use(html: str) -> str:
    """HTML in which the player, if it holds one, has plain symbols for its icons."""
    if 'class="anim-buttons"' not in html:
        return html
    for name, symbol in ICONS.items():
        html = html.replace(f'<i class="fa fa-{name}"></i>', symbol)
    html = WORDS.sub(lambda found: escape(if_translated(found[0])), html)
    return ICON_FONT.sub("", html)
