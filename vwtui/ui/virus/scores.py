"""Who is ahead: the status line's tallies and chart, and the summary at the end."""

from collections.abc import Sequence

from textual.content import Content

from vwtui.games.virus.rules.battle import Battle
from vwtui.text import printable
from vwtui.ui.themes import MUTED, Palette, blend
from vwtui.ui.virus import tug_of_war
from vwtui.ui.virus.looks import colour_of, short_count
from vwtui.ui.widgets.canvas import BARS

CHART_STEP, WIDEST_CHART = 6, 48


def standing(
    battle: Battle, names: Sequence[str], seat: int, palette: Palette, width: int
) -> Content:
    """The longest wording that leaves room for the chart. Each name starts with a team letter."""
    teams = list(zip(battle.seats, names, battle.holdings, battle.forces, strict=True))
    for form in ("{0} {1} cell{2}, {3} viruses  ", "{0} {1}● {3}  ", "{0[0]}{1}·{3} "):
        tallies = Content()
        for team, name, (cells, _), viruses in teams:
            text = form.format(name, cells, "s" * (cells != 1), short_count(viruses))
            tallies += Content.styled(text, f"bold {colour_of(team, palette)}")
        room = width - tallies.cell_length
        if room >= CHART_STEP:
            break
    # Against the right edge and in whole steps, so that it keeps still as the numbers change.
    chart = min(room - room % CHART_STEP, WIDEST_CHART)
    return tallies + " " * (room - chart) + balance_chart(battle, seat, palette, chart)


def balance_chart(
    battle: Battle, seat: int, palette: Palette, width: int, rows: int = 1
) -> Content:
    """`seat`'s share of all teams' viruses from the start until now, against its chief rival's."""
    samples = [*battle.stats.balance, battle.forces]
    own = colour_of(battle.seats[seat], palette)
    rivals = [other for other in range(len(battle.seats)) if other != seat]
    lines: list[list[tuple[str, str]]] = [[] for _ in range(rows)]
    for column in range(width):
        sample = samples[round(column * (len(samples) - 1) / max(1, width - 1))]
        eighths = round(8 * rows * (sample[seat] / sum(sample) if any(sample) else 0.5))
        rival = colour_of(battle.seats[max(rivals, key=sample.__getitem__)], palette)
        behind = blend(rival, palette.ground, 0.35 if palette.in_colour else 0.8)
        for row, line in enumerate(reversed(lines)):
            line.append((BARS[max(0, min(eighths - 8 * row, 8))], f"{own} on {behind}"))
    return Content("\n").join(Content.assemble(*line) for line in lines)


def summary(battle: Battle, names: Sequence[str], seat: int, palette: Palette) -> Content:
    stats = battle.stats
    lines = [Content.styled(f"{'':22}{'Cells':>7}{'Viruses':>10}{'Taken':>9}{'Lost':>8}", "bold")]
    teams = zip(battle.seats, names, battle.holdings, battle.forces, strict=True)
    for team, name, (cells, _), viruses in teams:
        who = Content.styled(f"{team} ({printable(name)})", colour_of(team, palette))
        figures = f"{cells:>7}{viruses:>10,}{stats.captures[team]:>9}"
        who = who.truncate(22, ellipsis=True, pad=True)
        lines.append(who + f"{figures}{stats.losses[team]:>8}")
    if tug_of_war.decides(battle):
        lines.append(tug_of_war.tug_of_war(battle, seat, palette, 56))
    caption = f"\n{battle.seats[seat]}'s share of the viruses over {battle.tick} ticks"
    chart = balance_chart(battle, seat, palette, 56, rows=min(3, 8 - len(lines)))
    lines += [Content.styled(caption, MUTED), chart]
    return Content("\n").join(lines)
