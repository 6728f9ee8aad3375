"""A tournament's results as one web page."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import PureWindowsPath

from vwtui.games import TITLES
from vwtui.html_page import as_text, page
from vwtui.match.runner import Fault
from vwtui.text import counted, shown
from vwtui.tournament import report
from vwtui.tournament.standings import Results, Standing

MOST_FAULTS = 5
_MOST_WITH_FIGURES = 12
# The only parts of an error that are published unasked. The rest may be a bot's prints or secrets.
_PUBLIC_PARTS = (
    r"^[\w.]*(?:Error|Exception|Exit)\b",
    r'File "[^"/\\\n]+", line \d+',
    r"it (?:gave no reply|did not say \S+|did not compile) (?:within|in time for) [\d.]+ s",
    r"it (?:exited with status \d+|was killed by SIG\w+|held more than [\d,]+ MB)",
    r"it (?:could not be started|closed its standard output|has hung before|does not compile)",
    r"it (?:wrote a line that is no reply|sent a reply for a turn that was over)",
    r"it (?:is in Java, and needs a JDK|has over \d+ MB or [\d,]+ files)",
    r"it (?:had more than \d+ processes or [\d,]+ threads|wrote more than \d+ MB of files)",
    r"It was confined|it could be any of",
    r"its reply is (?:malformed|longer than [\d,]+ bytes)",
    r"there is no bot\.py|is not a bot|cannot be unpacked|defines no turn\(view\) function",
)

_STYLE = """
.wide { overflow-x: auto }
.wide td, .wide th { white-space: nowrap }
p, small { color: color-mix(in srgb, currentColor 72%, transparent) }
.scale { width: 30%; min-width: 8rem }
.scale div { position: relative; display: flex; justify-content: space-between; height: 1.45em }
.scale i, .scale b { position: absolute; top: 50%; translate: 0 -50%; border-radius: 1em }
.scale i { height: 4px; background: #3b82d680 }
.scale b { width: 10px; height: 10px; margin-left: -5px; background: #3b82d6 }
#rivals { font-size: .8rem }
#rivals td, #rivals thead th { min-width: 1.6rem; padding: .15rem .2rem; text-align: center }
#rivals td { border: 1px solid Canvas; color: #111 }
#rivals th { border: 0; font-weight: normal; vertical-align: bottom }
#rivals tbody th { position: sticky; left: 0; background: Canvas }
#rivals thead span { writing-mode: vertical-rl; rotate: 180deg; max-height: 9rem }
#rivals span { display: inline-block; overflow: hidden; text-overflow: ellipsis }
#rivals tbody span { max-width: 11rem; vertical-align: bottom }
#rivals tr:hover th { font-weight: bold }
details { margin: .3rem 0 }
summary { cursor: pointer }
details p { margin: .5rem 0 .2rem 1rem }
details pre { margin-left: 1rem; padding: .5rem; background: #8882 }
"""


def tournament_page(results: Results, prints: bool = False) -> bytes:
    """With `prints`, errors are whole, and hold whatever the bots wrote."""
    plan, standings = results.plan, results.standings()
    flags = [PureWindowsPath(word).name for word in plan.flags]  # a map without its folder
    told = report.without_folders if prints else _public_parts
    title = f"{TITLES[plan.setup.game]} tournament"
    parts = [
        f"<h1>{as_text(title)}</h1>",
        f"<p>{as_text(' '.join([report.games_played(results), *flags]))}</p>",
        _standings(results, standings),
        _heat_map(results, standings) if len(standings) > 1 else "",
        _errors(results, standings, told),
        _set_aside(results, told),
        _skipped(results),
    ]
    return page(title, "\n".join(parts), style=_STYLE)


def _standings(results: Results, standings: list[Standing]) -> str:
    duel, table = results.plan.is_duel, report.standings_table(results)
    top = 1 if duel else max(1, *(line.interval[1] for line in standings))
    scale = f"<span>0</span><span>{'100%' if duel else shown(top)}</span>"
    rows = [_row("th", list(table.headings), scale)]
    for row, line in zip(table.rows, standings, strict=True):
        figures = *line.interval, line.share if duel else line.median
        low, high, mark = (max(0, figure) / top for figure in figures)
        bar = f'<i style="left:{low:.1%};width:{high - low:.1%}"></i>'
        rows.append(_row("td", row, f'{bar}<b style="left:{mark:.1%}"></b>'))
    return (
        f"<h2>Standings</h2><p>{report.ranking_caption(results.plan)} A bar is that figure's 95% "
        "interval: where two overlap widely, the order may be luck.</p>"
        f'<div class="wide"><table id="standings">{"".join(rows)}</table></div>'
    )


def _row(tag: str, values: list[str | float], chart: str) -> str:
    cells = [
        f"<{tag}{' class=number' * (n != 1)}>{as_text(shown(value).strip())}</{tag}>"
        for n, value in enumerate(values)
    ]
    cells.insert(4, f'<{tag} class="scale"><div>{chart}</div></{tag}>')
    return f"<tr>{''.join(cells)}</tr>\n"


def _heat_map(results: Results, standings: list[Standing]) -> str:
    names = [line.bot for line in standings]
    labels = [f"<span>{rank}. {as_text(name)}</span>" for rank, name in enumerate(names, 1)]
    in_full = len(names) <= _MOST_WITH_FIGURES

    def cell(bot: str, rival: str) -> str:
        tally = results.head_to_head(bot, rival)
        if (share := tally.share) is None:
            return "<td></td>"
        figures = "-".join(map(str, tally))
        tip, text = (
            as_text(f"{bot} v {rival}: {figures}"),
            figures if in_full else round(share * 100),
        )
        return f'<td style="background:{_colour(share)}" title="{tip}">{text}</td>'

    rows = "".join(
        f"<tr><th>{label}</th>{''.join(cell(bot, rival) for rival in names)}</tr>\n"
        for bot, label in zip(names, labels, strict=True)
    )
    what = "games won-drawn-lost" if in_full else "share of the games, in per cent,"
    meaning = "" if results.plan.is_duel else " To win is to outscore that rival."
    return (
        f"<h2>Head to head</h2><p>Each row's {what} against each column: blue where it is ahead, "
        f'orange where it is behind.{meaning}</p><div class="wide"><table id="rivals"><thead><tr>'
        f"<th></th>{''.join(f'<th>{label}</th>' for label in labels)}</tr></thead>"
        f"<tbody>{rows}</tbody></table></div>"
    )


def _colour(share: float) -> str:
    """Blue and orange differ under every common kind of colour blindness."""
    hue, saturation = 212 if share > 0.5 else 28, 0 if share == 0.5 else 85
    return f"hsl({hue} {saturation}% {95 - 60 * abs(share - 0.5):.0f}%)"


def _public_parts(message: str) -> str:
    parts = re.findall("|".join(_PUBLIC_PARTS), report.without_folders(message), re.MULTILINE)
    return "\n".join(dict.fromkeys(parts)) or "an error whose text is not published"


def _errors(results: Results, standings: list[Standing], told: Callable[[str], str]) -> str:
    faults: dict[str, dict[str, list[tuple[int, Fault]]]] = defaultdict(lambda: defaultdict(list))
    for record in results.records:
        for fault in record.faults:
            faults[fault.bot][told(fault.message)].append((record.fixture.number, fault))
    parts = []
    for line in (line for line in standings if line.errors):
        kinds = list(faults[line.bot].items())
        body = [
            f"<p>In {counted(len({game for game, _ in cases}), 'game')}, first in game "
            f"{cases[0][0]:,} at tick {cases[0][1].tick:,} (--seed {cases[0][1].seed}):</p>"
            f"<pre>{as_text(message)}</pre>"
            for message, cases in kinds[:MOST_FAULTS]
        ]
        if len(kinds) > MOST_FAULTS:
            body.append(f"<p>And {counted(len(kinds) - MOST_FAULTS, 'other message')}.</p>")
        parts.append(_details(line.bot, f"{counted(line.errors, 'turn')} went wrong", body))
    return '<h2>Errors</h2><div id="errors">' + ("".join(parts) or "<p>None.</p>") + "</div>"


def _set_aside(results: Results, told: Callable[[str], str]) -> str:
    parts = [
        _details(bot, "played no games", [f"<pre>{as_text(told(problem))}</pre>"])
        for bot, problem in results.set_aside
    ]
    return f'<h2>Set aside</h2><div id="set-aside">{"".join(parts)}</div>' if parts else ""


def _skipped(results: Results) -> str:
    rows = "".join(f"<li><b>{as_text(e)}</b>: {as_text(why)}</li>" for e, why in results.skipped)
    return f'<h2>Skipped</h2><ul id="skipped">{rows}</ul>' if rows else ""


def _details(bot: str, remark: str, body: list[str]) -> str:
    summary = f"<summary><b>{as_text(bot)}</b>: {remark}</summary>"
    return f"<details open>{summary}{''.join(body)}</details>\n"
