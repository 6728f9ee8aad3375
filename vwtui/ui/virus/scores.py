"""How a game stands: the status line, the tug of war, a mission's bar, and the final summary."""

from collections.abc import Sequence
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from vwtui.games.virus.analysis.hints import Hint
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.standing import points_gained
from vwtui.text import BARS, counted, printable
from vwtui.ui.keys import with_keys
from vwtui.ui.shape import shape
from vwtui.ui.themes import MUTED, Palette, blend
from vwtui.ui.virus.looks import MARKS, colour_of, stars_of
from vwtui.ui.virus.rivals import Rival
from vwtui.ui.widgets.readout import Readout

CHART_STEP, WIDEST_CHART = 6, 48
COUNTDOWN_TICKS, URGENT_TICKS = 100, 10
_TALLIES = ((16, " cell{}  ", CHART_STEP), (12, "  ", 0), (7, " ", 0), (3, " ", 0))
"""The most letters of a name, what follows its count, and the columns to leave for the chart."""


def _label(team: str, name: Rival | str, letters: int) -> str:
    """A style's name is never cut. Its face, or a comma, parts its level from the count."""
    if isinstance(name, str):
        return f"{team[0]}:{name[:letters].rstrip('-')}" if name else team
    face, titled = name.style.face, name.title
    return f"{team[0]}:" + {7: f"{titled},", 3: face}.get(letters, f"{titled} {face}")


def standing(
    battle: Battle, names: Sequence[Rival | str], seat: int, palette: Palette, width: int
) -> Content:
    """The longest wording that fits, and the chart in what room is left."""
    for letters, unit, spare in _TALLIES:
        tallies = Content()
        for team, name, (cells, _) in zip(battle.seats, names, battle.holdings, strict=True):
            text = f"{_label(team, name, letters)} {cells}{unit.format('s' * (cells != 1))}"
            tallies += Content.styled(text, f"bold {colour_of(team, palette)}")
        room = width - tallies.cell_length
        if room >= spare:
            break
    # Against the right edge and in whole steps, so that it keeps still as the numbers change.
    chart = max(0, min(room - room % CHART_STEP, WIDEST_CHART))
    return tallies + " " * (room - chart) + balance_chart(battle, seat, palette, chart)


def balance_chart(
    battle: Battle, seat: int, palette: Palette, width: int, rows: int = 1
) -> Content:
    """`seat`'s share of all teams' cells from the start until now, against its chief rival's."""
    samples = [*battle.stats.balance, tuple(holding.cells for holding in battle.holdings)]
    own = colour_of(battle.seats[seat], palette)
    rivals = [other for other in range(len(battle.seats)) if other != seat]
    bars = []
    for column in range(width):
        sample = samples[round(column * (len(samples) - 1) / max(1, width - 1))]
        rival = colour_of(battle.seats[max(rivals, key=sample.__getitem__)], palette)
        behind = blend(rival, palette.ground, 0.35 if palette.in_colour else 0.8)
        style = f"{own} on {behind if any(sample) else palette.ground}"
        bars.append((sample[seat] / max(1, sum(sample)), style))
    return Content("\n").join(Content.assemble(*line) for line in bar_chart(bars, rows))


def bar_chart(bars: Sequence[tuple[float, str]], rows: int) -> list[list[tuple[str, str]]]:
    """Each bar is a height from 0 to 1, and a style. Returns styled characters, top row first."""
    return [
        [(BARS[max(0, min(round(8 * rows * tall) - 8 * row, 8))], style) for tall, style in bars]
        for row in reversed(range(rows))
    ]


def summary(battle: Battle, names: Sequence[Rival | str], seat: int, palette: Palette) -> Content:
    stats, measure = battle.stats, "Points" if has_tug_of_war(battle) else "Viruses"
    named, *columns = (18, 6, 6, 5, 9) if shape().is_narrow else (22, 7, 9, 8, 10)
    width = named + sum(columns)

    def row(who: Content, *figures: object) -> Content:
        cut = who.truncate(named, ellipsis=True, pad=True)
        return cut + "".join(map(str.rjust, map(str, figures), columns))

    lines = [row(Content(), "Cells", "Taken", "Lost", measure).stylize("bold")]
    for team, name, (cells, viruses) in zip(battle.seats, names, battle.holdings, strict=True):
        called = name if isinstance(name, str) else name.title
        who = Content.styled(f"{team} ({called})" if called else team, colour_of(team, palette))
        score = battle.points[team] if has_tug_of_war(battle) else viruses
        lines.append(row(who, cells, stats.captures[team], stats.losses[team], f"{score:,}"))
    if has_tug_of_war(battle):
        lines.append(tug_of_war(battle, seat, palette, width))
    caption = f"\n{battle.seats[seat]}'s share of the teams' cells over {battle.tick} ticks"
    chart = balance_chart(battle, seat, palette, width, rows=min(3, 8 - len(lines)))
    lines += [Content.styled(caption, MUTED), chart]
    return Content("\n").join(lines)


def has_tug_of_war(battle: Battle) -> bool:
    """Whether a lead in points can end this game."""
    return bool(battle.winning_lead) and (not battle.objective or battle.objective.kind == "lead")


def contenders(battle: Battle, seat: int) -> tuple[int, int]:
    """The two seats that the lead is between, `seat` first if it is one of them."""

    def rank(other: int) -> tuple[bool, int, bool, int]:
        points, cells = battle.points[battle.seats[other]], battle.holdings[other].cells
        return not battle.is_out(other), points, other == seat, cells

    best = sorted(range(len(battle.seats)), key=rank, reverse=True)[:2]
    left, right = sorted(best, key=lambda other: (other != seat, other))
    return left, right


