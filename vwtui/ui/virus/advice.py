"""The line under the map: what a send would do, what is urgent, or what to do next."""

from vwtui.games.virus.analysis.forecast import Threat
from vwtui.games.virus.core import NEUTRAL
from vwtui.text import counted
from vwtui.ui.keys import with_keys
from vwtui.ui.virus.controls import Controls, send_in_words
from vwtui.ui.virus.looks import name_of
from vwtui.ui.widgets.board import Tone

_AIM = "{virus.arrows:arrows} and {virus.send}"


def advice(controls: Controls, *, folded: bool, cramped: bool) -> tuple[str, Tone]:
    words, tone = _advice(controls, folded=folded, cramped=cramped)
    return with_keys(words), tone


def _advice(controls: Controls, *, folded: bool, cramped: bool) -> tuple[str, Tone]:
    if controls.colour is None:
        usual = "Point at a cell, or use {virus.arrows:the arrow keys}, to inspect it."
        return (folded and _about_pointed(controls)) or usual, "plain"
    if controls.battle.outcome:
        return (
            "The game is over. {game.pause} shows the result, {play.rewind} rewinds, "
            "{play.leave} goes to the menu."
        ), "plain"
    if controls.mode == "move":
        return (
            "{virus.arrows:Arrows} aim, {virus.send} moves there, {virus.cancel} cancels.",
            "plain",
        )
    if controls.mode == "supply":
        return f"Supply line: click a cell in range, or {_AIM}. {{virus.cancel}} cancels.", "plain"
    if preview := controls.preview(controls.pointed):
        if not preview.orders:
            why = controls.with_remedy(preview.words, controls.pointed)
            return f"Cannot send there: {why}.", "plain"
        words = send_in_words(preview, with_keys("Click or {virus.send} sends"), "Would send")
        return words, "good" if preview.good else "plain"
    if controls.falling and not controls.selected:
        threat = controls.threats[controls.falling[0]]
        falls, ticks = "may fall" if threat.is_open else "falls", counted(threat.ticks, "tick")
        remedy = "Press {virus.defend}, or click its tag, for help."
        return f"A cell of yours {falls} in {ticks}! {remedy}", "bad"
    return _next_step(controls, folded=folded, cramped=cramped), "plain"


def _next_step(controls: Controls, *, folded: bool, cramped: bool) -> str:
    if controls.selected and controls.share < 1:
        return f"Half will go: click a lit cell, or {_AIM}. {{virus.half}} sends all again."
    if controls.stranded:
        return "Nothing in reach. Select a cell and click the ground to walk, or turn Angry."
    if controls.selected:
        return (
            "Click a target or the ground · {virus.arrows:arrows}+{virus.send} send · "
            "{virus.move} move · {virus.supply} line · {virus.cancel}"
        )
    if folded and (about := _about_pointed(controls)):
        return about
    if controls.battle.tick == 0:
        then = "{game.pause} starts" + (
            "; {virus.fold} folds the panel." if cramped else " and pauses."
        )
        return f"You are {controls.colour}. Click your cell or press {{virus.next_cell}}. {then}"
    ways = "click it, {virus.next_cell}, drag a box, or {virus.select_all} for all"
    return f"Select a {controls.colour} cell: {ways}."


def _about_pointed(controls: Controls) -> str:
    """In place of the inspector."""
    if controls.pointed is None:
        return ""
    cell, threat = controls.battle.cells[controls.pointed], controls.threats.get(controls.pointed)
    size = f", size {cell.size:g}" if cell.size != 1 else ""
    held = f"viruses {cell.viruses}, defense {cell.defense}"
    words = f"{name_of(cell.colour)} {cell.mood}{size}: {held}."
    return f"{words} {threat_in_words(threat)}." if threat else words


def threat_in_words(threat: Threat) -> str:
    fall = threat.fall
    if fall is None:
        fate = "holds" if threat.holds_for is None else f"holds {threat.holds_for}t"
    elif threat.is_open:
        fate = "open to chance"
    elif fall.colour == NEUTRAL:
        fate = "wiped"
    elif fall.viruses is None:
        fate = "falls"
    else:
        return f"Goes {fall.colour} with {fall.viruses} in {threat.ticks}t"
    coming = f"{threat.viruses} {threat.colour}" if threat.viruses else f"{threat.colour}'s line"
    return f"{coming} in {threat.ticks}t: {fate}"
