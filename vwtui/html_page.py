"""A web page in one file. It fetches nothing, and runs no script but its own."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape

from vwtui.text import printable_lines, shown

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 72rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: 0 }
h2 { font-size: 1.15rem; margin: 1.5rem 0 .5rem }
table { border-collapse: collapse }
th, td { padding: .2rem .7rem; text-align: left; vertical-align: top; border-top: 1px solid #8884 }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
pre { margin: 0; white-space: pre-wrap; font-size: .85rem }
"""


def as_text(text: str) -> str:
    """Anyone's text, safe between tags and in a quoted attribute."""
    return escape(printable_lines(text))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Every cell is shown as text, and columns of numbers align right."""
    rows = list(rows)
    numeric = [any(isinstance(row[n], int | float) for row in rows) for n in range(len(headings))]

    def line(tag: str, values: Sequence[object]) -> str:
        looks = (' class="number"' * is_number for is_number in numeric)
        cells = zip(looks, map(shown, values), strict=True)
        return "".join(f"<{tag}{look}>{as_text(text)}</{tag}>" for look, text in cells)

    lines = [line("th", headings), *(line("td", row) for row in rows)]
    return "<table>" + "".join(f"<tr>{each}</tr>\n" for each in lines) + "</table>"


def page(title: str, body: str, *, style: str = "", script: str = "") -> bytes:
    """`title` is text. Put any other text that is not ours through `as_text`."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{as_text(title)}</title>
<style>{_STYLE}{style}</style>
{body}
{script and f'<script type="module">{script}</script>'}
</html>
""".encode()
