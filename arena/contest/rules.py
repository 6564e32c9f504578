"""The `[contest]` section of a tournament file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    title: str = ""
    deadline: float | None = None
    terms: str = ""
    url: str | None = None
    join_code: str | None = None
    max_entrants: int = 500
    upload_mb: int = 16
    disk_mb: int = 256
    uploads_per_hour: int = 30
    challenges_per_hour: int = 5
    challenge_sets: int = 5
    table_sets: int = 10
    records_mb: int = 2048
    house_in_final: bool = False
