"""A web page in one file. It fetches nothing, and runs no script but its own."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from vwtui.text import counted, printable_lines, shown

if TYPE_CHECKING:
    import jinja2


def render(template: str, script: str = "", **values: object) -> bytes:
    """Renders a template of this package that extends html_page.html, escaping every value."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _templates().get_template(template).render(values, script=script, digest=digest).encode()


@cache
def _templates() -> "jinja2.Environment":
    import jinja2  # most commands write no page, and start sooner without it

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=lambda value: value if hasattr(value, "__html__") else printable_lines(str(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "shown": shown, "percent": "{:.1%}".format}
    return templates
