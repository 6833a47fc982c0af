"""Undoing a collapse, after which an encoder gives every post much the same vector.

roberta-large can do this within a few steps of an ordinary run, and does not recover by itself.
"""

import logging
from collections import deque
from copy import deepcopy
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sarcflow.models.neural.loop import Loop

log = logging.getLogger(__name__)

STEPS_BETWEEN_CHECKS = 20
_LEAST_SHARE = 0.25  # of the spread before training


class CollapseGuard:
    """Takes a collapsed network back to a sound state, to go on at half the rate."""

    def __init__(self, loop: Loop) -> None:
        self.loop, self.parts = loop, (loop.optimizer, loop.average)
        self.first_spread = loop.network.spread()
        # A collapse takes about ten steps to show, so the later state may have it already.
        self.states: deque[Any] = deque(maxlen=2)
        if self.first_spread:
            self._remember()

    def check(self) -> None:
        if not self.first_spread:
            return
        if self.loop.network.spread() < _LEAST_SHARE * self.first_spread:
            log.info("the encoder collapsed: undoing its last steps, and halving the rate")
            self._go_back()
        self._remember()

    def state_dict(self) -> dict[str, Any]:
        return {"states": list(self.states)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.states = deque(state["states"], self.states.maxlen)

    def _remember(self) -> None:
        states = [deepcopy(part.state_dict()) for part in self.parts]
        self.states.append((self.loop.copy_weights(), states))

    def _go_back(self) -> None:
        weights, states = self.states[0]
        self.states.clear()
        self.loop.assign_weights(weights)
        for part, state in zip(self.parts, states, strict=True):
            part.load_state_dict(state)
        self.loop.optimizer.param_groups[0]["lr"] /= 2  # for the next step
        self.loop.schedule.base_lrs[0] /= 2  # and for all after it
