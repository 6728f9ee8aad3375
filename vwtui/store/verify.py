"""Proves that stored data, ours or imported, can be put to use. Runs no outside bot."""

from itertools import pairwise

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import parse_json
from vwtui.game import AnyGame, Json
from vwtui.match.history import Damaged, Moment, PackedMoment, Recording, reading
from vwtui.match.replay import Replay
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

# Far more than any game puts between two snapshots; it bounds the time that a seek can take.
MAX_CHAPTER_TICKS = 1_000


def check_version(setup: Setup, packed: PackedMoment) -> None:
    if packed.rules_version > setup.rules.version:
        raise UserError("it is from a newer version of vwtui; upgrade to open it")


def check_moment(setup: Setup, packed: PackedMoment) -> Moment:
    """Unpack a snapshot, and prove that a match can be resumed from it."""
    moment, _ = _load(setup, packed)
    with reading(f"the snapshot of tick {packed.tick}"):
        Match(setup.without_outside_bots(), moment.snapshot).close()
    return moment


def check_recording(recording: Recording) -> Json | None:
    """Raise `Damaged` unless every record is whole and they fit together. Returns the result."""
    setup, moments = recording.setup, recording.moments
    for earlier, later in pairwise(moments):
        if later.seq <= earlier.seq or later.tick < earlier.tick:
            raise Damaged("it is damaged: its snapshots are out of order")
    result = _check_present(setup, moments[-1])
    with reading("its set-up"):  # a rematch begins from it
        setup.rules.new(setup.seed, setup.settings, setup.names)
    if moments[0].log is None:
        raise Damaged(f"it is damaged: the log after tick {moments[0].tick} is missing")
    chapters = [moment for moment in moments if moment.log is not None]
    for chapter, end in zip(chapters, [*chapters[1:], moments[-1]], strict=True):
        with reading(f"the log after tick {chapter.tick}"):
            _check_log(setup, chapter, end)
    for packed in moments[:-1]:
        _load(setup, packed)
    return result


def check_replay(recording: Recording) -> None:
    """Play every tick. Snapshots are not compared with it: a rule may have been mended since."""
    replay = Replay(recording)
    for packed in recording.moments:
        replay.seek(packed.tick - 1)
        replay.seek(packed.tick)


def _load(setup: Setup, packed: PackedMoment) -> tuple[Moment, AnyGame]:
    check_version(setup, packed)
    with reading(f"the snapshot of tick {packed.tick}"):
        moment = packed.unpack()
        game = setup.rules.load(moment.snapshot["game"])
        seats = {len(game.seats), len(setup.entrants)}
        seats |= {len(checks.array(moment.snapshot[key], key)) for key in ("memories", "errors")}
        if game.tick != moment.tick or moment.seq < moment.tick or len(seats) > 1:
            raise UserError("it belongs to another tick or game")
        return moment, game


def _check_present(setup: Setup, packed: PackedMoment) -> Json | None:
    moment, game = _load(setup, packed)
    with reading(f"the snapshot of tick {packed.tick}"):
        game.describe()
        if game.outcome is None:
            game.step([()] * len(game.seats))
        with Match(setup.without_outside_bots(), moment.snapshot) as match:
            return match.result()


def _check_log(setup: Setup, chapter: PackedMoment, end: PackedMoment) -> None:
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
            decode(entry[1])
            continue
        if len(entry) != seats:
            raise UserError(f"a tick has orders for {len(entry):,} seats, not {seats}")
        for orders in entry:
            for order in checks.array(orders, "a seat's orders"):
                decode(order)
        ticks += 1
    if (chapter.seq + len(lines), chapter.tick + ticks) != (end.seq, end.tick):
        raise UserError(f"it does not lead to tick {end.tick}")
