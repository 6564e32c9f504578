"""Builds the seccomp filter that closes what namespaces and Landlock leave open."""

import errno
import os
import socket
import struct
import sys
from collections.abc import Iterable
from functools import cache

from arena.hosting.sandbox.inside import PR_SET_SECCOMP, SECCOMP_MODE_FILTER

ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# fmt: off
NUMBERS = {  # on x86-64 and on arm64
    "setsid": (112, 157), "setpgid": (109, 154), "sched_setaffinity": (203, 122),
    "setpriority": (141, 140), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
    "sched_setparam": (142, 118), "ioprio_set": (251, 30), "flock": (73, 32),
    "io_uring_setup": (425, 425), "timer_create": (222, 107), "mq_open": (240, 180),
    "memfd_create": (319, 279), "memfd_secret": (447, 447), "shmget": (29, 194),
    "shmat": (30, 196), "shmctl": (31, 195), "msgget": (68, 186), "msgsnd": (69, 189),
    "msgrcv": (70, 188), "msgctl": (71, 187), "semget": (64, 190), "semop": (65, 193),
    "semtimedop": (220, 192), "semctl": (66, 191), "add_key": (248, 217),
    "request_key": (249, 218), "keyctl": (250, 219), "unshare": (272, 97), "setns": (308, 268),
    "clone": (56, 220), "clone3": (435, 435), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "inotify_add_watch": (254, 27), "fanotify_init": (300, 262),
    "prlimit64": (302, 261), "fcntl": (72, 25), "socket": (41, 198), "capset": (126, 91),
    "sendto": (44, 206), "sendmsg": (46, 211), "sendmmsg": (307, 269), "listen": (50, 201),
    "ioctl": (16, 29),
}
# fmt: on

# A bot stays in one process group, which one signal suspends, and on its core. These calls seem to
# succeed, so that the programs which make them in passing still work.
FOR_FAIR_CLOCKS = ("setsid", "setpgid", "sched_setaffinity")
PRIORITIES = ("setpriority", "sched_setscheduler", "sched_setattr", "sched_setparam", "ioprio_set")
MISSING = (
    *("io_uring_setup", "timer_create", "mq_open"),  # could work or wake while suspended
    *("memfd_create", "memfd_secret", "shmget", "shmat", "shmctl"),  # memory that is not counted
    *("msgget", "msgsnd", "msgrcv", "msgctl", "semget", "semop", "semtimedop", "semctl"),
    *("add_key", "request_key", "keyctl", "inotify_add_watch", "fanotify_init"),  # ways to signal
    *("unshare", "setns", "clone3", "bpf", "perf_event_open", "userfaultfd"),
)
F_SETSIG = 10
F_LOCKS = (6, 7, 37, 38)  # two seats could talk through a lock on a file that both see
TIOCSETD = 0x5423  # would load a kernel driver for the terminal that takes a bot's output
MSG_FASTOPEN = 0x20000000
SEND_FLAGS_AT = {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}
CLONE_NEWUSER = 0x10000000
X32_BIT = 0x40000000

LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, MASK, RETURN = 0x20, 0x15, 0x35, 0x45, 0x54, 0x06
ALLOW, KILL, ERRNO = 0x7FFF0000, 0x80000000, 0x50000
NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT = 0, 4, 16

Instruction = tuple[int, int, int, int]


def is_supported() -> bool:
    return sys.platform == "linux" and os.uname().machine in ARCHITECTURES and sys.maxsize > 2**32


def works() -> bool:
    return is_supported() and _kernel_takes_filters()


@cache
def _kernel_takes_filters() -> bool:
    """Emulators do not. Given no filter, a kernel that does finds fault with the address."""
    import ctypes

    words = map(ctypes.c_long, (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, 0, 0, 0))
    ctypes.CDLL(None, use_errno=True).prctl(*words)
    return ctypes.get_errno() == errno.EFAULT


def number_of(call: str) -> int:
    return NUMBERS[call][ARCHITECTURES[os.uname().machine][0]]


@cache
def build_filter(confined: bool, sockets: str) -> bytes:
    """`sockets` is which kinds may be made: `any`, `unix`, or `tcp` for both of those."""
    program = [
        (LOAD, 0, 0, ARCHITECTURE_AT),
        (IF_EQUAL, 1, 0, ARCHITECTURES[os.uname().machine][1]),
        _give(KILL),
        (LOAD, 0, 0, NUMBER_AT),
        (IF_AT_LEAST, 0, 1, X32_BIT),
        _give(ERRNO | errno.ENOSYS),
        *_each(FOR_FAIR_CLOCKS, ERRNO),
    ]
    if confined:
        refuse = _give(ERRNO | errno.EPERM)
        program += _each((*PRIORITIES, "flock"), ERRNO) + _each(MISSING, ERRNO | errno.ENOSYS)
        program += _on("clone", [_argument(0), (IF_ANY_BIT, 0, 1, CLONE_NEWUSER), refuse])
        program += _on("prlimit64", [_argument(0), (IF_EQUAL, 1, 0, 0), refuse])
        locks = [step for lock in F_LOCKS for step in _if_equal(lock, _give(ERRNO))]
        program += _on("fcntl", [_argument(1), *_if_equal(F_SETSIG, refuse), *locks])
        program += _on("ioctl", [_argument(1), *_if_equal(TIOCSETD, refuse)])
    if sockets != "any":
        program += _on("socket", _socket_rules(tcp=sockets == "tcp"))
    if sockets == "tcp":  # Landlock sees only `connect` and `bind`, and these need neither
        deny = _give(ERRNO | errno.EACCES)
        program += _each(["listen"], ERRNO | errno.EACCES)
        for call, flags in SEND_FLAGS_AT.items():
            program += _on(call, [_argument(flags), (IF_ANY_BIT, 0, 1, MSG_FASTOPEN), deny])
    return b"".join(struct.pack("=HBBI", *step) for step in [*program, _give(ALLOW)])


def _socket_rules(tcp: bool) -> list[Instruction]:
    refuse = _give(ERRNO | errno.EACCES)
    rules = [_argument(0), *_if_equal(socket.AF_UNIX, _give(ALLOW))]
    if not tcp:
        return [*rules, refuse]
    return [
        *rules,
        *((IF_EQUAL, 2, 0, socket.AF_INET), (IF_EQUAL, 1, 0, socket.AF_INET6), refuse),
        *(_argument(1), (MASK, 0, 0, 0xF), (IF_EQUAL, 1, 0, socket.SOCK_STREAM), refuse),
        *(_argument(2), (IF_EQUAL, 2, 0, 0), (IF_EQUAL, 1, 0, socket.IPPROTO_TCP), refuse),
    ]


def _each(calls: Iterable[str], verdict: int) -> list[Instruction]:
    return [step for call in calls for step in _if_equal(number_of(call), _give(verdict))]


def _on(call: str, rules: list[Instruction]) -> list[Instruction]:
    """Rules for one call, which is allowed if they give no verdict."""
    return _if_equal(number_of(call), *rules, _give(ALLOW))


def _if_equal(value: int, *then: Instruction) -> list[Instruction]:
    return [(IF_EQUAL, 0, len(then), value), *then]


def _argument(position: int) -> Instruction:
    return (LOAD, 0, 0, ARGUMENTS_AT + 8 * position)


def _give(verdict: int) -> Instruction:
    return (RETURN, 0, 0, verdict)
