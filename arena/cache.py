"""The user's own cache folder. Anything in it can be made again."""

from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    return user_cache_path("card-arena") / name
