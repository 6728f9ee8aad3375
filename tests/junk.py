"""For the fuzzers: nonsense, and sound documents that are spoilt in one place.

Nearly all nonsense is refused by the first check of its type. So most changes here keep the type,
and reach the code that trusts a document once it has been checked.
"""

import base64
import json
import zlib
from collections import defaultdict

from hypothesis import strategies as st

_ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda junk: st.lists(junk, max_size=3) | st.dictionaries(st.text(max_size=3), junk),
    max_leaves=3,
)
JUNK = _ANY | st.integers(-2, 40) | st.sampled_from([10**11, 2**53])
_RECORDS = ("setup", "data", "document", "log")


def mostly(usual, rare):
    """Three times in four. `usual | rare` would weigh each by its number of branches."""
    return st.sampled_from([usual, usual, usual, rare]).flatmap(lambda chosen: chosen)


def _alike(value):
    """Other values of the same type. To JSON, 1 and 1.0 are of one type."""
    match value:
        case bool():
            return [not value]
        case int():
            near = [value + 1, value - 1, value + 7, value * 2]
            return [*near, float(value), 0, 1, 2, 999, 10**6, 10**11]
        case float():
            return [value + 0.5, value / 2, value * 2, -value, 0.0, 1e-9, 1e-320, 9999.0, 1e11]
        case str():
            endings = "1", " 火", "[/]", "\n", "\x1b[2J", "x" * 30
            return [*(value + ending for ending in endings), value.swapcase(), value[:-1], ""]
        case list():
            return [value[:-1], value[1:], value + value[-1:], value[::-1], []]
        case dict():
            fewer = [{key: value[key] for key in value if key != lost} for lost in value]
            return [value | {"more": 1}, *fewer]
    return [0, 1, "", [], {}]


def _differs(value, old):
    return value != old or type(value) is not type(old)


def _places(node, path=()):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield (*path, key), node[key]
            yield from _places(node[key], (*path, key))


def _changed(node, path, value):
    if not path:
        return value
    node = node.copy()
    node[path[0]] = _changed(node[path[0]], path[1:], value)
    return node


def spoilt(document):
    """Copies with one value changed. They share the rest with `document`."""
    fields = defaultdict(list)  # a field is as likely as any other, however many entries have it
    for path, value in _places(document):
        fields[tuple(key if isinstance(key, str) else None for key in path)].append((path, value))

    @st.composite
    def copies(draw):
        places = fields[draw(st.sampled_from(list(fields)))]
        path, old = places[draw(st.integers(0, len(places) - 1))]
        elsewhere = [value for _, value in places[:20]]
        others = [value for value in [*_alike(old), *elsewhere] if _differs(value, old)]
        junk = JUNK.filter(lambda value: value != old)
        new = draw(mostly(st.sampled_from(others), junk) if others else junk)
        return _changed(document, path, new)

    return copies()


def spoilt_json(text):
    return spoilt(json.loads(text)).map(json.dumps)


def spoilt_table(document):
    """For a TOML file, which has no null."""
    return spoilt(document).filter(lambda copy: all(v is not None for _, v in _places(copy)))


def spoilt_export(content):
    """The change may be inside one of the packed records, each of which is lines of JSON."""

    def unpack(record):
        text = zlib.decompress(base64.b64decode(record))
        return [json.loads(line) for line in text.splitlines()]

    def pack(lines):
        text = "\n".join(map(json.dumps, lines))
        return base64.b64encode(zlib.compress(text.encode())).decode()

    unpacked = _with_records(content, str, unpack)
    return spoilt(unpacked).map(lambda copy: _with_records(copy, list, pack))


def _with_records(node, kind, convert, key=None):
    if key in _RECORDS and isinstance(node, kind):
        return convert(node)
    if isinstance(node, dict):
        return {key: _with_records(node[key], kind, convert, key) for key in node}
    if isinstance(node, list):
        return [_with_records(entry, kind, convert) for entry in node]
    return node
