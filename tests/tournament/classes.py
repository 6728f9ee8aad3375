"""Folders of submissions, and quick bots to fill them with."""

import textwrap
import zipfile

from tests.match.children import PATIENT_FLAGS
from tests.windows import NO_SUCH_NAME, skip_on_windows
from vwtui.bots.confinement import PROCESSES

GOOD = """\
def turn(view):
    for cell in view.mine:
        weak = [target for target in view.targets(cell) if cell.viruses > target.strength]
        if weak:
            yield {"cell": cell.id, "attack": weak[0].id}
        elif cell.mood == "Happy":
            yield {"cell": cell.id, "mood": "Busy"}
"""
IDLE = "def turn(view):\n    return []\n"
STANDARD = ("--rules", "standard")
QUICK = (*STANDARD, "--cells", 6, "--ticks", 12, "--jobs", 1, *PATIENT_FLAGS)


def hand_in(folder, files):
    """A dict as a file's contents makes a zip archive, and None an empty folder."""
    for name, contents in files.items():
        skip_on_windows(NO_SUCH_NAME, when=not set(name).isdisjoint('<>:"|?*'))
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if contents is None:
            path.mkdir()
        elif isinstance(contents, dict):
            with zipfile.ZipFile(path, "w") as archive:
                for member, text in contents.items():
                    archive.writestr(member, text)
        elif isinstance(contents, bytes):
            path.write_bytes(contents)
        else:
            path.write_text(textwrap.dedent(contents), encoding="utf-8", newline="")
    return folder


def signing(source=IDLE):
    """A bot that adds a line to its log each time that it is started."""
    return f"print('started')\n{source}"


# Each goes on until it is at about three times the default limit, and then stops by itself.
GREEDY = {
    "leaker": "hoard = [b'x' * 50_000_000 for _ in range(60)]",
    "forker": "[os.fork() or (time.sleep(30), os._exit(0)) for _ in range(3 * PROCESSES)]",
    "writer": "[open(str(n), 'wb').write(b'x' * 10**7) for n in range(30)]",
}
SNOOP = """
import socket
def turn(view):
    for path in {paths!r}:
        for attempt in lambda: print(open(path).read()), lambda: open(path, "w").write("spoilt"):
            try: attempt()
            except OSError: pass
    socket.create_connection(("127.0.0.1", {port}))
"""


def honest_class(folder, count):
    """Starters in every shape, the first from Canvas. Each waits a different time to begin."""
    for number in range(count):
        name = f"student{number:02}"
        plan = f"from vwtui.games.virus import starter\nTICK = {number}\n"
        plan += "def plan(view): return starter.turn(view) if view.tick >= TICK else []\n"
        bot = "import tactics\ndef turn(view): return tactics.plan(view)\n"
        prefix = f"{name}_{4100 + number}"
        shapes = [
            {f"{prefix}_901_bot.py": bot, f"{prefix}_902_tactics.py": plan},
            {f"{name}.py": f"{plan}turn = plan\n"},
            {f"{name}/bot.py": bot, f"{name}/tactics.py": plan},
            {f"{name}.zip": {"hw/bot.py": bot, "hw/tactics.py": plan}},
        ]
        hand_in(folder, shapes[number % len(shapes)])
    return folder


def add_troublemakers(folder, markers, port):
    start = f"import os, time\nPROCESSES = {PROCESSES}\ndef turn(view):\n    if view.tick == 2: "
    files = {f"{name}.py": f"{start}{deed}; time.sleep(30)" for name, deed in GREEDY.items()}
    snoop = SNOOP.format(paths=list(map(str, markers)), port=port)
    return hand_in(folder, files | {"snoop.py": snoop})


def honest_games(document):
    games = (game for game in document["results"] if not {*GREEDY, "snoop"} & {*game["seats"]})
    return [{key: game[key] for key in game if key != "number"} for game in games]
