import codecs
import json
import re
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.editing.drafts import TABLES, duel
from tests.junk import spoilt
from tests.reach import must_reach, reached
from tests.windows import skip_on_windows
from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import map_files, read_missions
from vwtui.games.virus.editing import cells, folders
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.work import ChangedMeanwhile, Work, unsaved_work, work_on
from vwtui.games.virus.maps.mapfile import read_map
from vwtui.writing import FileInTheWay


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "raid.toml").write_text(TABLES)
    return path


def rename(work, name, run=None):
    work.edit(lambda draft: draft.with_key("name", name), run)


def test_undo_and_redo_take_a_typed_word_at_once(path):
    work = Work.open(path)
    for typed in ("S", "So", "Sortie"):
        rename(work, typed, run="name")
    work.edit(lambda draft: cells.delete(draft, 2))
    assert work.undo() and (work.title, len(work.draft.cells)) == ("Sortie", 3)
    assert work.undo() and not work.is_unsaved and not work.undo()
    assert work.redo() and work.title == "Sortie"
    rename(work, "Other")
    assert not work.redo()


def test_undo_after_a_save_brings_the_comments_back(path):
    work = Work.open(path)
    work.edit(lambda draft: cells.delete(draft, 0))
    work.save(path)
    assert "on the axis" not in path.read_text()
    work.undo()
    work.save(path)
    assert path.read_text() == TABLES


@pytest.mark.parametrize(("mark", "line_end"), [(codecs.BOM_UTF8, "\r\n"), (b"", "\n")])
def test_a_file_keeps_its_mark_and_line_ends(path, mark, line_end):
    text = f"# Zoë's\n{TABLES}".replace("\n", line_end)
    path.write_bytes(mark + text.encode())
    work = Work.open(path)
    rename(work, "火")
    work.save(path)
    assert path.read_bytes() == mark + text.replace("'Raid'", '"火"').encode()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_file_in_another_encoding_is_neither_opened_nor_written_over(path, encoding):
    path.write_bytes(before := f"# Zoë's\n{TABLES}".encode(encoding))
    for attempt in (Work.open, partial(Work(duel()).save, overwrite=True)):
        with pytest.raises(UserError, match=r"raid.toml: .* save it as UTF-8"):
            attempt(path)
    assert path.read_bytes() == before


def test_refused_text_leaves_none_of_its_first_letters(path):
    work = Work.open(path)
    work.type_in(lambda draft: cells.change(draft, 0, size=2), "size")
    with pytest.raises(UserError):
        work.type_in(lambda draft: cells.change(draft, 0, size=25), "size")
    assert not work.is_unsaved and not work.undo()


def test_a_file_that_changed_meanwhile_or_is_anothers_is_not_replaced_unasked(path):
    work = Work.open(path)
    rename(work, "Mine")
    path.write_text(f"{TABLES}# theirs\n")
    with pytest.raises(ChangedMeanwhile):
        work.save(path)
    with pytest.raises(FileInTheWay):
        Work(duel()).save(path)
    assert "theirs" in path.read_text() and work.is_unsaved
    work.save(path, overwrite=True)
    assert read_map(path).name == "Mine"


def test_a_new_file_that_appears_meanwhile_counts_as_changed(tmp_path):
    work = work_on(path := tmp_path / "new.toml")
    path.write_text(TABLES)
    with pytest.raises(ChangedMeanwhile):
        work.save(path)


def test_an_unfinished_map_opens_again_but_a_bad_value_is_named(path):
    Work(duel().with_key("objective", "survive")).save(path, overwrite=True)
    assert Work.open(path).draft.objective == "survive"
    path.write_text(TABLES.replace('"Blue"', '"Bleu"'))
    with pytest.raises(UserError, match=r"raid.toml: cell 1: unknown colour 'Bleu'"):
        Work.open(path)


def test_kept_work_comes_back_with_its_file_and_goes_once_saved(path):
    work = Work.open(path)
    work.edit(lambda draft: cells.add(cells.delete(draft, 1), 5j)[0])
    work.keep()
    [found], damaged = unsaved_work()
    assert (found.draft, found.is_unsaved, damaged) == (work.draft, True, [])
    found.save(found.path)
    assert "# on the axis" in path.read_text()
    assert unsaved_work() == ([], [])


def test_a_damaged_copy_hides_no_other(path, config_folder):
    rename(work := Work.open(path), "Kept")
    work.keep()
    (damaged := config_folder / "unsaved/cut.json").write_text('{"editor": [1')
    assert unsaved_work()[0][0].title == "Kept"
    assert unsaved_work()[1] == [damaged]


@pytest.mark.parametrize("ids", [[], [[0]], [[0] * 3], [[float("inf"), 1, 2]]])
def test_a_copy_without_an_id_for_each_cell_is_damaged(ids):
    work = Work(Draft.of({"cells": [{"x": x, "y": 0} for x in (0, 2, 4)]}))
    rename(work, "Kept")
    work.keep()
    state = json.loads(work.kept.read_text())
    work.kept.write_text(json.dumps(state | {"ids": ids}))
    assert unsaved_work() == ([], [work.kept])
    work.kept.write_text(json.dumps(state | {"ids": state["ids"][:2]}))  # as 0.2.0 wrote it
    assert unsaved_work()[0][0].draft == work.draft


