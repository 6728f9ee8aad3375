"""Who handed in what, and which of a student's files plays."""

import os
import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reach import must_reach, reached
from tests.tournament.classes import GOOD, IDLE, hand_in
from tests.windows import NO_LINKS, WINDOWS, skip_on_windows
from vwtui.bots import files as bot_files
from vwtui.bots import java
from vwtui.bots.entrants import Rights, as_typed, bot_entrants
from vwtui.bots.files import File
from vwtui.bots.students import read_class
from vwtui.errors import UserError
from vwtui.games import rules_of
from vwtui.match.seats import Limits
from vwtui.tournament.intake import take_in

VIRUS = rules_of("virus")


def taken_in(*folders):
    """Each student's bot by name, the reasons for those set aside, and for the entries skipped."""
    intake = take_in(VIRUS, list(map(str, folders)))
    files = intake.unpack(Limits()).files
    bots = {student.name: files[student] for student in intake.entrants}
    typed = list(map(as_typed, intake.entrants))
    assert not typed or list(bot_entrants(VIRUS, {}, typed)) == intake.entrants
    return bots, dict(intake.set_aside), dict(intake.skipped)


def texts(bot):
    return {name: file.data.decode() for name, file in bot.files.items()}


@pytest.mark.parametrize(
    ("files", "name", "main"),
    [
        ({"ann.py": GOOD}, "ann", "ann.py"),
        ({"Ann B.PY": GOOD}, "Ann B", "Ann B.PY"),
        ({"ann.b/Bot.py": GOOD, "ann.b/old.py": GOOD, "ann.b/v1/bot.py": GOOD}, "ann.b", "Bot.py"),
        ({" ann.py": GOOD}, "ann", " ann.py"),
        ({"bot.py": "import zak\n" + GOOD}, "bot", "bot.py"),
        ({"ann/hw/src/bot.py": GOOD}, "ann", "hw/src/bot.py"),
        ({"ann/me.py": "from core import turn", "ann/core.py": IDLE}, "ann", "me.py"),
        ({"ann/me.py": IDLE, "ann/plot.py": "", "ann/test_me.py": GOOD}, "ann", "me.py"),
        ({"ann/me.py": IDLE, "ann/env/pyvenv.cfg": "", "ann/env/bot.py": IDLE}, "ann", "me.py"),
        ({"ann.zip": {"a\\me.py": GOOD, "__MACOSX/a/._me.py": "\0"}}, "ann", "a/me.py"),
        ({"ann.zip": {"../../bot.py": GOOD}}, "ann", "bot.py"),
        ({"Ann B_512_assignsubmission_file_/hw.zip": {"bot.py": GOOD}}, "Ann B", "bot.py"),
        ({"bann_LATE_1044_9982_b.py": GOOD}, "bann", "bann_LATE_1044_9982_b.py"),
        ({"CS_101_4242_attempt_2026-03-01-10-00-00_a.zip": {"a.py": ""}}, "101_4242", "a.py"),
        ({"Zoe\u0308/bot.py": GOOD}, "Zoë", "bot.py"),
        ({"<a b=c> it's && $x/bot.py": GOOD}, "<a b=c> it's && $x", "bot.py"),
        ({"a=cd b && c=student:d.py": GOOD}, "a=cd b && c=student d", "a=cd b && c=student:d.py"),
    ],
)
def test_a_submission_is_named_after_its_student(tmp_path, files, name, main):
    clutter = {".DS_Store": "", "._ann.py": "\0", "__pycache__/a.pyc": "", ".git/x.py": IDLE}
    folder = hand_in(tmp_path / "week 9", files | clutter | {"zak.py": IDLE})
    bots, set_aside, skipped = taken_in(folder)
    assert {who: bot.command for who, bot in bots.items()} == {name: main, "zak": "zak.py"}
    assert not set_aside and set(skipped) == {".DS_Store", "._ann.py", "__pycache__", ".git"}


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"ann": None}, "holds nothing"),
        ({"ann/bot.py.txt": GOOD}, "holds only bot.py.txt"),
        ({"ann.py.txt": GOOD}, "ann.py.txt is not a bot"),
        ({"ann.ipynb": "{}"}, "ann.ipynb is not a bot"),
        ({"ann_4101_text.html": "I was ill"}, "is not a bot"),
        ({"ann.zip": "cut short"}, "cannot be unpacked"),
        ({"ann.zip": {"bot.py": GOOD, "a/" * 1_200 + "x": ""}}, "more than 50 deep"),
        ({"ann.zip": {f"{n}/a/b/c/x.py": "" for n in range(1_100)}}, "or 5,000 files"),
        ({"ann/a.py": GOOD, "ann/b.py": IDLE}, "any of a.py, b.py"),
    ],
)
def test_a_submission_with_no_one_bot_is_set_aside(tmp_path, files, why):
    bots, set_aside, _ = taken_in(hand_in(tmp_path / "class", files | {"zak.py": IDLE}))
    assert list(bots) == ["zak"] and why in set_aside["ann"]


