"""Runs a file that defines `move(turn)` as a bot. The file is the first argument."""

import gc
import importlib.util
import os
import random
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from protocol.client import serve

# pathlib is left out: a bot pays for every import here in each batch.
OWN_FOLDER = os.path.dirname(__file__)


def load(path: str) -> ModuleType:
    """Import the bot with its own folder first on the path, as `python FILE` would."""
    # The client is loaded by now, so its name is free for a protocol.py of the author's.
    for name in [name for name in sys.modules if name.partition(".")[0] == "protocol"]:
        del sys.modules[name]
    sys.path.insert(0, os.path.dirname(path))
    name = os.path.splitext(os.path.basename(path))[0]
    if name in sys.modules or name in sys.stdlib_module_names:
        name = "__bot__"
    loader = SourceFileLoader(name, path)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # What was pickled under `python FILE` looks for its classes there.
    vars(sys.modules["__main__"])["__getattr__"] = lambda name: _own_name(module, name)
    loader.exec_module(module)
    return module


def _own_name(module: ModuleType, name: str) -> object:
    """Not `__file__`, from which multiprocessing would load the whole bot again."""
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(module, name)


def report(error: Exception, folder: str) -> None:
    """Print the traceback from the author's first frame on."""
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((OWN_FOLDER, "<frozen")):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    sys.stderr.write(text.replace(folder + os.sep, ""))
    hides_arena = os.path.exists(os.path.join(folder, "arena.py"))
    if hides_arena and isinstance(error, ImportError | AttributeError) and "arena" in str(error):
        print("Your file arena.py hides the arena's own package: rename it.", file=sys.stderr)


def main() -> None:
    gc.freeze()
    gc.enable()
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    random.seed(0)  # for what the bot draws as it loads, before any match has a seed
    try:
        serve(load(path).move)
        gc.unfreeze()  # or a file that it has left open would never be flushed
    except Exception as error:
        report(error, os.path.dirname(path))
        sys.exit(1)
