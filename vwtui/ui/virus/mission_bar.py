"""Over a mission's map: the objective, how it stands, and the hint of the moment."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from vwtui.games.virus.analysis.hints import Hint
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.text import counted, printable
from vwtui.ui.keys import with_keys
from vwtui.ui.virus.looks import MARKS, stars_of
from vwtui.ui.widgets.readout import Readout

COUNTDOWN_TICKS, URGENT_TICKS = 200, 10


class MissionBar(VerticalGroup):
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
        else:
            parts.append(Content(f"by tick {battle.tick_limit:,}"))
    return parts