def test_a_lone_file_brings_nothing_whatever_it_names(tmp_path):
    ann = "import bo, util\nFRIENDS = ['cy', 'data/x', 'marks.csv', '.']\n" + IDLE
    files = {"ann.py": ann, "bo.py": IDLE, "cy/hw.zip": {"bot.py": GOOD}, "marks.csv": ""}
    bots, set_aside, skipped = taken_in(hand_in(tmp_path / "class", files | {"data/x": ""}))
    found = {name: list(bot.files) for name, bot in bots.items()}
    assert found == {"ann": ["ann.py"], "bo": ["bo.py"], "cy": ["bot.py"]}
    assert (list(set_aside), list(skipped)) == (["data"], ["marks.csv"])


@pytest.mark.parametrize(
    ("download", "own", "replaced"),
    [
        (
            {"cee_4101_881_bot.py": "A", "cee_4101_882_lib.py": "B", "cee_4101_text.html": "C"},
            {"bot.py": "A", "lib.py": "B", "text.html": "C"},
            [],
        ),
        (
            {"cee_4101_998_bot.py": "old", "cee_LATE_4101_1002_bot-1.py": "new"},
            {"bot.py": "new"},
            ["cee_4101_998_bot.py"],
        ),
        (
            {"cee_4101_881_bot-2.py": "A", "cee_4101_882_map-1.txt": "B"},
            {"bot.py": "A", "map-1.txt": "B", "map.txt": "B"},
            [],
        ),
        (
            {
                "cee_4101_881_bot.py": "old",
                "cee_4101_882_w.json": "old",
                "cee_4101_991_w-1.json": "new",
                "cee_4101_992_bot-1.py": "new",
            },
            {"bot.py": "new", "w.json": "new", "w-1.json": "new"},
            ["cee_4101_881_bot.py", "cee_4101_882_w.json"],
        ),
        (
            {"cee_4101_881_bot.py": "old", "cee_4101_990_final.zip": {"hw/bot.py": "new"}},
            {"hw/bot.py": "new"},
            ["cee_4101_881_bot.py"],
        ),
        (
            {"cee_4101_881_bot.py": "A", "cee_4101_882_di_attempt_2026-01-01-00-00-00_x": "B"},
            {"bot.py": "A", "di_attempt_2026-01-01-00-00-00_x": "B"},
            [],
        ),
        (
            {"cee_4101_881_bot.py": "old", "cee_4101_990_bot (1)-1.py": "new"},
            {"bot.py": "new"},
            ["cee_4101_881_bot.py"],
        ),
        (
            {"cee_4101_881_code.zip": {"bot.py": "A"}, "cee_4101_882_pictures.zip": "B"},
            {"bot.py": "A", "pictures.zip": "B"},
            [],
        ),
        (
            {"cee_4101_881_hw.zip": {"bot.py": "old"}, "cee_4101_990_final.zip": {"bot.py": "new"}},
            {"bot.py": "new"},
            ["cee_4101_881_hw.zip"],
        ),
        (
            {
                "cee_77_assignsubmission_file_/bot.py": "A",
                "cee_77_assignsubmission_onlinetext_/onlinetext.html": "B",
            },
            {"bot.py": "A", "onlinetext.html": "B"},
            [],
        ),
        (
            {"cee_77_assignsubmission_file_bot.py": "A", "cee_77_assignsubmission_file_x.py": "B"},
            {"bot.py": "A", "x.py": "B"},
            [],
        ),
        (
            {
                "Bots_cee_attempt_2026-03-01-10-00-00_bot.py": "old",
                "Bots_cee_attempt_2026-03-02-09-00-00_mine.py": "new",
            },
            {"mine.py": "new"},
            ["Bots_cee_attempt_2026-03-01-10-00-00_bot.py"],
        ),
    ],
)
def test_a_platforms_download_is_read_as_it_comes(tmp_path, download, own, replaced):
    bots, set_aside, skipped = taken_in(hand_in(tmp_path / "class", download))
    assert {name: texts(bot) for name, bot in bots.items()} == {"cee": own}
    assert (set_aside, list(skipped)) == ({}, replaced)


