"""The panels beside the map (inspector, moods, event log), and the line of advice under it."""

import textwrap
from dataclasses import dataclass

from textual import events
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message

from vwtui.games.virus.analysis.forecast import Threat
from vwtui.games.virus.analysis.preview import Preview
from vwtui.games.virus.core import CHOOSABLE_MOODS, MOOD_COST, MOODS, NEUTRAL
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import RuleSet
from vwtui.games.virus.rules.stats import Event
from vwtui.games.virus.rules.view import CellView, is_full
from vwtui.text import counted
from vwtui.ui.keys import key_of, with_keys
from vwtui.ui.shape import shape
from vwtui.ui.themes import MUTED, Palette
from vwtui.ui.virus.controls import Controls, send_in_words
from vwtui.ui.virus.looks import (
    FACES,
    FULL,
    GUN,
    POINTER,
    WALL,
    WITHIN_MEANS,
    build_of,
    name_of,
    text_style,
    worth_of,
)
from vwtui.ui.widgets.board import Tone
from vwtui.ui.widgets.readout import LogPanel, Panel, Readout, labelled
from vwtui.ui.widgets.toolbar import Toolbar

NARROWEST = 25
"""The columns of the side panel."""
_LEGEND = {f"{POINTER}B 3t": "Blue's in 3 ticks"}
_SWARM_LEGEND = {
    POINTER * 2: "the largest attack",
    worth_of(2): "breeds more",
    FULL: "full: use it",
}
_BUILD_LEGEND = {GUN: "gun: long range", WALL: "wall: crumbling"}
_AIM = "{virus.arrows:arrows} and {virus.send}"


def _numbers_legend(own: str | None) -> dict[str, str]:
    if own is None:
        return {"B40": "Blue, with 40", "21": "neutral: takes 21"}
    return {
        f"{own[0]}40": "yours, with 40",
        "21": "takes 21 to win",
        WITHIN_MEANS: "you have enough",
    }


def _wrapped(words: str, style: str) -> list[Content]:
    lines = textwrap.wrap(words, NARROWEST, subsequent_indent="  ")
    return [Content.styled(line, style) for line in lines]


def _population(cell: CellView) -> str:
    if cell.capacity is None:
        return f"{cell.viruses} +{cell.growth}/tick"
    if cell.colour == NEUTRAL:
        return str(cell.viruses)
    trend = "full" if is_full(cell) else f"+{cell.growth}/t"
    return f"{cell.viruses}/{cell.capacity} {trend}"


def _defense(cell: CellView) -> str:
    if cell.defense == cell.maxDefense:
        return f"{cell.defense} of {cell.maxDefense}"
    trend = "rising" if cell.defense < cell.maxDefense else "falling"
    return f"{cell.defense}, {trend} to {cell.maxDefense}"


def _details(cell: CellView, rule_set: RuleSet) -> list[Content]:
    """A cell's traits, or under rules that have none, how it moves."""
    reach = f"{cell.attackRange:g}"
    if traits := {name.capitalize(): f"{getattr(cell, name):g}" for name in rule_set.traits}:
        return [labelled(Range=reach, **traits)]
    return [
        labelled(Range=reach, Speed=f"{MOODS[cell.mood].speed:g}"),
        labelled(At=f"{cell.x:.1f}, {cell.y:.1f}"),
        labelled(To=f"{cell.dx:.1f}, {cell.dy:.1f}"),
    ]


class Inspector(Panel):
    def inspect(self, controls: Controls, palette: Palette) -> None:
        battle, selected = controls.battle, controls.selected
        subject = controls.pointed if controls.pointed is not None else next(iter(selected), None)
        if subject is None:
            self.retitle("Inspector")
            builds = {mark: _BUILD_LEGEND[mark] for mark in map(build_of, battle.cells) if mark}
            legend = _numbers_legend(controls.colour) | builds | _LEGEND
            legend |= _SWARM_LEGEND if battle.rule_set.travels else {}
            keys = (
                Content.assemble(f"{mark:<7}", (words, MUTED)) for mark, words in legend.items()
            )
            self.show(Content.styled(with_keys("Point at a cell for more."), MUTED), *keys)
            return
        cell = battle.cells[subject]
        send = controls.preview(subject)
        self.retitle(
            "Inspector"
            + f" · #{subject}" * controls.numbered
            + " · supplying" * (subject in battle.supply_lines)
        )
        who = f"{name_of(cell.colour)} {FACES[cell.mood]} {cell.mood} {worth_of(cell.size)}"
        # The most telling come first, since a small window cuts off the rest.
        self.show(
            Content.styled(who, f"bold {text_style(cell.colour, palette)}"),
            *[Content(f"{GUN} gun: range {cell.attackRange:g}")] * (build_of(cell) == GUN),
            labelled(Viruses=_population(cell)),
            labelled(Defense=_defense(cell)),
            *_outlook(controls, cell, send),
            *_inbound(battle, cell.id, palette),
            *_details(cell, battle.rule_set),
        )


