"""Checks that stored or imported data can be resumed and replayed. It runs no outside bot."""

import math
from contextlib import suppress
from itertools import pairwise

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json, parse_json
from vwtui.game import AnyGame, Json
from vwtui.match.records import (
    EMPTY_LOG,
    Damaged,
    Moment,
    PackedMoment,
    Recording,
    pack_json,
    reading,
    split_tick,
    unpack_json,
)
from vwtui.match.replay import Replay
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.text import quoted

# This is far more than any game puts between two snapshots. It bounds the time that a seek takes.
MAX_CHAPTER_TICKS = 1_000
# A game loads numbers up to 2**53, and they grow in play. To leave room for that, a save's limit
# is far lower, and an import's is lower again.
LARGEST_STORED, LARGEST_IMPORTED = 10**14, 10**11
_RANDOM_STATE_KEYS = ("seed", "rng", "random")


def check_version(setup: Setup, packed: PackedMoment) -> None:
    if packed.rules_version > setup.rules.version:
        raise UserError("it is from a newer version of vwtui; upgrade to open it")


def check_moment(setup: Setup, packed: PackedMoment) -> Moment:
    """Unpack a snapshot, and prove that a match can be resumed from it."""
    moment, _ = _load(setup, packed)
    with reading(f"the snapshot of tick {packed.tick}"):
        Match(setup.without_outside_bots(), moment.snapshot).close()
    return moment


def check_mission(game: str, document: Json) -> None:
    """Raise unless a campaign of this game can play the mission."""
    check_numbers(document)
    Setup.for_mission(game, document)


def check_numbers(value: object, largest: int = LARGEST_STORED, key: str = "a number") -> None:
    """Raise unless every number inside `value` is finite and has room to grow."""
    if isinstance(value, dict):
        for name, entry in value.items():
            random_state = name in _RANDOM_STATE_KEYS
            check_numbers(entry, 2**64 if random_state else largest, quoted(name))
    elif isinstance(value, list):
        for entry in value:
            if type(entry) is not int or abs(entry) > largest:  # most are plain, and there are many
                check_numbers(entry, largest, key)
    elif isinstance(value, int | float) and not abs(value) <= largest:
        finite = isinstance(value, int) or math.isfinite(value)
        problem = f"more than a game can hold ({largest:,})" if finite else "not a finite number"
        raise UserError(f"{key} holds {quoted(value)}, which is {problem}")


def check_recording(recording: Recording, largest: int = LARGEST_STORED) -> Json | None:
    """Raise `Damaged` unless every record is whole and they fit together. Returns the result."""
    setup, moments = recording.setup, recording.moments
    for earlier, later in pairwise(moments):
        if later.seq <= earlier.seq or later.tick < earlier.tick:
            raise Damaged("it is damaged: its snapshots are out of order")
    result = _check_present(setup, moments[-1], largest)
    with reading("its set-up"):  # a rematch begins from it
        check_numbers(setup.dump(), largest)
        _check_playable(setup, setup.rules.new(setup.seed, setup.settings, setup.names))
    if moments[0].log is None:
        raise Damaged(f"it is damaged: the log after tick {moments[0].tick} is missing")
    chapters = [moment for moment in moments if moment.log is not None]
    for chapter, end in zip(chapters, [*chapters[1:], moments[-1]], strict=True):
        _check_log(setup, chapter, end)
    for packed in moments[:-1]:
        _load(setup, packed, largest)
    return result


def last_whole_part(recording: Recording) -> Recording:
    """Keeps the newest undamaged snapshot, and the run of undamaged chapters that leads to it."""
    setup, moments = recording.setup, list(recording.moments)
    while len(moments) > 1:
        with suppress(Damaged):
            _check_present(setup, moments[-1], LARGEST_STORED)
            break
        moments.pop()
    whole = [moments.pop()._replace(log=EMPTY_LOG)]
    with suppress(Damaged):
        for chapter in reversed(moments):
            if chapter.log is not None:
                _load(setup, chapter, LARGEST_STORED)
                _check_log(setup, chapter, whole[0])
                whole.insert(0, chapter)
    return Recording(setup, tuple(whole))


def check_replay(recording: Recording) -> None:
    """Play every tick. Snapshots are not compared with it: a rule may have been mended since."""
    replay = Replay(recording)
    for packed in recording.moments:
        replay.seek(packed.tick - 1)
        replay.seek(packed.tick)


def _load(setup: Setup, packed: PackedMoment, largest: int | None = None) -> tuple[Moment, AnyGame]:
    check_version(setup, packed)
    with reading(f"the snapshot of tick {packed.tick}"):
        moment = packed.unpack()
        if largest:
            check_numbers([packed.seq, moment.snapshot], largest)
        game = setup.rules.load(moment.snapshot["game"])
        seats = {len(game.seats), len(setup.entrants)}
        seats |= {len(checks.array(moment.snapshot[key], key)) for key in ("memories", "errors")}
        if game.tick != moment.tick or moment.seq < moment.tick or len(seats) > 1:
            raise UserError("it belongs to another tick or game")
        return moment, game


def _check_present(setup: Setup, packed: PackedMoment, largest: int) -> Json | None:
    moment, game = _load(setup, packed, largest)
    with reading(f"the snapshot of tick {packed.tick}"):
        _check_playable(setup, game)
        with Match(setup.without_outside_bots(), moment.snapshot) as match:
            return match.result()


def _check_playable(setup: Setup, game: AnyGame) -> None:
    """Raise unless the game can be described, played for a tick, saved and loaded again."""
    compact_json([game.describe(), game.briefing()])
    if game.outcome is None:
        game.step([()] * len(game.seats))
    setup.rules.load(unpack_json(pack_json(game.dump())))


def _check_log(setup: Setup, chapter: PackedMoment, end: PackedMoment) -> None:
    with reading(f"the log after tick {chapter.tick}"):
        if end.tick - chapter.tick > MAX_CHAPTER_TICKS:
            raise UserError(f"it spans more than {MAX_CHAPTER_TICKS:,} ticks")
        # A branch keeps its original's last log whole, so lines may follow that are not its own.
        lines = chapter.lines()[: end.seq - chapter.seq]
        decode, seats = setup.rules.decode_order, len(setup.entrants)
        ticks = 0
        for line in lines:
            entry = checks.array(parse_json(line), "a line")
            if isinstance(entry[0], int):
                checks.integer(entry[0], "a seat", high=seats - 1)
                setup.rules.decode_persons_order(entry[1])
                continue
            entry, _ = split_tick(entry)
            if len(entry) != seats:
                raise UserError(f"a tick has orders for {len(entry):,} seats, not {seats}")
            for orders in entry:
                for order in checks.array(orders, "a seat's orders"):
                    decode(order)
            ticks += 1
        if (chapter.seq + len(lines), chapter.tick + ticks) != (end.seq, end.tick):
            raise UserError(f"it does not lead to tick {end.tick}")
