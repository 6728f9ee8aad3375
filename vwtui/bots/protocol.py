"""The messages of the bot protocol: one JSON object a line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json, naming, parse_json
from vwtui.game import AnyRules, Briefing, Json, Refusal
from vwtui.text import printable_lines, quoted

VERSION = 1
LONGEST_ERROR = 8_000
_START_KEYS = ("type", "protocol", "game", "you", "seed", "memory")


@dataclass(frozen=True)
class Reply:
    """A bot's parsed reply. If it is invalid, `malformed` says why, and there are no orders."""

    orders: list[Any] = field(default_factory=list)
    ready: bool = False
    tick: int | None = None
    error: str | None = None
    """The bot's own account of what went wrong in it."""
    memory: Json | None = None
    malformed: str | None = None


def start_message(game: str, briefing: Briefing, memory: Json | None) -> str:
    message = {
        "type": "start",
        "protocol": VERSION,
        "game": game,
        "you": briefing.you,
        "seed": briefing.seed,
    }
    if memory is not None:
        message["memory"] = memory
    return compact_json(message | _settings(briefing.settings))


def read_briefing(start: Json) -> Briefing:
    return Briefing(start["you"], start["seed"], _settings(start))


def _settings(message: Json) -> Json:
    return {key: value for key, value in message.items() if key not in _START_KEYS}


def turn_message(rules: AnyRules, tick: int, view: Any, refused: Sequence[Refusal] = ()) -> str:
    message = {"type": "turn", "tick": tick, **rules.encode_view(view)}
    if refused:
        message["refused"] = encode_refused(rules, refused)
    return compact_json(message)


def encode_refused(rules: AnyRules, refused: Sequence[Refusal]) -> list[Json]:
    return [
        {"seat": seat, "order": rules.encode_order(order), "why": why}
        for seat, order, why in refused
    ]


def read_refused(rules: AnyRules, turn: Json) -> list[Refusal]:
    return [
        Refusal(each["seat"], rules.decode_order(each["order"]), each["why"])
        for each in turn.get("refused", ())
    ]


def end_message(result: Json) -> str:
    return compact_json({"type": "end", **result})


def line_text(data: bytes) -> str:
    return data.decode(errors="replace").lstrip("\ufeff").strip()


def is_reply(text: str) -> bool:
    """Whether a line is a reply, and not a stray print that was meant for the log."""
    return text.startswith("{")


def parse_ready(text: str) -> Reply:
    try:
        document = checks.table(parse_json(text), "a reply")
        reply = Reply(ready=document.get("ready") is True, error=_error(document))
        if not reply.ready and reply.error is None:
            raise UserError('the first reply must be {"ready":true}')
    except UserError as problem:
        return Reply(malformed=_malformed(text, problem))
    return reply


def parse_turn(text: str, decode_order: Callable[[object], Any]) -> Reply:
    tick = error = None
    try:
        document = checks.table(parse_json(text), "a reply")
        if document.get("tick") is not None:
            tick = checks.integer(document["tick"], "tick")
        error = _error(document)
        if "orders" not in document and error is None:
            raise UserError('it has no "orders"')
        orders = []
        for number, order in enumerate(checks.array(document.get("orders", []), "orders"), 1):
            with naming(f"order {number}"):
                orders.append(decode_order(order))
    except UserError as problem:
        return Reply(tick=tick, error=error, malformed=_malformed(text, problem))
    memory = document.get("memory")
    return Reply(orders, tick=tick, error=error, memory=memory if type(memory) is dict else None)


def _error(document: Json) -> str | None:
    error = document.get("error")
    if not error:
        return None
    return printable_lines(error[-LONGEST_ERROR:]) if isinstance(error, str) else quoted(error)


def _malformed(text: str, problem: UserError) -> str:
    return f"its reply is malformed: {problem}, in {quoted(text[:400], 200)}"
