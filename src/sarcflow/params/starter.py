"""What the starters learn from. docs/starter.md describes the recipe."""

from dataclasses import field
from typing import Annotated

from pydantic import Field

from sarcflow.settings import Count, Settings, Share

_MIX = {
    "isarcasmeval": 4000,
    "sign": 5000,
    "ghosh": 4000,
    "sarc-main-22k": 13000,
    "sarc-pol": 5000,
    "iac2": 3000,
    "csc": 1100,
    "goemotions": 2000,
    "uci-sentiment": 1000,
    "tweeteval-sentiment": 1500,
    "complaints": 1500,
}
_TAUGHT = {
    "isarcasmeval": 3000,
    "sign": 1000,
    "ghosh": 6000,
    "sarc-main-22k": 4000,
    "sarc-pol": 2000,
    "iac2": 1000,
    "goemotions": 2000,
    "uci-sentiment": 1000,
    "tweeteval-sentiment": 2500,
    "complaints": 1500,
}


class Starter(Settings):
    model: str = "starter"
    # At most this many posts of each source, learned with their labels.
    mix: Annotated[dict[str, Count], Field(min_length=1)] = field(default_factory=_MIX.copy)
    twice: list[str] = field(default_factory=lambda: ["isarcasmeval"])  # its authors labelled it
    validation_posts: Count = 300  # of each source, and at most a quarter of it
    # Posts of the same sources that `starter` then learns with the teacher's scores.
    taught: dict[str, Count] = field(default_factory=_TAUGHT.copy)
    teacher: str = "starter-large"
    # No text of these is learned: their test set, or all of them if they have none.
    tests: list[str] = field(
        default_factory=lambda: [
            *("sarc-pol", "ghosh", "isarcasmeval"),
            *("snarks", "app-reviews", "wallace", "mustard"),
        ]
    )
    false_alarms: Share = 0.09  # of the labelled corpora's sincere validation posts

    def sources(self) -> list[str]:
        """All that training reads."""
        return list(dict.fromkeys([*self.mix, *self.tests]))
