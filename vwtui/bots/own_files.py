"""Turns any outside bot into `BotFiles`: which files are its own, and which of them plays."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from vwtui.bots import java
from vwtui.bots.entrants import EXEC, SCRIPTS, STUDENT, Rights, is_student, split_command
from vwtui.bots.files import (
    CLUTTER_MARKS,
    MAX_DEPTH,
    BotFiles,
    File,
    Files,
    check_size,
    is_clutter_name,
    named_like,
    paths_in,
    read_files,
    with_imports,
)
from vwtui.bots.python.interpreter import likeliest_venv
from vwtui.bots.students import MAIN, Student, code_in_zip, student_of
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant
from vwtui.text import shell_command

# A line like this shows that a Python file is a bot, and not one of its helpers.
_PYTHON_BOT = re.compile(
    rb"def (do_)?turn\(|^from \S+ import .*\bturn\b|^turn *=|^class \w+\(.*(Bot|Player)\b",
    re.MULTILINE,
)
_IMPORT_LINE = re.compile(rb"^[ \t]*+(?:from|import) .*", re.MULTILINE)
_MOST_LISTED = 5


def own_files(rules: AnyRules, entrant: Entrant, rights: Rights) -> BotFiles:
    """Reads a bot's files: all that a student handed in, or the whole folder named with `cd`.

    Any other has the files that it names, with the modules that they import.
    """
    bot, home = str(entrant.bot), Path(entrant.folder or "").absolute()
    if is_student(entrant):
        return _students_bot(rules, student_of(Path(bot.removeprefix(STUDENT))), rights)
    files = read_files(paths_in(home)) if entrant.owns_folder else {}
    if bot.startswith(EXEC):
        words, named = _named_by_command(split_command(bot), home)
        libraries = dict(_libraries_in(home)) if entrant.owns_folder else {}
        return BotFiles(EXEC + shell_command(*words), files | named, libraries=libraries)
    file = Path(bot)
    main = file.relative_to(home).as_posix() if file.is_relative_to(home) else ""
    if main not in files:
        main, files = file.resolve().name, files | with_imports(file.resolve())
    venv = likeliest_venv(file)
    link = str(Path(main).with_name(".venv"))
    return BotFiles(main, files, libraries={link: venv} if venv else {})


def playing_from(copy: Path, bot: BotFiles, entrant: Entrant) -> Entrant:
    """Returns the entrant as it must be named to play `bot` from the folder `copy`."""
    if bot.command.startswith(EXEC):
        return replace(entrant, bot=bot.command, folder=str(copy), owns_folder=True)
    if is_student(entrant):
        return replace(entrant, bot=f"{STUDENT}{copy}")
    return replace(entrant, bot=str(copy / bot.command), folder=str(copy), owns_folder=True)


def _named_by_command(words: list[str], home: Path) -> tuple[list[str], dict[str, File]]:
    """Returns the command as it runs in a copy, and the files to copy. Distant data stays put."""
    files: dict[str, File] = {}
    for place, word in enumerate(words):
        path, is_program = home / word, place == 0
        if is_program and Path(word).name == word:
            continue
        is_installed = path.parent.name in ("bin", "Scripts") or path.name.lower() == "python.exe"
        if is_program and (os.path.islink(path) or is_installed):
            words[0] = str(path)  # an interpreter, which works only where it is installed
        elif not Path(word).is_absolute() and ".." not in Path(word).parts:
            module = word.partition(".")[0] if words[place - 1] == "-m" else ""
            for name in filter(None, [*word.split(os.pathsep), module, module and f"{module}.py"]):
                files |= _under(home, Path(name.removesuffix("*")))
        elif os.path.isfile(path) and (is_program or path.suffix.lower() in SCRIPTS):
            files |= with_imports(path.resolve())
            words[place] = "./" * is_program + path.resolve().name
        elif os.path.exists(path):
            words[place] = str(path)
    return words, files


def _under(home: Path, name: Path) -> dict[str, File]:
    """The files that a relative path names, by their paths from `home`."""
    path = home / name
    if name.is_absolute() or ".." in name.parts or not os.path.exists(path):
        return {}
    top = name if path.is_dir() else name.parent
    files = read_files(paths_in(path)) if path.is_dir() else with_imports(path)
    return {(top / each).as_posix(): file for each, file in files.items()}


def _libraries_in(home: Path) -> Iterator[tuple[str, Path]]:
    for name in ".venv", "venv", "node_modules":
        if os.path.isdir(home / name):
            yield name, (home / name).resolve()


def _students_bot(rules: AnyRules, student: Student, rights: Rights) -> BotFiles:
    """Raises `UserError` if there is not exactly one bot among the student's files."""
    paths: dict[str, Path] = {}
    for name, entry in student.parts:
        paths |= paths_in(entry) if os.path.isdir(entry) else {name: entry}
    zips = named_like(paths, ".zip")
    zips = (with_code := [name for name in zips if code_in_zip(paths[name])]) or zips
    archive = zips[0] if len(zips) == 1 and not _sources(rules, list(paths)) else None
    files = _unzipped(paths.pop(archive), archive) if archive else {}
    if not archive or len(student.parts) > 1:  # a folder with a zip is only that zip's wrapping
        files = read_files(paths) | files
    if not (sources := _sources(rules, list(files))):
        if [student.entry] == list(paths.values()) and not archive:
            raise UserError(f"{student.entry.name} is not a bot; hand in a .py file or a .zip")
        held = f"only {_listed(list(files))}" if files else "nothing"
        raise UserError(f"there is no {MAIN}: it holds {held}")
    main, others = _main(rules, sources, files)
    if rules.java_starter and java.is_java(main):
        code = [name for name in sources if java.is_java(name) and not _is_test(name)]
        bot = java.compiled(rules.java_starter, main, code, files, rights)
    else:
        folder, venv = main.rpartition("/")[0], _venv_for(student, paths.get(main, student.entry))
        bot = BotFiles(main, files, folder, {str(Path(folder, ".venv")): venv} if venv else {})
    others += (name for name in with_code if name != archive)
    return replace(bot, remark=f"plays {main}, and not {_listed(others)}" if others else "")


