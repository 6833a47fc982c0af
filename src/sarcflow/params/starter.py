"""What the starters learn from. docs/starter.md describes the recipe."""

from dataclasses import field
from typing import Annotated

from pydantic import Field

from sarcflow.settings import Count, Settings, Share

_MIX = {
    "isarcasmeval": 4000,
    "sign": 4000,
    "ghosh": 3000,
    "sarc-main-22k": 13000,
    "sarc-pol": 4000,
    "iac2": 2500,
    "csc": 1100,
    "goemotions": 3000,
    "uci-sentiment": 1200,
    "tweeteval-sentiment": 1500,
    "complaints": 1200,
}

Mix = Annotated[dict[str, Count], Field(min_length=1)]  # at most this many posts of each source


class Starter(Settings):
    model: str = "starter"
    mix: Mix = field(default_factory=_MIX.copy)
    twice: list[str] = field(default_factory=lambda: ["isarcasmeval"])  # of `mix`, learned twice
    teacher: str | None = "starter-large"  # whose scores `starter` learns beside the labels
    validation_posts: Count = 300  # of each source, and at most a quarter of it
    # No text of these is learned: their test set, or all of them if they have none.
    tests: list[str] = field(
        default_factory=lambda: [
            *("sarc-pol", "ghosh", "isarcasmeval"),
            *("snarks", "app-reviews", "wallace", "mustard"),
        ]
    )
    false_alarms: Share = 0.09  # of the labelled corpora's sincere validation posts

    def entry_of(self, name: str) -> str:
        """The entry in `models` that `starter` or `starter-large` is trained with."""
        return self.model if name == "starter" else name

    def teacher_of(self, name: str) -> str | None:
        return self.teacher if name == "starter" else None

    def sources(self) -> list[str]:
        """All that training reads."""
        return list(dict.fromkeys([*self.mix, *self.tests]))
