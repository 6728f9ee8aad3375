"""The rope of the tug of war: its knot is pulled toward the team that leads in points."""

from itertools import groupby

from textual.content import Content

from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.standing import points_gained
from vwtui.ui.themes import MUTED, Palette, blend
from vwtui.ui.virus.looks import colour_of


def decides(battle: Battle) -> bool:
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
