"""Compiles a Java entry against its game's kit, and gives the command that plays it."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from vwtui.bots.entrants import EXEC
from vwtui.bots.python.bot_file import MAX_BOT_BYTES
from vwtui.errors import UserError
from vwtui.files import naming, read_text
from vwtui.shell_quoting import shell_command
from vwtui.tournament.submissions.copies import Copies, Files
from vwtui.tournament.submissions.sources import java_code

_QUICK_AND_SMALL = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
JVM_FLAGS = (*_QUICK_AND_SMALL, "-Xms8m", "-Xmx64m")
"""By default each JVM sizes itself as if it had the machine alone."""
_CLASSES = "classes"
_COMPILE_SECONDS = 120
_LONGEST_COMPLAINT = 2_000


def kit_of(starter: Path) -> Path:
    """The package of a game's Java starter that every entry is compiled against."""
    return next(starter.glob("*/Main.java")).parent


def java_command(
    name: str,
    kit: Path,
    sources: Sequence[Path],
    data: Files,
    jars: Sequence[Path],
    copies: Copies,
) -> str:
    """The first of `sources` is the entry's class. The command runs in the copy's folder."""
    if not (shutil.which("javac") and shutil.which("java")):
        raise UserError("it is in Java, and needs a JDK: there is no javac or java on the PATH")
    code: dict[str, Path | bytes] = {f"{kit.name}/{f.name}": f for f in sorted(kit.glob("*.java"))}
    for source in reversed(sources):
        with naming(source.name):  # javac knows no byte-order mark, and insists on the file's name
            code[f"entry/{_class_of(source)}.java"] = read_text(source, MAX_BOT_BYTES).encode()
    path = [f"../{copies.add(jar.stem, {jar.name: jar}).name}/{jar.name}" for jar in jars]
    copy = copies.add(name, {**data, **code})
    class_path = os.pathsep.join([_CLASSES, *path])
    if not (copy / _CLASSES).is_dir():
        _compile(copy, list(code), class_path)
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", java_code(sources[0]))
    entry = (f"{package[1]}." if package else "") + _class_of(sources[0])
    command = shell_command("java", *JVM_FLAGS, "-cp", class_path, f"{kit.name}.Main", entry)
    return f"{EXEC}cd {shell_command(copy)} && {command}"


def _class_of(source: Path) -> str:
    """Its first top-level class that is public, or else its first."""
    code, depth = java_code(source), 0
    found: list[tuple[bool, bool, int, str]] = []
    for word in re.finditer(r"[{}]|(public\b[\w\s]*?)?\b(?:class|enum|interface)\s+([\w$]+)", code):
        depth += (word[0] == "{") - (word[0] == "}")
        if word[2] and not depth:
            found.append((not word[1], word[2] != source.stem, len(found), word[2]))
    return min(found)[-1] if found else source.stem


def _compile(copy: Path, sources: list[str], class_path: str) -> None:
    with TemporaryDirectory(prefix=".", dir=copy) as scratch:
        out = Path(scratch, _CLASSES)
        out.mkdir()
        flags = [f"-J{flag}" for flag in _QUICK_AND_SMALL]
        flags += ["-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", class_path, "-d", str(out)]
        try:
            done = subprocess.run(
                ["javac", *flags, *sources], cwd=copy, capture_output=True, timeout=_COMPILE_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise UserError(f"it did not compile within {_COMPILE_SECONDS} s") from None
        if done.returncode:
            complaint = done.stderr.decode(errors="replace")[:_LONGEST_COMPLAINT].rstrip()
            raise UserError(f"it does not compile: {complaint}")
        if not (copy / _CLASSES).is_dir():  # another run may have been quicker
            out.rename(copy / _CLASSES)
