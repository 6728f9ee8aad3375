"""What the kernel is told to enforce. Importing this needs Linux, and libseccomp.

Landlock says which files a bot may open. A seccomp filter closes what Landlock leaves open on any
kernel since 5.13, so that every one of them enforces the same.
"""

import errno
import fcntl
import os
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

import py_landlock as landlock
import pyseccomp as seccomp
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE
_WRITE = ~(AccessFs.MAKE_BLOCK | AccessFs.MAKE_CHAR | AccessFs.IOCTL_DEV)
_OF_A_FILE = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.EXECUTE | AccessFs.TRUNCATE

# The network, and the other ways to reach a process or to learn of its files.
_REFUSED = """
    socket connect bind shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop
    semctl mq_open mq_unlink add_key request_key keyctl inotify_add_watch fanotify_init syslog bpf
    perf_event_open ioprio_set unshare setns truncate
"""
# These would get round the filter or the limits, and libraries work without them.
_SAID_NOT_TO_EXIST = "io_uring_setup openat2 pidfd_send_signal memfd_secret"
_NEWER_THAN_THE_FILTER = range(451, 512)  # added since Linux 6.4, and so never looked at here
# These do nothing. Landlock cannot keep them to the bot's folder, and `shutil.copy` needs them.
_SAID_TO_SUCCEED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
# A bot's processes stay in one group, by which the warden counts them and kills them.
_SAID_TO_SUCCEED += " setsid setpgid"
# The warden allows these only where the first argument is one of the bot's own processes.
_AIMED_AT_A_PROCESS = """
    kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo prlimit64
    sched_setaffinity sched_setscheduler sched_setparam sched_setattr
"""
_PATH_ARGUMENTS = {"link": (0, 1), "linkat": (1, 3), "unlink": (0,), "unlinkat": (1,)}
_OPENS = {"open": 0, "openat": 1}
"""Which argument of each call is the path. The flags are the next one."""

_INT = 0xFFFFFFFF  # the kernel ignores the rest of a register, so the filter must too
_F_SETOWN_EX, _PR_SET_DUMPABLE, _SOCKET_TYPE = 15, 4, 0xF
# FIOSETOWN and SIOCSPGRP aim a signal; FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR change a file.
_REFUSED_IOCTLS = (0x8901, 0x8902, 0x40086602, 0x401C5820)


def file_rules(readable: Iterable[Path], writable: Iterable[Path]) -> int:
    """Returns the descriptor of a Landlock ruleset. A path that is not there is passed over."""
    known = get_supported_fs(landlock.get_abi_version())
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=known))
    for paths, access in (readable, _READ), (writable, _WRITE):
        for path in paths:
            with suppress(OSError):
                allowed = access & known if path.is_dir() else access & known & _OF_A_FILE
                rule = landlock.PathBeneathAttr(allowed, os.open(path, os.O_PATH))
                try:
                    landlock.add_rule(ruleset, rule)
                finally:
                    os.close(rule.parent_fd)
    return ruleset


def call_number(name: str) -> int:
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))


def path_arguments() -> dict[int, tuple[int, ...]]:
    places = _PATH_ARGUMENTS | {name: (place,) for name, place in _OPENS.items()}
    return {call_number(name): each for name, each in places.items()}


@cache
def call_filter() -> bytes:
    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)

    def add(action: int, names: str, *conditions: object) -> None:
        for number in map(call_number, names.split()):
            if number >= 0:  # this processor may have no such call
                rules.add_rule(action, number, *conditions)

    def has(place: int, value: int, mask: int = _INT) -> object:
        return seccomp.Arg(place, seccomp.MASKED_EQ, mask, value)

    add(refuse, _REFUSED)
    add(seccomp.ERRNO(errno.ENOSYS), _SAID_NOT_TO_EXIST)
    for number in _NEWER_THAN_THE_FILTER:
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    add(seccomp.ERRNO(errno.EOPNOTSUPP), "fallocate")  # it fills a disk between two measurements
    add(seccomp.ERRNO(0), _SAID_TO_SUCCEED)
    add(seccomp.NOTIFY, _AIMED_AT_A_PROCESS, seccomp.Arg(0, seccomp.NE, 0))
    add(seccomp.NOTIFY, " ".join(_PATH_ARGUMENTS))
    for name, place in _OPENS.items():
        for flag in os.O_EXCL, os.O_NOFOLLOW:  # as `sem_open` and `shm_open` give
            add(seccomp.NOTIFY, name, has(place + 1, flag | os.O_RDWR, flag | os.O_ACCMODE))
        for mode in os.O_RDONLY, os.O_ACCMODE:  # before Linux 6.2, this emptied a file unchecked
            add(refuse, name, has(place + 1, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE))
    for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:  # such a pair can write to any named socket
        add(refuse, "socketpair", has(1, kind, _SOCKET_TYPE))
    for place in 0, 1:
        add(refuse, "setpriority", seccomp.Arg(place, seccomp.NE, 0))
    for command in fcntl.F_SETOWN, _F_SETOWN_EX, fcntl.F_SETLEASE:
        add(refuse, "fcntl", has(1, command))
    for request in _REFUSED_IOCTLS:
        add(refuse, "ioctl", has(1, request))
    add(refuse, "prctl", has(0, _PR_SET_DUMPABLE))  # it would hide the bot from the warden
    with TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