@must_reach(saved=0.12)
@given(data=st.data())
def test_a_spoilt_copy_is_called_damaged_or_can_be_saved(path, config_folder, data):
    rename(work := Work.open(path), "Kept")
    work.keep()
    (kept,) = (config_folder / "unsaved").iterdir()
    state = json.loads(kept.read_text()) | {"editor": [1, 0.0]}
    kept.unlink()  # hypothesis may end an example inside `draw`
    kept.write_text(json.dumps(data.draw(spoilt(state))))
    found, damaged = unsaved_work()
    kept.unlink()
    assert len(found) + len(damaged) == 1
    for recovered in found:
        with suppress(UserError):
            recovered.save(path.with_name("again.toml"), overwrite=True)
            reached("saved")


def test_another_editors_work_is_offered_only_once_it_has_died(path):
    code = (
        "import sys, pathlib; from vwtui.games.virus.editing.work import Work;"
        "work = Work.open(pathlib.Path(sys.argv[1])); work.edit(lambda d: d.with_key('ticks', 9));"
        "work.keep(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as other:
        other.stdout.readline()
        while_alive = unsaved_work()
        other.kill()
    assert while_alive == ([], [])
    assert unsaved_work()[0][0].draft.keys["ticks"] == 9


def test_a_campaign_is_played_in_the_order_given(path):
    folder, built_in = folders.new_campaign("My war"), folders.built_in_missions()["Airborne"][0]
    for source in (path, built_in, path):
        folders.add_mission(folder, source)
    assert [*read_missions(folder).missions] == ["raid.toml", built_in.name, "raid-2.toml"]
    folders.put_in_order(folder, map_files(folder)[0][::-1])
    assert [*read_missions(folder).missions] == ["raid-2.toml", built_in.name, "raid.toml"]
    folders.delete_campaign(folder)
    assert folders.own_campaigns() == []
    assert [kept.read_text() for kept in folders.own_maps()] == [TABLES]


def test_an_order_written_by_hand_may_be_loose(tmp_path):
    for name in ("a", "b", "c"):
        (tmp_path / f"{name}.toml").write_text(TABLES)
    (tmp_path / "order.txt").write_text("\ufeff C \r\n\r\nB.toml\r\nd.toml\r\nc", encoding="utf-8")
    missions = read_missions(tmp_path)
    assert [*missions.missions] == ["c.toml", "b.toml", "a.toml"]
    assert "order.txt names 'd.toml'" in missions.warning


@pytest.mark.parametrize("name", ["", "..", ".war", "a/b", "airborne", "x" * 61, "con", "Nul.x"])
def test_a_campaigns_name_must_suit_a_folder_and_be_new(name):
    with pytest.raises(UserError):
        folders.new_campaign(name)
    assert folders.own_campaigns() == []


def test_every_name_gets_a_file_of_its_own_that_is_listed_and_legal_everywhere(config_folder):
    names = ["Raid", "Raid+", "raid", "RAID!", "raid-2", "?", "!!", ".secret", "../Tug of War"]
    names += ["CON", "com1", "a:b", "Straße", "STRASSE", "火" * 40, "火" * 39 + "山", "🙂", "🙃"]
    for name in names:
        Work(duel()).save(folders.path_for(name), name=name)
    maps = folders.own_maps()
    assert sorted(folders.titled(maps).values()) == sorted(names)
    assert len({file.name.casefold() for file in maps}) == len(names)
    for file in maps:
        assert file.parent == config_folder / "maps" and len(file.name.encode()) < 255
        assert not PureWindowsPath(file.name).is_reserved()
        assert not {*file.name} & {*'<>:"/\\|?*'}
        assert folders.path_for(read_map(file).name) == file


@pytest.mark.parametrize("name", [".secret.toml", "aux.toml", "a?.toml", "RAID.toml"])
def test_a_new_file_is_refused_if_it_would_be_hidden_or_illegal_somewhere(path, name):
    skip_on_windows("there it is the same file as raid.toml", when=name == "RAID.toml")
    for attempt in (work_on, Work(duel()).save):
        with pytest.raises(UserError, match=re.escape(name)):
            attempt(path.with_name(name))
    assert [*path.parent.glob("*.toml")] == [path]


def test_a_mistyped_folder_is_not_taken_for_a_new_map(tmp_path):
    with pytest.raises(UserError, match="no such file or folder"):
        work_on(tmp_path / "my-misions")


def test_order_txt_finds_a_file_whose_accent_is_stored_apart(tmp_path):
    for name in "a", "cafe\u0301":
        (tmp_path / f"{name}.toml").touch()
    (tmp_path / "order.txt").write_text("caf\u00e9\na\n", encoding="utf-8")
    files, warning = map_files(tmp_path)
    assert (files[-1].name, warning) == ("a.toml", None)
