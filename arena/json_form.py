"""From results, which are dataclasses, to the JSON that the commands print."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

Json = dict[str, Any]

IF_SET = {"if_set": True}
"""As a field's metadata: the JSON has it only if it is not None."""

SCALARS = {str, int, float, bool, type(None)}


class JsonForm:
    """A field with `repr=False` is the arena's own business, and is left out."""

    def to_json(self) -> Json:
        """What `--format json` prints, as a dict."""
        data: Json = to_json(self)
        return data


def to_json(value: Any) -> Any:
    if type(value) in SCALARS:
        return value
    value = top_level(value)
    if isinstance(value, dict):
        return {k: item if type(item) in SCALARS else to_json(item) for k, item in value.items()}
    return value if isinstance(value, str) else [to_json(item) for item in value]


def top_level(value: Any) -> dict[Any, Any] | Sequence[Any] | str:
    """What is not a scalar, as JSON has it. Its items are left as they are."""
    if is_dataclass(value):
        return {
            name: item
            for name, always in _public_fields(value.__class__)
            if (item := getattr(value, name)) is not None or always
        }
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return value
    return str(value)  # a path, or a member of a StrEnum


@cache
def _public_fields(kind: Any) -> list[tuple[str, bool]]:
    return [(field.name, field.metadata != IF_SET) for field in fields(kind) if field.repr]
