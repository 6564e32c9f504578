"""What the pages call the figure that bots are ranked by."""

from typing import NamedTuple


class Scale(NamedTuple):
    name: str
    """In the singular and in lower case."""
    meaning: str
    digits: int = 0


ELO = Scale(
    "rating", "Ratings are on the Elo scale around 1500: a lead of 100 wins 64% of matches."
)
