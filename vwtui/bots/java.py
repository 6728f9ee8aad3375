"""Compiles a Java entry against its game's kit, and gives the command that plays it."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from vwtui.bots.entrants import EXEC, Rights
from vwtui.bots.files import BotFiles, File, Files, named_like, paths_in, read_files
from vwtui.bots.launch import in_scratch
from vwtui.bots.process import ChildProcess, now
from vwtui.errors import UserError
from vwtui.files import naming, text_of
from vwtui.text import shell_command

_QUICK_AND_SMALL = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
JVM_FLAGS = (*_QUICK_AND_SMALL, "-Xms8m", "-Xmx64m")
"""Without these, each JVM would size itself as if it had the machine alone."""
_CLASSES = "classes"
_COMPILE_SECONDS = 120
_LONGEST_COMPLAINT = 2_000
_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'\\?.'""")
_BRACE_OR_CLASS = re.compile(r"[{}]|(public\b[\w\s]{0,80}?)?\b(?:class|enum|interface)\s+([\w$]+)")


def kit_of(starter: Path) -> Path:
    """The package of a game's Java starter that every entry is compiled against."""
    return next(starter.glob("*/Main.java")).parent


def is_java(name: str) -> bool:
    return name.lower().endswith(".java")


def is_entry(file: File) -> bool:
    return bool(re.search(r"\bimplements\s[^{]{0,200}\bPlayer\b|\bdoTurn\s*\(", _code(file)))


def words_in(file: File) -> set[str]:
    return set(re.findall(r"[\w$]+", _code(file)))


def compiled(
    starter: Path, main: str, sources: list[str], files: Files, rights: Rights
) -> BotFiles:
    """Compiles the entry `main`. Another entry among `sources` is left out, unless it is used."""
    if not (shutil.which("javac") and shutil.which("java")):
        raise UserError("it is in Java, and needs a JDK: there is no javac or java on the PATH")
    used = [main, *(name for name in sources if name != main and not is_entry(files[name]))]
    rivals = {PurePosixPath(name).stem: name for name in set(sources) - set(used)}
    for name in used:
        used += (rivals.pop(word) for word in sorted(words_in(files[name]) & rivals.keys()))
    kit = kit_of(starter)
    code = {f"{kit.name}/{file.name}": File(file.read_bytes()) for file in kit.glob("*.java")}
    for name in reversed(used):
        with naming(name):  # javac knows no byte-order mark, and insists on the file's name
            source = File(text_of(files[name].data).encode())
        code[f"entry/{_class_of(name, source)}.java"] = source
    left_out = named_like(files, ".java", ".class")
    own = {name: file for name, file in files.items() if name not in left_out} | code
    # Jars are renamed, since a separator in a student's file name would add to the class path.
    jars = {f"jars/{n}.jar": own.pop(name) for n, name in enumerate(named_like(files, ".jar"))}
    class_path = os.pathsep.join([_CLASSES, *jars, *named_like(rights.readable, ".jar")])
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", _code(files[main]))
    entry = (f"{package[1]}." if package else "") + _class_of(main, files[main])
    command = shell_command("java", *JVM_FLAGS, "-cp", class_path, f"{kit.name}.Main", entry)
    bot = BotFiles(EXEC + command, own | jars)
    return replace(bot, built=_compile(bot, sorted(code), class_path, rights))


def _require_working_javac() -> None:
    """macOS has a `javac` even without a JDK, which only says that there is none."""
    javac = [shutil.which("javac") or "javac", "-version"]
    if subprocess.run(javac, stdin=subprocess.DEVNULL, capture_output=True).returncode:
        raise UserError("it is in Java, and needs a JDK: the javac on the PATH does not work")


def _code(file: File) -> str:
    """Returns the source without comments and strings, where a rival's name is no use of it."""
    return _NOT_CODE.sub(" ", file.data.decode(errors="replace"))


def _class_of(name: str, file: File) -> str:
    """The top-level class to name the file after: a public one if there is any."""
    code, stem, depth = _code(file), PurePosixPath(name).stem, 0
    found: list[tuple[bool, bool, int, str]] = []
    for word in _BRACE_OR_CLASS.finditer(code):
        depth += (word[0] == "{") - (word[0] == "}")
        if word[2] and not depth:
            found.append((not word[1], word[2] != stem, len(found), word[2]))
    return min(found)[-1] if found else stem


def _compile(bot: BotFiles, sources: list[str], class_path: str, rights: Rights) -> Files:
    """javac is confined as the bot will be: a jar on its class path can have it run a plug-in."""
    flags = [f"-J{flag}" for flag in _QUICK_AND_SMALL]
    flags += ["-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", class_path, "-d", _CLASSES]
    compiler = replace(bot, command=EXEC + shell_command("javac", *flags, *sources))
    complaint = bytearray()

    def note(chunk: bytes) -> None:
        complaint.extend(chunk[: _LONGEST_COMPLAINT - len(complaint)])

    # The compiler needs more memory than a teacher may allow the bots.
    with in_scratch(compiler, (), rights._replace(megabytes=None)) as launch:
        (out := Path(launch.folder or "", _CLASSES)).mkdir(exist_ok=True)
        process = ChildProcess(launch, _LONGEST_COMPLAINT, note)
        try:
            deadline = now() + _COMPILE_SECONDS
            with suppress(EOFError):
                while process.receive(deadline):
                    pass
                raise UserError(f"it did not compile within {_COMPILE_SECONDS} s")
            status = process.exit_status()
        finally:
            process.close()
        if status != 0:
            _require_working_javac()
            raise UserError(f"it does not compile: {complaint.decode(errors='replace').rstrip()}")
        made = paths_in(out.parent)
        return read_files({name: made[name] for name in named_like(made, ".class")})
