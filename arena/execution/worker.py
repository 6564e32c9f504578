"""A referee process: performs the tasks that it is sent, on one core.

For each it sends None after every step, then its result in a tuple, or a text if it failed.
"""

import contextlib
import gc
import os
import resource
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Connection

from arena.errors import ArenaError, InputError
from arena.execution.cores import pinned
from arena.execution.task import Workplace
from arena.hosting.launching import keeping_launchers
from arena.settings.game_source import blame_on_game

OPEN_FILES = 65_536
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # more than a match holds, and a match makes few cycles


def main() -> None:
    core, descriptor = map(int, sys.argv[1:])
    _allow_many_files()
    signal.signal(signal.SIGTERM, _leave)
    connection = Connection(descriptor)
    gc.freeze()  # what has been imported need never be searched for garbage
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with contextlib.suppress(SystemExit), pinned(core), keeping_launchers():
        threading.Thread(target=_watch_parent, daemon=True).start()
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                _serve(connection)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # it would cut short the wait for a launcher
    os._exit(0)  # the bots are gone by now, and nothing else needs tidying


def _serve(connection: Connection) -> None:
    task, sandbox, programs = connection.recv()
    place = Workplace(sandbox, programs, lambda: connection.send(None))
    try:
        connection.send((task.perform(place),))
    except (ArenaError, InputError, OSError) as error:
        connection.send(str(error))
    except Exception as error:
        connection.send(blame_on_game(error) or traceback.format_exc())


def _allow_many_files() -> None:
    """A bot that opens connections must run out of descriptors before its referee does."""
    ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(ceiling, OPEN_FILES), ceiling))


def _watch_parent() -> None:
    """Standard input closes when the arena has finished, or has been killed."""
    os.read(0, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _leave(number: int, frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


if __name__ == "__main__":
    main()