def _venv_for(student: Student, main: Path) -> Path | None:
    """The student's virtual environment. Never a classmate's, which the bot could then read."""
    if not (venv := likeliest_venv(main, heed_first_line=False)):
        return None
    place, everyone = venv.resolve().parent, student.entry.parent.resolve()
    is_own = any(place.is_relative_to(entry.resolve()) for _, entry in student.parts)
    return venv if is_own or everyone not in place.parents else None


def is_one_students(students: Sequence[Student]) -> bool:
    """Whether a folder that was read as a class has only one bot: a `bot.py` at its top."""
    others = [e for student in students for _, e in student.parts if e.name.lower() != MAIN]
    return len(others) < sum(len(s.parts) for s in students) and not any(map(_may_play, others))


def _may_play(entry: Path) -> bool:
    try:
        paths = paths_in(entry) if os.path.isdir(entry) else {entry.name: entry}
        code = {name: paths[name] for name in named_like(paths, ".py", ".java")}
        bots = [n for n, file in read_files(code).items() if _is_bot(n, file) and not _is_test(n)]
    except UserError:
        return True
    return bool(bots or named_like(paths, ".zip"))


def _unzipped(archive: Path, name: str) -> dict[str, File]:
    try:
        with zipfile.ZipFile(archive) as opened:
            members = _without_clutter(opened.infolist())
            check_size({path: member.file_size for path, member in members.items()})
            if any(each.compress_type > zipfile.ZIP_DEFLATED for each in members.values()):
                raise ValueError("it is not an ordinary zip")  # others could swell without limit
            return {
                path: File(opened.open(member).read(member.file_size + 1))
                for path, member in members.items()
            }
    except UserError:
        raise
    except Exception as error:  # zipfile has many ways to say damaged, encrypted or too new
        raise UserError(f"{name} cannot be unpacked: {error}") from None


def _without_clutter(members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """The zip's files by path. Backslashes separate folders, and `..` cannot lead out."""
    files = {
        tuple(part for part in re.split(r"[/\\:]", member.filename) if part.strip(".")): member
        for member in members
        if member.filename[-1:] not in "/\\"
    }
    marked = {parts[:-1] for parts in files if parts and parts[-1] in CLUTTER_MARKS}
    return {
        "/".join(parts): member
        for parts, member in files.items()
        if parts
        and not any(map(is_clutter_name, parts))
        and not any(parts[:depth] in marked for depth in range(1, min(len(parts), MAX_DEPTH)))
    }


def _sources(rules: AnyRules, names: list[str]) -> list[str]:
    """The source files among `names`, without the Java kit, of which we supply our own copy."""
    if not rules.java_starter:
        return named_like(names, ".py")
    kit = java.kit_of(rules.java_starter).name
    code = named_like(names, ".py", ".java")
    return [n for n in code if not (java.is_java(n) and PurePosixPath(n).parent.name == kit)]


def _main(rules: AnyRules, sources: list[str], files: Files) -> tuple[str, list[str]]:
    """Returns the file that plays, and the others that could have been meant."""
    used = {each for name in sources if not _is_test(name) for each in _used_by(name, files[name])}
    starters = rules.java_starter.glob("*/*.java") if rules.java_starter else ()
    untouched = {file.read_bytes() for file in starters}
    signs: list[Callable[[str], bool]] = [
        lambda name: not _is_test(name),
        lambda name: _is_bot(name, files[name]),
        lambda name: PurePosixPath(name).stem not in used,
        lambda name: files[name].data not in untouched,
    ]
    mains = [name for name in sources if PurePosixPath(name).name.lower() == MAIN]
    shallowest = min((name.count("/") for name in mains), default=0)
    choice = [name for name in mains if name.count("/") == shallowest] or sources
    for sign in signs:  # each narrows the choice, unless it would leave none
        choice = list(filter(sign, choice)) or choice
    if len(choice) > 1:
        advice = "keep one" if java.is_java(choice[0]) else f"name the one that plays {MAIN}"
        raise UserError(f"it could be any of {_listed(choice)}; {advice}")
    return choice[0], [n for n in sources if n not in choice and all(sign(n) for sign in signs)]


def _used_by(name: str, file: File) -> set[str]:
    """Returns the modules or classes that a source file names, other than itself."""
    if java.is_java(name):
        named = java.words_in(file)
    else:
        imports = b" ".join(_IMPORT_LINE.findall(file.data)).decode(errors="replace")
        named = set(re.findall(r"\w+", imports))
    return named - {PurePosixPath(name).stem}


def _is_bot(name: str, file: File) -> bool:
    return java.is_entry(file) if java.is_java(name) else bool(_PYTHON_BOT.search(file.data))


def _is_test(name: str) -> bool:
    return bool(re.fullmatch(r"test_.*|.*(_test|Test)|tests?|conftest", PurePosixPath(name).stem))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
