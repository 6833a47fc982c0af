"""Undoing a collapse, after which an encoder gives every post much the same vector.

roberta-large can do this within a few steps of an ordinary run, and does not recover by itself.
"""

import logging
from copy import deepcopy
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sarcflow.models.neural.loop import Loop

log = logging.getLogger(__name__)

STEPS_BETWEEN_CHECKS = 20
_LEAST_SHARE = 0.25  # of the spread before training


class CollapseGuard:
    """Takes a collapsed network back to its last sound state, to go on at half the rate."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.first_spread = loop.network.spread()

    def remember(self) -> None:
        if self.first_spread:
            parts = self.loop.optimizer, self.loop.average
            self.weights = self.loop.copy_weights()
            self.states = {part: deepcopy(part.state_dict()) for part in parts}

    def check(self) -> None:
        if self.first_spread and self.loop.network.spread() < _LEAST_SHARE * self.first_spread:
            log.info("the encoder collapsed: undoing its last steps, and halving the rate")
            self.loop.assign_weights(self.weights)
            for part, state in self.states.items():
                part.load_state_dict(state)
            self.loop.optimizer.param_groups[0]["lr"] /= 2  # for the next step
            self.loop.schedule.base_lrs[0] /= 2  # and for all after it
        self.remember()
