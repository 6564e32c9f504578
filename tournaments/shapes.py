"""Checks what was stored as JSON or msgpack against the type hints of the class it came from."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

_fields = cache(get_type_hints)


@cache
def _parts(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(hint) or hint, get_args(hint)


def require_shape(value: Any, hint: Any, name: str) -> None:
    """Raises ValueError, with the place. A dataclass is a dict, which may lack or add keys."""
    kind, inner = _parts(hint)
    if kind is Any:
        return
    if kind in (Union, UnionType):
        if value is not None or NoneType not in inner:
            alike = (each for each in inner if _fits(value, _parts(each)[0]))
            require_shape(value, next(alike, inner[0]), name)
    elif not _fits(value, kind):
        raise ValueError(f"{name} cannot be {reprlib.repr(value)}")
    elif isinstance(value, list) and inner:
        if {*map(type, value)} != {inner[0]} or inner[0] is float:  # long columns are plain
            for item in value:
                require_shape(item, inner[0], f"an item of {name}")
    elif isinstance(value, dict) and inner:
        require_shape([*value], Sequence[inner[0]], f"the keys of {name}")  # type: ignore[valid-type]
        for key, item in value.items() if inner[1] is not Any else ():
            require_shape(item, inner[1], f"{name}.{key}")
    elif is_dataclass(kind):
        require_fields(value, _fields(hint), f"{name}.")


def require_fields(values: Mapping[str, Any], hints: Mapping[str, Any], prefix: str = "") -> None:
    for key in filter(values.__contains__, hints):
        require_shape(values[key], hints[key], prefix + key)


def _fits(value: Any, kind: Any) -> bool:
    if kind is float:
        return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    if kind in (Sequence, tuple):
        return isinstance(value, list)
    return isinstance(value, dict if is_dataclass(kind) else kind)
