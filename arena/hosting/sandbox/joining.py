"""Forks into a sandbox that bubblewrap has made, as `nsenter` does, with no program to start.

Bubblewrap runs `cat`, which holds the sandbox open, and whose echo says that it is ready. Above it
is a shell, which reaps the bot's orphans. Neither is filtered or suspended with the bot, so they
keep a capability that is of no use: no process can trace one that has a capability which it lacks.
"""

import fcntl
import json
import os

from arena.hosting.sandbox.libc import call

NS_GET_USERNS = 0xB701
HOLDER = ("--as-pid-1", "--cap-add", "CAP_WAKE_ALARM", "/bin/sh", "-c", "cat; exit")
OF_THE_CHILD = ("net", "ipc", "uts", "cgroup", "mnt", "user")


def fork_into(wrapper: list[str]) -> int:
    """As `os.fork`. The parent stays outside, and can start no more processes."""
    first = _start_sandbox(wrapper)
    spaces = {kind: _open(f"/proc/{first}/ns/{kind}") for kind in ("pid", *OF_THE_CHILD)}
    wanted = [spaces[kind] for kind in OF_THE_CHILD[:-1] if not _is_in(kind, spaces[kind])]
    # Bubblewrap may nest two user namespaces, and then the outer one owns all the others.
    if not _is_in("user", owner := fcntl.ioctl(spaces["mnt"], NS_GET_USERNS)):
        call("setns", owner, 0)
    wanted += [spaces["user"]] * (not _is_in("user", spaces["user"]))
    call("setns", spaces["pid"], 0)
    if child := os.fork():
        return child
    for space in wanted:
        call("setns", space, 0)
    return 0


def _start_sandbox(wrapper: list[str]) -> int:
    """The id of its first process, once all its mounts are made and sealed."""
    (its_input, to_cat), (echo, its_output), (news, its_news) = os.pipe(), os.pipe(), os.pipe()
    os.set_inheritable(its_news, True)
    streams = [(os.POSIX_SPAWN_DUP2, its_input, 0), (os.POSIX_SPAWN_DUP2, its_output, 1)]
    os.write(to_cat, b".")
    words = [*wrapper, "--info-fd", str(its_news), *HOLDER]
    os.posix_spawn(words[0], words, {}, file_actions=streams)
    for end in (its_input, its_output, its_news):
        os.close(end)
    if not os.read(echo, 1):
        raise OSError("bubblewrap has ended")
    return int(json.loads(os.read(news, 4096))["child-pid"])


def _open(path: str) -> int:
    return os.open(path, os.O_RDONLY)


def _is_in(kind: str, space: int) -> bool:
    return os.path.samestat(os.fstat(space), os.stat(f"/proc/self/ns/{kind}"))
