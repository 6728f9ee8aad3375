from pathlib import Path

import pytest

from tests.tournament.classes import GOOD, IDLE, hand_in
from vwtui.bots.entrants import as_typed, bot_entrants
from vwtui.errors import UserError
from vwtui.games import rules_of
from vwtui.tournament.submissions.folders import open_folders

VIRUS = rules_of("virus")


def found(*bots):
    """Each entrant's name with its file's, and the reasons for those set aside."""
    intake = open_folders(VIRUS, list(map(str, bots)))
    entrants = bot_entrants(VIRUS, {}, intake.bots)
    assert bot_entrants(VIRUS, {}, list(map(as_typed, entrants))) == entrants
    return {e.name: Path(e.bot).name for e in entrants}, dict(intake.set_aside)


@pytest.mark.parametrize(
    ("files", "name", "main"),
    [
        ({"ann.py": GOOD}, "ann", "ann.py"),
        ({"Ann B.PY": GOOD}, "Ann B", "Ann B.PY"),
        ({"ann.b/Bot.py": GOOD, "ann.b/old.py": GOOD, "ann.b/v1/bot.py": GOOD}, "ann.b", "Bot.py"),
        ({" ann.py": GOOD}, "ann", " ann.py"),
        ({"ann/hw/src/bot.py": GOOD}, "ann", "bot.py"),
        ({"ann/me.py": "from core import turn", "ann/core.py": IDLE}, "ann", "me.py"),
        ({"ann/me.py": IDLE, "ann/plot.py": "", "ann/test_me.py": GOOD}, "ann", "me.py"),
        ({"ann/me.py": IDLE, "ann/env/pyvenv.cfg": "", "ann/env/bot.py": IDLE}, "ann", "me.py"),
        ({"ann.zip": {"a\\me.py": GOOD, "__MACOSX/a/._me.py": "\0"}}, "ann", "me.py"),
        ({"Ann B_512_assignsubmission_file_/hw.zip": {"bot.py": GOOD}}, "Ann B", "bot.py"),
        ({"bann_LATE_1044_9982_b.py": GOOD}, "bann", "bann_LATE_1044_9982_b.py"),
        ({"Zoe\u0308/bot.py": GOOD}, "Zoë", "bot.py"),
        ({"<a b=c> it's && $x/bot.py": GOOD}, "<a b=c> it's && $x", "bot.py"),
    ],
)
def test_a_submission_is_named_after_its_student(tmp_path, files, name, main):
    clutter = {".DS_Store": "", "._ann.py": "\0", "__pycache__/a.pyc": "", ".git/x.py": IDLE}
    folder = hand_in(tmp_path / "week 9", files | clutter | {"zak.py": IDLE})
    assert found(folder) == ({name: main, "zak": "zak.py"}, {})


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"ann": None}, "holds nothing"),
        ({"ann/bot.py.txt": GOOD}, "holds only bot.py.txt"),
        ({"ann.py.txt": GOOD}, "ann.py.txt is not a bot"),
        ({"ann.ipynb": "{}"}, "ann.ipynb is not a bot"),
        ({"ann.zip": "cut short"}, "cannot be unpacked"),
        ({"ann/a.py": GOOD, "ann/b.py": IDLE}, "any of a.py, b.py"),
    ],
)
def test_a_submission_with_no_one_bot_is_set_aside(tmp_path, files, why):
    bots, set_aside = found(hand_in(tmp_path / "class", files | {"zak.py": IDLE}))
    assert list(bots) == ["zak"] and why in set_aside["ann"]


def test_what_the_bots_share_is_no_entry_and_other_files_are_named(tmp_path):
    files = {"ann.py": "import util\nopen('data/x')\n" + IDLE, "util.py": "", "data/x": ""}
    intake = open_folders(VIRUS, [str(hand_in(tmp_path / "class", files | {"marks.csv": ""}))])
    assert (len(intake.bots), intake.set_aside) == (1, [])
    assert [path.name for path in intake.skipped] == ["marks.csv"]


def test_names_never_clash_and_files_named_one_by_one_keep_theirs(tmp_path, monkeypatch):
    files = ["a/ann.py", "a/ann/bot.py", "a/easy.py", "b/ann.py", "easy/bot.py", "cy/bot.py"]
    monkeypatch.chdir(hand_in(tmp_path, dict.fromkeys(files, IDLE)))
    names = list(found("a", "b", "easy", "cy", "cy/bot.py", "easy/bot.py")[0])
    assert names == ["ann", "ann.py", "easy", "ann-2", "easy-2", "cy", "bot", "bot-2"]


def test_an_archive_is_unpacked_within_its_own_folder(tmp_path):
    folder = hand_in(tmp_path / "class", {"ann.zip": {"../../bot.py": GOOD}})
    [entrant] = bot_entrants(VIRUS, {}, open_folders(VIRUS, [str(folder)]).bots)
    assert Path(entrant.folder).name.startswith("ann-")


def test_a_folder_with_no_bots_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no bots"):
        found(hand_in(tmp_path / "class", {"notes.txt": ""}))


def test_a_quoted_dot_does_not_make_other_students_files_a_bots_data(tmp_path):
    files = {"ann.py": IDLE + "'1.2'.split('.')", "bo.zip": {"bot.py": GOOD}, "cy.py": "typo"}
    assert list(found(hand_in(tmp_path / "class", files))[0]) == ["ann", "bo", "cy"]


def test_a_file_that_cannot_be_looked_at_is_passed_over_or_named(tmp_path):
    folder = hand_in(tmp_path / "class", {"ann/bot.py": IDLE, "bo.py": IDLE})
    (folder / "ann" / "data").symlink_to("x" * 300)  # unlike a permission, this stops root too
    assert list(found(folder)[0]) == ["ann", "bo"]
    (folder / "ann" / "data").rename(folder / "cy.py")
    with pytest.raises(UserError, match=r"cannot read .*cy\.py"):
        found(folder)
