"""What is said of a mission: its briefing before it, and its result after."""

from textual.content import Content

from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.rules.battle import Battle
from vwtui.match.setup import Setup
from vwtui.text import printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import with_keys
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.play import PlayScreen
from vwtui.ui.themes import MUTED
from vwtui.ui.virus.looks import MARKS, stars_of
from vwtui.ui.virus.rivals import styled_rivals

GOLD = "$text-warning"


def goal_line(mission: Mission) -> Content:
    goal = mission.goal.replace("marked", MARKS["capture"])
    keep = f", and keep {MARKS['keep']}" if mission.objective.keep else ""
    return Content.styled(f"{goal}{keep}.", "bold")


def par_line(mission: Mission) -> Content:
    return Content("   ").join(
        Content.assemble(("★" * stars, GOLD), f" {mission.needed_for(stars)}")
        for stars in ((3, 2, 1) if mission.par else (3,))
    )


def briefing(mission: Mission, setup: Setup) -> Content:
    story = [Content(f"{printable(with_keys(mission.briefing))}\n")] if mission.briefing else []
    styled = {setup.entrants[seat].bot: rival for seat, rival in styled_rivals(setup).items()}
    rivals = sorted({str(rival.bot) for rival in setup.entrants[1:]} - {"idle", *styled})
    against = [Content.styled(f"Opponent: {', '.join(rivals)}.", MUTED)] if rivals else []
    for rival in styled.values():
        against += [Content(), *rival.introduction()]
    return Content("\n").join([*story, goal_line(mission), par_line(mission), *against])


async def show_briefing(app: VwtuiApp) -> None:
    """If the game on screen is a mission, show its briefing, and leave it paused."""
    screen = app.screen
    if not isinstance(screen, PlayScreen) or screen.live.setup.person is None:
        return
    setup = screen.live.setup
    if (mission := Mission.played_with(setup.settings)) and mission.briefing:
        screen.timekeeper.pause(True)
        heading = mission.name or "Mission"
        await app.push_screen_wait(Report(heading, briefing(mission, setup), start="Start"))


def result(mission: Mission, battle: Battle, reason: str) -> Content:
    stars = mission.stars(battle)
    if not stars:
        advice = "Retry from the start, or rewind and play on from any tick."
    elif stars < 3:
        needed = mission.needed_for(stars + 1)
        advice = f"Won at tick {battle.tick:,}. For another star, win {needed}."
    else:
        advice = f"Won at tick {battle.tick:,}: all three stars."
    shown = Content.styled(" ".join(stars_of(stars)), f"bold {GOLD}")
    return Content.assemble(shown, f"   {reason}.\n", (advice, MUTED))
