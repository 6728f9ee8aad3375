"""Starts one command confined, and stops it with all its processes if it passes a limit.

It also stops them when its lifeline closes: a pipe whose other end the match holds.

A warden starts for each bot in each game, so it imports little. The libraries that wrote its
Landlock rules and its seccomp filter would treble that time, so it hands both to the kernel itself.
"""

import _signal as signal  # type: ignore[import-not-found]
import _socket
import ctypes
import errno
import fcntl
import marshal
import os
import resource
import select
import struct
import sys
import time

# The first two are the reaper's statuses too, and the match reads both alike.
CANNOT_START = 127
KILLED_BY_SIGNAL = 128
OVER_MEMORY, OVER_PROCESSES, OVER_SCRATCH = 121, 122, 123

_POLL_SECONDS, _SCRATCH_SECONDS, _CENSUS_SECONDS = 0.05, 0.1, 1.0
_TOO_BUSY = 2 * (os.cpu_count() or 1) + 2
_BLOCK_BYTES = 4_096
_SHARED_MEMORY = b"/dev/shm/"
_OWN_FOLDER = b".".ljust(len(_SHARED_MEMORY), b"/")  # padded, to overwrite it in place
_STATE, _RESIDENT_PAGES = 0, 21  # in /proc/PID/stat, counting from after the name

# From the kernel's headers. They are the same on x86-64 and on ARM64.
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITY_VERSION, _CAP_DAC_OVERRIDE = 0x20080522, 1 << 1
_LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT_SELF, _PATH_BENEATH, _READ = 445, 446, 1, 0b1100
_PIDFD_OPEN = 434
_SET_MODE_FILTER, _NEW_LISTENER, _CONTINUE = 1, 8, 1
_RECEIVE, _RESPOND = 0xC0502100, 0xC0182101
_REQUEST, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")

_libc = ctypes.CDLL(None, use_errno=True)


class Settings:
    """What `Confinement` prepared. A plain class: `dataclasses` and `typing` are slow to import."""

    folder: str
    scratch: str
    ruleset: int
    seccomp_call: int
    seccomp_filter: bytes
    path_arguments: dict[int, tuple[int, ...]]
    """For each watched call that names files, which of its arguments do."""
    memory_bytes: int
    scratch_bytes: int
    processes: int
    threads: int


