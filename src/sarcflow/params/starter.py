"""What the starters learn from. docs/starter.md describes the recipe."""

from dataclasses import field, replace
from typing import Annotated, Self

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
_LARGE_MIX = {
    "isarcasmeval": 3000,
    "sign": 1800,
    "ghosh": 700,
    "sarc-main-22k": 3000,
    "sarc-pol": 1400,
    "iac2": 500,
    "csc": 400,
    "goemotions": 400,
    "uci-sentiment": 200,
    "tweeteval-sentiment": 300,
    "complaints": 300,
}

Mix = Annotated[dict[str, Count], Field(min_length=1)]  # at most this many posts of each source


class Starter(Settings):
    model: str = "starter"
    mix: Mix = field(default_factory=_MIX.copy)
    twice: list[str] = field(default_factory=lambda: ["isarcasmeval"])  # of `mix`, learned twice
    large_mix: Mix = field(default_factory=_LARGE_MIX.copy)  # for `starter-large`
    validation_posts: Count = 300  # of each source, and at most a quarter of it
    # No text of these is learned: their test set, or all of them if they have none.
    tests: list[str] = field(
        default_factory=lambda: [
            *("sarc-pol", "ghosh", "isarcasmeval"),
            *("snarks", "app-reviews", "wallace", "mustard"),
        ]
    )
    false_alarms: Share = 0.09  # of the labelled corpora's sincere validation posts

    def of(self, name: str) -> Self:
        """The recipe whose `mix` is that of `starter` or of `starter-large`."""
        return self if name == "starter" else replace(self, mix=self.large_mix, twice=[])

    def sources(self) -> list[str]:
        """All that training reads."""
        return list(dict.fromkeys([*self.mix, *self.tests]))
