"""The export format: one JSON file around packed records, with a checksum over its content.

The content holds only text and small whole numbers, which any editor or JSON tool keeps exact.
"""

import base64
import hashlib
import json
from pathlib import Path

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import parse_json, read_bytes
from vwtui.game import Json
from vwtui.match.history.records import Damaged, unpack, within_limits
from vwtui.writing import write_whole

FORMAT = "vwtui-export"
VERSION = 1
MAX_EXPORT_BYTES = 30_000_000
# An editor may save an export again as UTF-16, with longer line ends.
MAX_IMPORT_BYTES = 64_000_000
MAX_CONTENT_BYTES = 256_000_000
FREE_CONTENT_BYTES = 16_000_000
MAX_EXPANSION = 100


class RecordCodec:
    """Turns packed records to text and back, and refuses a set that unpacks out of proportion."""

    def __init__(self) -> None:
        self._packed = self._unpacked = 0

    def encode(self, data: bytes) -> str:
        return base64.b64encode(self._counted(data)).decode()

    def decode(self, text: object) -> bytes:
        try:
            data = base64.b64decode(
                checks.string(text, "a record", MAX_EXPORT_BYTES), validate=True
            )
        except ValueError:
            raise UserError("a record is not base64") from None
        return self._counted(data)

    def _counted(self, data: bytes) -> bytes:
        self._packed += len(data)
        self._unpacked += len(unpack(data))
        limit = min(MAX_CONTENT_BYTES, FREE_CONTENT_BYTES + MAX_EXPANSION * self._packed)
        if self._unpacked > limit:
            raise Damaged(f"it is too large: it unpacks to more than its limit of {limit:,} bytes")
        return data


def checksum(content: object) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()


def read_export(path: Path) -> Json:
    """The content of an export that is whole and unchanged. Use it under `naming(path)`."""
    document = _parse(within_limits(read_bytes(path, MAX_IMPORT_BYTES)))
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError("it is not a vwtui export")
    if checks.integer(document.get("version"), "its version", low=1) > VERSION:
        raise UserError("it is from a newer version of vwtui; upgrade to import it")
    if document.get("checksum") != checksum(document.get("content")):
        raise UserError("it has been edited or damaged since it was exported: its checksum fails")
    return checks.table(document.get("content"), "its content")


def _parse(data: bytes) -> object:
    if not data.strip():
        raise UserError("it is empty")
    try:
        return parse_json(data)
    except UserError as error:
        raise UserError(f"it is cut short or damaged, or not a vwtui export ({error})") from None


def write_export(path: Path, content: Json, *, overwrite: bool) -> None:
    """The file appears whole or not at all. Use it under `naming(path)`."""
    document = {"format": FORMAT, "version": VERSION, "checksum": checksum(content)}
    data = within_limits(json.dumps({**document, "content": content}, indent=1).encode() + b"\n")
    if len(data) > MAX_EXPORT_BYTES:
        raise UserError(f"it would be larger than the limit of {MAX_EXPORT_BYTES:,} bytes")
    write_whole(path, data, overwrite=overwrite)