def test_names_never_clash_and_files_named_one_by_one_keep_theirs(tmp_path, monkeypatch):
    files = ["a/ann.py", "a/ann/bot.py", "a/easy.py", "b/ann.py", "easy/bot.py", "cy/bot.py"]
    files += ["b/li_101_500_bot.py", "b/li_102_501_bot.py"]
    monkeypatch.chdir(hand_in(tmp_path, dict.fromkeys(files, IDLE)))
    intake = take_in(VIRUS, ["a", "b", "easy", "cy", "cy/bot.py", "easy/bot.py"])
    names = " ".join(entrant.name for entrant in intake.entrants)
    assert names == "ann ann.py easy ann-2 li_101 li_102 easy-2 cy bot bot-2"


def test_a_folder_whose_only_bot_is_its_bot_py_is_one_students(tmp_path):
    files = {"bot.py": IDLE, "tactics.py": "", "data/x": "", "test_bot.py": GOOD}
    bots, *rest = taken_in(hand_in(tmp_path / "ann", files))
    assert ({name: texts(bot) for name, bot in bots.items()}, rest) == ({"ann": files}, [{}, {}])


def test_a_folder_with_no_bots_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no bots"):
        taken_in(hand_in(tmp_path / "class", {"notes.txt": ""}))


def test_only_what_would_be_copied_counts_towards_the_size_of_a_zip(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_files, "MAX_BYTES", 1_000)
    big = "x" * 2_000
    ann = {"bot.py": IDLE, ".venv/big": big, "env/pyvenv.cfg": "", "env/lib/big": big}
    folder = hand_in(tmp_path / "class", {"ann.zip": ann, "bo.zip": {"bot.py": IDLE, "big": big}})
    with zipfile.ZipFile(folder / "cy.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("bot.py", IDLE)
    bots, set_aside, _ = taken_in(folder)
    assert list(bots["ann"].files) == ["bot.py"]
    assert "it has over" in set_aside["bo"] and "not an ordinary zip" in set_aside["cy"]


def test_a_link_brings_nothing_from_outside_its_students_folder(tmp_path):
    skip_on_windows(NO_LINKS)
    folder = hand_in(tmp_path / "class", {"ann/bot.py": IDLE, "bo/bot.py": GOOD})
    links = {"theirs.py": "../bo/bot.py", "all": "..", "own.py": "bot.py", "odd": "x" * 300}
    for name, target in links.items():
        (folder / "ann" / name).symlink_to(target)
    (folder / "cy.py").symlink_to("x" * 300)
    bots, _, skipped = taken_in(folder)
    assert list(bots["ann"].files) == ["bot.py", "own.py"] and "broken link" in skipped["cy.py"]


# On Windows, "Ann" and "ann" would be one file.
NAMES = st.sampled_from(["ann", "bo", "cy", "bot", "data", "Di" if WINDOWS else "Ann"])
SOURCES = st.builds("import {}\nopen({!r})\n{}".format, NAMES, NAMES, st.just(IDLE))
SHAPES = [
    ["{name}.py"],
    ["{name}/bot.py", "{name}/notes.txt"],
    ["{name}.zip"],
    ["{name}/hw.zip"],
    ["{name}_{id}_901_bot.py", "{name}_{id}_902_ann.py", "{name}_{id}_text.html"],
    ["{name}_{id}_901_bot.py", "{name}_LATE_{id}_902_bot-1.py"],
    ["{name}_{id}_assignsubmission_file_/bot.py", "{name}_{id}_assignsubmission_onlinetext_/a"],
    ["{name}.txt", ".{name}"],
]
HANDINGS = st.tuples(NAMES, st.sampled_from(SHAPES), SOURCES)


def class_of(folder, handings):
    """Every file says whose it is. Returns each bot's files, by that number."""
    shutil.rmtree(folder, ignore_errors=True)
    for number, (name, shape, source) in enumerate(handings):
        text = f"{source}#{number}"
        paths = [path.format(name=name, id=100 + number) for path in shape]
        hand_in(folder, {p: {"bot.py": text} if p.endswith(".zip") else text for p in paths})
    hand_in(folder, {"zak.py": IDLE})
    students, skipped = read_class(folder)
    placed = [entry.name for student in students for entry in {path for _, path in student.parts}]
    assert sorted(placed + [s.entry for s in skipped]) == sorted(p.name for p in folder.iterdir())
    bots, set_aside, _ = taken_in(folder)
    assert len(bots) == len(students) and not set_aside
    del bots["zak"]
    owners = [{text[-1] for text in texts(bot).values()} for bot in bots.values()]
    assert all(len(each) == 1 for each in owners)
    return {int(*owner): bot for owner, bot in zip(owners, bots.values(), strict=True)}


@must_reach(several=0.3, namesakes=0.1)
@given(
    st.lists(HANDINGS, min_size=2, max_size=6, unique_by=lambda h: (h[0], h[1][0][:7])),
    SOURCES,
)
def test_each_entry_is_one_students_or_skipped_and_no_student_changes_anothers_files(
    tmp_path, handings, rewritten
):
    *others, (name, shape, _) = handings
    before = class_of(tmp_path / "class", others)
    assert len(before) == sum(".txt" not in each[0] for _, each, _ in others)
    reached("several", len(before) > 1)
    reached("namesakes", name in [each[0] for each in others])
    for source in handings[-1][2], rewritten:
        after = class_of(tmp_path / "class", [*others, (name, shape, source)])
        after.pop(len(others), None)
        assert after == before


def test_a_large_students_files_are_not_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("vwtui.tournament.intake.MOST_BYTES_HELD", 50_000)
    hand_in(tmp_path, {"ann.py": GOOD, "bob/main.py": GOOD, "bob/model.txt": "0" * 50_000})
    intake = take_in(VIRUS, [str(tmp_path)])
    assert [student.name for student in intake.unpack(Limits()).files] == ["ann"]
    assert [student.name for student in intake.entrants] == ["ann", "bob"]


def test_a_javac_that_only_asks_for_a_jdk_is_not_blamed_on_the_entry(tmp_path, monkeypatch):
    """macOS has such a `javac` and `java` from the start."""
    for name in "javac", "java":
        stub = tmp_path / (f"{name}.cmd" if WINDOWS else name)
        stub.write_text("@exit 1\n" if WINDOWS else "#!/bin/sh\nexit 1\n")
        stub.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    files, starter = {"Ann.java": File(b"class Ann {}")}, rules_of("zombies").java_starter
    with pytest.raises(UserError, match="needs a JDK: the javac on the PATH does not work"):
        java.compiled(starter, "Ann.java", ["Ann.java"], files, Rights(confined=False))