def _call(function: str, *arguments: int | bytes) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _confine_this_process(settings: Settings) -> int:
    """Returns the descriptor on which the filter asks about the calls that it watches."""
    os.chdir(settings.folder)
    os.setpgid(0, 0)  # the filter lets no process leave this group
    with open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")  # if the machine runs out of memory, a bot goes first
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Root keeps only the right to ignore who owns a file. Landlock still says which it may open.
    held = int(_read("/proc/self/status").split(b"CapPrm:")[1].split()[0], 16)
    kept = held & _CAP_DAC_OVERRIDE
    header = struct.pack("Ii", _CAPABILITY_VERSION, 0)
    _call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
    own_details = struct.pack("=Qi", _READ, os.open("/proc/self", os.O_PATH))
    _call("syscall", _LANDLOCK_ADD_RULE, settings.ruleset, _PATH_BENEATH, own_details, 0)
    _call("syscall", _LANDLOCK_RESTRICT_SELF, settings.ruleset, 0)
    code = ctypes.create_string_buffer(settings.seccomp_filter)
    program = struct.pack("HP", len(settings.seccomp_filter) // 8, ctypes.addressof(code))
    return _call("syscall", settings.seccomp_call, _SET_MODE_FILTER, _NEW_LISTENER, program)


def _start(settings: Settings, command: list[str]) -> tuple[int, int | None]:
    """Returns the child, and its filter's descriptor unless it could not be confined."""
    ours, theirs = _socket.socketpair()
    if child := os.fork():
        theirs.close()
        parcels = ours.recvmsg(1, _socket.CMSG_LEN(4))[1]
        return child, struct.unpack("i", parcels[0][2])[0] if parcels else None
    step = "confine"
    try:
        listener = struct.pack("i", _confine_this_process(settings))
        theirs.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, listener)])
        step = "start"
        os.execvp(command[0], command)
    except OSError as error:
        print(f"cannot {step} {command[0]}: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        os._exit(CANNOT_START)


def _answer(listener: int, group: int, settings: Settings) -> None:
    """Decide on one watched call, which names either files or a process."""
    request = bytearray(_REQUEST.size)
    try:
        fcntl.ioctl(listener, _RECEIVE, request)
        key, caller, _, call, _, _, *arguments = _REQUEST.unpack(request)
        refusal = 0
        if call in settings.path_arguments:
            for place in settings.path_arguments[call]:
                _divert_shared_memory(caller, arguments[place])
        elif (target := _group_of(abs(ctypes.c_int(arguments[0]).value))) != group:
            refusal = errno.EPERM if target is not None else errno.ESRCH
        fcntl.ioctl(listener, _RESPOND, _RESPONSE.pack(key, 0, -refusal, not refusal and _CONTINUE))
    except (FileNotFoundError, InterruptedError):  # the caller has given up, or has ended
        pass


def _divert_shared_memory(caller: int, address: int) -> None:
    """A process pool keeps its locks in /dev/shm, which all programs share. Use the bot's folder.

    No guard rests on this: Landlock judges whichever path the call ends up with.
    """
    try:
        with open(f"/proc/{caller}/mem", "r+b", buffering=0) as memory:
            if os.pread(memory.fileno(), len(_SHARED_MEMORY), address) == _SHARED_MEMORY:
                os.pwrite(memory.fileno(), _OWN_FOLDER, address)
    except (OSError, OverflowError):
        pass


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except (OSError, OverflowError):
        return None


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(8_192)


class _Meter:
    """Measures a bot. The kernel's own quotas need root, or else do not hold for root."""

    def __init__(self, group: int, settings: Settings) -> None:
        self._group, self._settings = group, settings
        self._members = [group]
        self._newest_pid = b""
        self._census_due = self._scratch_due = 0.0

    def excess(self) -> int | None:
        """The exit status for the limit that the bot has passed, if there is one."""
        settings, began = self._settings, time.monotonic()
        newest_pid = _read("/proc/loadavg").split()[-1]
        if newest_pid != self._newest_pid or began >= self._census_due:  # a container may fake it
            everyone = map(int, filter(str.isdigit, os.listdir("/proc")))
            self._members = [pid for pid in everyone if _group_of(pid) == self._group]
            self._newest_pid, self._census_due = newest_pid, began + _CENSUS_SECONDS
        if len(self._members) > settings.processes:
            return OVER_PROCESSES
        living, threads, running, resident = [], 0, 0, 0
        for pid in self._members:
            try:
                # A process whose first thread has ended shows its memory only under another.
                tasks = os.listdir(f"/proc/{pid}/task")
                fields = _read(f"/proc/{pid}/task/{tasks[-1]}/stat").rpartition(b")")[2].split()
                resident += int(fields[_RESIDENT_PAGES]) * resource.getpagesize()
            except (OSError, IndexError):  # it has just ended
                continue
            living.append(tasks[-1])
            threads += len(tasks)
            running += fields[_STATE] == b"R"
        if threads > settings.threads:
            return OVER_PROCESSES
        if (
            resident > settings.memory_bytes
            and sum(map(_own_share, living)) > settings.memory_bytes
        ):
            return OVER_MEMORY
        if running > _TOO_BUSY:  # so many would make its rivals late
            os.setpriority(os.PRIO_PGRP, self._group, 19)
        if began >= self._scratch_due:
            work = time.process_time()
            if self._scratch_is_full(living):
                return OVER_SCRATCH
            self._scratch_due = began + max(_SCRATCH_SECONDS, 10 * (time.process_time() - work))
        return None

    def _scratch_is_full(self, processes: list[str]) -> bool:
        try:
            files = [*_files_under(self._settings.scratch), *_nameless_files(processes)]
        except OSError:  # a folder that cannot be listed could hold anything
            return True
        sizes = {(f.st_dev, f.st_ino): max(f.st_blocks * 512, _BLOCK_BYTES) for f in files}
        return sum(sizes.values()) > self._settings.scratch_bytes


def _files_under(top: str) -> list[os.stat_result]:
    """Lists the files and folders under `top`, skipping any that the bot deletes meanwhile."""
    files, folders = [], [top]
    for folder in folders:
        try:
            entries = list(os.scandir(folder))
        except FileNotFoundError:
            continue
        for entry in entries:
            try:
                files.append(entry.stat(follow_symlinks=False))
            except FileNotFoundError:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
    return files


def _nameless_files(processes: list[str]) -> list[os.stat_result]:
    """Lists the processes' open files that have been deleted, or that exist only in memory."""
    files = []
    for pid in processes:
        try:
            descriptors = list(os.scandir(f"/proc/{pid}/fd"))
        except OSError:  # it has just ended
            continue
        for descriptor in descriptors:
            try:
                files.append(descriptor.stat())
            except OSError:  # it has just been closed
                continue
    return [file for file in files if not file.st_nlink]


def _own_share(pid: str) -> int:
    """Returns a process's memory in bytes, of which a shared page counts only in part. Slow."""
    try:
        return int(_read(f"/proc/{pid}/smaps_rollup").split(b"Pss:")[1].split()[0]) * 1_024
    except (OSError, IndexError):
        return 0


def _watch(child: int, listener: int | None, lifeline: int, settings: Settings) -> int:
    """Returns the exit status, once the child has ended or has to."""
    meter, waiting, due = _Meter(child, settings), select.poll(), time.monotonic() + _POLL_SECONDS
    ending = _call("syscall", _PIDFD_OPEN, child, 0)  # conda's Python has no `os.pidfd_open`
    for descriptor in filter(None, (lifeline, listener, ending)):
        waiting.register(descriptor, select.POLLIN)
    while True:
        for descriptor, event in waiting.poll(max(0.0, due - time.monotonic()) * 1_000):
            if descriptor == lifeline:
                return KILLED_BY_SIGNAL + int(signal.SIGKILL)
            if descriptor == listener and event & select.POLLIN:
                _answer(descriptor, child, settings)
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:  # orphans come to us as well
            if ended[0] == child:
                status = os.waitstatus_to_exitcode(ended[1])
                return status if status >= 0 else KILLED_BY_SIGNAL - status
        if time.monotonic() >= due:
            if excess := meter.excess():
                return excess
            due = time.monotonic() + _POLL_SECONDS


def _guard(lifeline: int, settings: Settings, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    os.set_inheritable(settings.ruleset, False)
    _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda ending, _: sys.exit(KILLED_BY_SIGNAL + ending))
    child, listener = _start(settings, command)
    # The match must see the pipes close when the command closes them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    try:
        return _watch(child, listener, lifeline, settings)
    finally:
        try:
            os.killpg(child, signal.SIGKILL)
            while True:
                os.wait()
        except (ProcessLookupError, ChildProcessError):  # none is left
            pass


def main(lifeline: str, packed_settings: str, *command: str) -> None:
    settings = Settings()
    vars(settings).update(marshal.loads(bytes.fromhex(packed_settings)))
    os._exit(_guard(int(lifeline), settings, list(command)))
