"""Writing a file so that a failure names it. A full disk shows at `write`, which knows no name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename is None and error.strerror:
            error.filename = str(path)
        raise


def write_file(path: Path, data: bytes) -> int:
    with naming(path):
        return path.write_bytes(data)