def tug_of_war(battle: Battle, seat: int, palette: Palette, width: int) -> Content:
    """One line: `R ├───«●━━┼──────┤ B   Red +120 of 800`."""
    pair = contenders(battle, seat)
    left, right = (battle.seats[other] for other in pair)
    lead, goal = battle.points[left] - battle.points[right], battle.winning_lead or 1
    colours = colour_of(left, palette), colour_of(right, palette)
    leader, colour = (left, colours[0]) if lead > 0 else (right, colours[1])
    score = Content.styled(f"{leader} +{abs(lead)}", f"bold {colour}") if lead else Content("Even")
    score += Content.styled(f" of {goal}" if lead else f"; +{goal} wins", MUTED)
    room = len(f"{max(battle.seats, key=len)} +{goal} of {goal}") + 2
    if len(battle.seats) > len(pair):
        room += len(f" R -{goal}")
        behind = battle.points[leader] - battle.points[battle.seats[seat]]
        if seat not in pair and behind > 0:
            own = colour_of(battle.seats[seat], palette)
            score += Content.styled(f" {battle.seats[seat][0]} -{behind}", own)
    arm = max(2, (width - room - 8) // 2)
    puller, gained = points_gained(battle.holdings)
    pull = 0 if battle.outcome or puller not in pair else gained * (-1 if puller == pair[0] else 1)
    return Content.assemble(
        (f"{left[0]} ├", f"bold {colours[0]}"),
        _rope(arm, max(-1, min(-lead / goal, 1)), pull, colours, palette),
        (f"┤ {right[0]}", f"bold {colours[1]}"),
        "   ",
        score,
    )


def _rope(arm: int, knot: float, pull: int, colours: tuple[str, str], palette: Palette) -> Content:
    """`knot` is from -1 to 1. An arrow for each cell of the lead shows which way it is going."""
    at, marks = round(knot * arm), []
    for place in range(-arm, arm + 1):
        colour = colours[place > 0]
        if place == at:
            marks.append(("●", f"bold {colour if at else palette.text}"))
        elif 0 < (place - at) * (1 if pull > 0 else -1) <= min(abs(pull), 5):
            marks.append(("»" if pull > 0 else "«", f"bold {colours[pull > 0]}"))
        elif place == 0:
            marks.append(("┼", palette.muted))
        elif min(at, 0) < place < max(at, 0):
            marks.append(("━", f"bold {colour}"))
        else:
            marks.append(("─", blend(colour, palette.ground, 0.5)))
    runs = ((char * len(list(run)), style) for (char, style), run in groupby(marks))
    return Content.assemble(*runs)


class MissionBar(VerticalGroup):
    """Above a mission's map: the objective, how it stands, and the hint of the moment."""

    def __init__(self, mission: Mission, *, coaching: bool) -> None:
        super().__init__()
        self.mission = mission
        self._goal, self._stars = Readout(id="goal"), Readout(id="stars")
        self._hint = Static(id="coach", markup=False)
        self._hint.display = coaching and bool(mission.hints)

    def compose(self) -> ComposeResult:
        yield from (self._goal, self._stars, self._hint)

    def show_progress(self, battle: Battle, hint: Hint | None) -> None:
        self._goal.show(Content(" · ").join(_progress(self.mission, battle)))
        self._stars.show(_stars(self.mission, battle))
        self._hint.set_class(bool(hint and hint.after), "-reply")
        words = printable(with_keys(hint.text)) if hint else ""
        if words != self._hint.content:
            self._hint.update(words, layout=False)


def _stars(mission: Mission, battle: Battle) -> Content:
    """The stars won, or those that a win now would earn. In `survive`, the next star to aim at."""
    if battle.outcome:
        return Content.styled(stars_of(mission.stars(battle)), "$text-warning")
    stars = mission.stars_if_won(battle)
    if mission.objective.kind == "survive":
        stars = min(3, stars + 1)
    return Content.assemble((stars_of(stars), "$text-warning"), f" {mission.needed_for(stars)}")


def _progress(mission: Mission, battle: Battle) -> list[Content]:
    kind, marked, kept = mission.objective
    if kind == "capture":
        held = sum(cell.colour == PLAYER for cell in battle.cells if cell.id in marked)
        task, state = f"Capture {MARKS['capture']}", f"{held} of {len(marked)}"
    elif kind == "survive":
        task, state = "Survive", counted(battle.holdings[0].cells, "cell")
    elif kind == "lead":
        seat, lead = battle.standing.lead
        task = f"Lead by {battle.winning_lead}"
        state = (
            "level" if not lead else f"{lead} ahead" if seat == 0 else f"{battle.seats[seat]} leads"
        )
    else:
        rivals = sum(holding.cells for holding in battle.holdings[1:])
        flying = not rivals and not battle.outcome
        task, state = "Take all rivals", "a swarm to land" if flying else f"{rivals} to go"
    parts = [Content.assemble((f"{task}: ", "bold"), state)]
    if kept:
        parts.append(Content.styled(f"Keep {MARKS['keep']}", "bold"))
    if battle.tick_limit is not None:
        left = battle.tick_limit - battle.tick
        if kind == "survive" or left <= COUNTDOWN_TICKS:
            urgent = left <= URGENT_TICKS and kind != "survive"
            tone = "bold $text-error" if urgent else ""
            parts.append(Content.styled(f"{counted(left, 'tick')} left", tone))
    return parts