def _outlook(controls: Controls, cell: CellView, send: Preview | None) -> list[Content]:
    """What it takes, what the send would make of it, and what comes of it as things stand."""
    lines = []
    if price := controls.prices().get(cell.id):
        lines.append(labelled(Takes=f"{price.viruses} from these"))
    elif controls.is_target(cell.id):
        lines.append(labelled(Takes=f"{cell.strength + 1} right now"))
    if send:
        if send.ticks:
            lines.append(Content(f"» {send.viruses} land in {counted(send.ticks, 'tick')}"))
        tone = "$text-success" if send.good else "$text-warning"
        lines += _wrapped(f"» {send.words}", f"bold {tone}")
    elif cell.id in controls.selected:
        lines.append(Content.styled("» selected", MUTED))
    if threat := controls.threats.get(cell.id):
        lines += _wrapped(threat_in_words(threat), "bold $text-warning" if threat.fall else "")
    return lines


def _inbound(battle: Battle, cell: int, palette: Palette) -> list[Content]:
    """The viruses on their way to the cell, team by team."""
    lines, incoming = [], battle.incoming(cell)
    for team in battle.seats:
        if swarms := [swarm for swarm in incoming if swarm.colour == team]:
            ticks = sorted({swarm.arrives - battle.tick for swarm in swarms})
            when = f"{ticks[0]}-{ticks[-1]}" if len(ticks) > 1 else ticks[0]
            words = f"→ {sum(swarm.viruses for swarm in swarms)} {team} in {when}t"
            lines.append(Content.styled(words, text_style(team, palette)))
    return lines


class MoodButton(Readout):
    def __init__(self, mood: str) -> None:
        super().__init__(id=mood.lower())
        self.mood = mood

    def offer(self, objection: str | None, rule_set: RuleSet) -> None:
        # The engine's "needs 20 viruses, has 5" is longer than the panel is wide.
        state = objection.partition(" viruses")[0] if objection else f"costs {MOOD_COST}"
        ready = objection is None
        self.set_class(ready, "-ready")
        key = f" {key_of(f'virus.{self.mood.lower()}')} ", "bold reverse"
        gap = "" if shape().is_narrow else " "
        title = Content.assemble(key, (f"{gap}{self.mood:<6}", "bold"), state)
        if shape().by_touch:
            title = Content.assemble((f" {self.mood:<6}", "bold reverse"), f" {state}")
        growth, job = MOODS[self.mood].growth, rule_set.describe_mood(self.mood)
        self.show(title, f"{FACES[self.mood]} +{growth}/t {job}")

    def on_click(self) -> None:
        self.post_message(Toolbar.Pressed(f"mood('{self.mood}')"))


class MoodPanel(Vertical):
    BORDER_TITLE = f"Moods cost {MOOD_COST}"

    def __init__(self) -> None:
        self.buttons = [MoodButton(mood) for mood in CHOOSABLE_MOODS]
        super().__init__(*self.buttons)

    def offer(self, controls: Controls) -> None:
        for button in self.buttons:
            button.offer(controls.mood_objection(button.mood), controls.battle.rule_set)


class EventLog(LogPanel):
    """The newest event is first. A line that is pointed at marks its cell on the map."""

    @dataclass
    class Pointed(Message):
        event: Event | None
        clicked: bool = False

    def __init__(self) -> None:
        super().__init__(with_keys("Events · {virus.event} shows where", "Events · tap for where"))
        self._listed: list[Event] = []

    def show_events(
        self, listed: list[Event], controls: Controls, marked: Event | None, palette: Palette
    ) -> None:
        self._listed, lines = listed[::-1], []
        rows = shape().target_rows
        room = self.size.height // rows
        first = self._listed.index(marked) + 1 - room if marked in self._listed else 0
        del self._listed[: max(0, first)]
        for event in self._listed:
            who, what = describe(event, controls)
            team = who, text_style(event.colour, palette)
            line = Content.assemble((f"{event.tick:>3} ", MUTED), team, what)
            lines.append(line.stylize("reverse") if event == marked else line)
            lines += [Content()] * (rows - 1)
        self.show(*lines)

    def _event_at(self, mouse: events.MouseEvent) -> Event | None:
        row = self.row_of(mouse) // shape().target_rows
        return self._listed[row] if 0 <= row < len(self._listed) else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.post_message(self.Pointed(self._event_at(event)))

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Pointed(self._event_at(event), clicked=True))


