"""Over a mission's map: the objective, how it stands, and the hint of the moment."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.hints import Hint
from vwtui.games.virus.mission import Mission
from vwtui.games.virus.objective import PLAYER
from vwtui.text import counted, printable
from vwtui.ui.virus.looks import MARKS, stars_of
from vwtui.ui.widgets.readout import Readout

COUNTDOWN_TICKS, URGENT_TICKS = 200, 10


class MissionBar(VerticalGroup):
    def __init__(self, mission: Mission, *, coaching: bool) -> None:
        super().__init__()
        self.mission = mission
        self._goal, self._stars = Readout(id="goal"), Readout(id="stars")
        self._hint = Readout(id="coach")
        self._hint.display = coaching and bool(mission.hints)

    def compose(self) -> ComposeResult:
        yield from (self._goal, self._stars, self._hint)

    def tell(self, battle: Battle, hint: Hint | None) -> None:
        mission = self.mission
        self._goal.show(Content(" · ").join(_progress(mission, battle)))
        stars = mission.stars(battle) if battle.outcome else mission.prospect(battle)
        terms = "" if battle.outcome or stars == 1 else f" {mission.terms(stars)}"
        self._stars.show(Content.assemble((stars_of(stars), "$text-warning"), terms))
        self._hint.set_class(bool(hint and hint.after), "-reply")
        self._hint.show(printable(hint.text) if hint else "")


def _progress(mission: Mission, battle: Battle) -> list[Content]:
    kind, marked, kept = mission.objective
    if kind == "capture":
        held = sum(cell.colour == PLAYER for cell in battle.cells if cell.id in marked)
        task, state = f"Capture {MARKS['capture']}", f"{held} of {len(marked)}"
    elif kind == "survive":
        task, state = "Survive", counted(battle.holdings[0].cells, "cell")
    else:
        task, state = "Take all rivals", f"{sum(h.cells for h in battle.holdings[1:])} to go"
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
