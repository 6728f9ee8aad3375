"""Who is ahead: the status line's tallies and chart, and the summary at the end."""

from collections.abc import Sequence

from textual.content import Content

from vwtui.games.virus.battle import Battle
from vwtui.text import printable
from vwtui.ui.themes import Palette, blend
from vwtui.ui.virus.looks import colour_of, short_count
from vwtui.ui.widgets.canvas import BARS

CHART_STEP, WIDEST_CHART = 6, 48


def standing(
    battle: Battle, names: Sequence[str], seat: int, palette: Palette, width: int
) -> Content:
    """The fullest wording that leaves room for the chart. Each name begins with its letter."""
    forms = ("{team} {cells} cell{s}, {viruses} viruses  ", "{team} {cells}● {viruses}  ")
    for form in (*forms, "{team[0]}{cells}·{viruses} "):
        tallies = Content.assemble(
            *(
                (
                    form.format(
                        team=name,
                        cells=held.cells,
                        s="s" * (held.cells != 1),
                        viruses=short_count(held.viruses),
                    ),
                    f"bold {colour_of(team, palette)}",
                )
                for team, name, held in zip(battle.seats, names, battle.holdings, strict=True)
            )
        )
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
    samples = [*battle.chronicle.balance, tuple(held.viruses for held in battle.holdings)]
    own = colour_of(battle.seats[seat], palette)
    rivals = [other for other in range(len(battle.seats)) if other != seat]
    lines: list[list[tuple[str, str]]] = [[] for _ in range(rows)]
    for column in range(width):
        sample = samples[round(column * (len(samples) - 1) / max(1, width - 1))]
        eighths = round(8 * rows * (sample[seat] / sum(sample) if any(sample) else 0.5))
        rival = colour_of(battle.seats[max(rivals, key=sample.__getitem__)], palette)
        behind = blend(rival, palette.ground, 0.35)
        for row, line in enumerate(reversed(lines)):
            line.append((BARS[max(0, min(eighths - 8 * row, 8))], f"{own} on {behind}"))
    return Content("\n").join(Content.assemble(*line) for line in lines)


def summary(battle: Battle, names: Sequence[str], seat: int, palette: Palette) -> Content:
    story = battle.chronicle
    lines = [Content.styled(f"{'':22}{'Cells':>7}{'Viruses':>10}{'Taken':>9}{'Lost':>8}", "bold")]
    for team, name, held in zip(battle.seats, names, battle.holdings, strict=True):
        who = Content.styled(f"{team} ({printable(name)})", colour_of(team, palette))
        figures = f"{held.cells:>7}{held.viruses:>10,}{story.captures[team]:>9}"
        lines.append(
            who.truncate(22, ellipsis=True, pad=True) + f"{figures}{story.losses[team]:>8}"
        )
    caption = f"\n{battle.seats[seat]}'s share of the viruses over {battle.tick} ticks"
    lines += [Content.styled(caption, "$text-muted"), balance_chart(battle, seat, palette, 56, 3)]
    return Content("\n").join(lines)