def notable_events(battle: Battle) -> list[Event]:
    """The fall of a plain neutral cell is no news."""
    events, cells = battle.stats.events, battle.cells
    return [e for e in events if e.victim != NEUTRAL or worth_of(cells[e.target].size)]


def describe(event: Event, controls: Controls) -> tuple[str, str]:
    """Who did it, and the rest of the sentence."""
    whose = {NEUTRAL: "a", controls.colour: "your"}.get(event.victim, f"{event.victim}'s")
    what = worth_of(controls.battle.cells[event.target].size) or "cell"
    verb = "took" if event.kind == "capture" else "wiped"
    return "You" if event.colour == controls.colour else event.colour, f" {verb} {whose} {what}"


def advice(controls: Controls, *, folded: bool, cramped: bool) -> tuple[str, Tone]:
    """What a send would do, what is urgent, or what to do next. Its keys are not filled in."""
    about = _about_pointed(controls) if folded else ""
    if controls.colour is None:
        usual = "Point at a cell, or use {virus.arrows:the arrow keys}, to inspect it."
        return about or with_keys(usual, "Tap a cell to inspect it."), "plain"
    if controls.battle.outcome:
        over = "The game is over. {game.pause} shows the result"
        ways_on = "{play.rewind} rewinds, {play.leave} leaves"
        return with_keys(f"{over}, {ways_on}.", f"{over}."), "plain"
    if controls.mode == "move":
        words = "{virus.arrows:Arrows} aim, {virus.send} moves there, {virus.cancel} cancels."
        return words, "plain"
    if controls.mode == "supply":
        return f"Supply line: click a cell in range, or {_AIM}. {{virus.cancel}} cancels.", "plain"
    if preview := controls.preview(controls.pointed):
        if not preview.orders:
            why = controls.with_remedy(preview.words, controls.pointed)
            return f"Cannot send there: {why}.", "plain"
        openings = with_keys("Click or {virus.send} sends"), "Would send"
        words = send_in_words(preview, *(["Tap it to send"] * 2 if shape().by_touch else openings))
        return words, "good" if preview.good else "plain"
    if controls.in_puzzle and not controls.selected:
        has_plan = controls.battle.timed_orders
        plan = "what is dotted, and nothing else" if has_plan else "nothing more"
        return about or f"You are Red. The rival will do {plan}.", "plain"
    if controls.falling and not controls.selected:
        threat = controls.threats[controls.falling[0]]
        falls, ticks = "may fall" if threat.is_open else "falls", counted(threat.ticks, "tick")
        remedy = "Press {virus.defend}, or click its sign, for help."
        return f"A cell of yours {falls} in {ticks}! {remedy}", "bad"
    return _next_step(controls, about, cramped=cramped), "plain"


def _next_step(controls: Controls, about_pointed: str, *, cramped: bool) -> str:
    if controls.selected and controls.amount != "all":
        again = "{virus.half}" if controls.amount == "half" else "{virus.enough}"
        part = controls.amount.title()
        aim = "" if shape().by_touch else f", or {_AIM}"
        return f"{part} will go: click a lit cell{aim}. {again} sends all again."
    if controls.stranded and controls.remedy:
        walk = "Select a cell and click the ground to walk, or turn Angry"
        return f"Nothing in reach. {walk if controls.has_walker else controls.remedy}."
    if controls.selected:
        return with_keys(
            "Click a target or the ground · {virus.arrows:arrows}+{virus.send} send · "
            "{virus.move} move · {virus.supply} line · {virus.cancel}",
            "Tap a target to send, or the ground to walk. Hold a target to see what would happen.",
        )
    if about_pointed:
        return about_pointed
    if controls.battle.tick == 0:
        folds = cramped and not shape().by_touch
        then = "; {virus.fold} folds the panel." if folds else " and pauses."
        first = f"You are {controls.colour}. Click your cell or press {{virus.next_cell}}."
        return f"{first} {{game.pause}} starts{then}"
    ways = "click it, {virus.next_cell}, drag a box, or {virus.select_all} for all"
    ways = with_keys(ways, "tap it, or drag a box round several")
    return f"Select a {controls.colour} cell: {ways}."


def _about_pointed(controls: Controls) -> str:
    """What the inspector would show, for when it is folded away."""
    if controls.pointed is None:
        return ""
    cell, threat = controls.battle.cells[controls.pointed], controls.threats.get(controls.pointed)
    size = f", size {cell.size:g}" if cell.size != 1 else ""
    held = f"viruses {cell.viruses}, defense {cell.defense}"
    reach = f", range {cell.attackRange:g}" if build_of(cell) == GUN else ""
    words = f"{name_of(cell.colour)} {cell.mood}{size}: {held}{reach}."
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
    return f"{coming} in {threat.ticks}t: {fate}" if fall else f"{coming}: {fate}"
