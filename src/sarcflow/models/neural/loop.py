"""The training loop of every neural model."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from sarcflow.batches import Examples
from sarcflow.errors import SarcflowError
from sarcflow.evaluation.metrics import roc_auc
from sarcflow.files import atomic
from sarcflow.lazy import nn, torch
from sarcflow.models.neural.epoch import Epoch
from sarcflow.models.neural.guard import STEPS_BETWEEN_CHECKS, CollapseGuard
from sarcflow.models.neural.rows import UsedRows

if TYPE_CHECKING:
    from sarcflow.models.neural.network import Network

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 180  # about the most work that a killed run loses


class Loop:
    """Trains a network, and leaves it with the weights of its best epoch on validation.

    Epochs are compared by ROC AUC: it is steadier than accuracy, and unlike the loss it does not
    stop a model that still ranks better while it grows overconfident.
    """

    def __init__(
        self, network: Network, training: Examples, validation: Examples, labels: pd.Series
    ) -> None:
        self.network, self.training = network, training
        self.validation, self.validation_labels = validation, labels.to_numpy()
        self.weights = [value for value in network.layers_.parameters() if value.requires_grad]
        rate, self.epochs = network.schedule(len(training))
        options: dict[str, Any] = {"rho": 0.95} if network.optimizer == "Adadelta" else {}
        if network.optimizer.startswith("Adam"):
            options["fused"] = True
        self.tables = list(map(UsedRows, network.word_tables() * (network.device_.type == "cpu")))
        parts = {table.table: table.part for table in self.tables}
        self.stepped = [parts.get(weight, weight) for weight in self.weights]
        self.optimizer = getattr(torch.optim, network.optimizer)(
            self.stepped, lr=rate, weight_decay=network.weight_decay, **options
        )
        self.steps_per_epoch = math.ceil(len(training) / network.batch_size)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(self.optimizer, self._share_of_rate)
        # The trained weights alone, since a copy of a frozen encoder would double the memory.
        self.averaged = nn.ParameterList(self.weights if network.averaging else [])
        self.average = torch.optim.swa_utils.AveragedModel(self.averaged, avg_fn=self._blend)
        self.guard = CollapseGuard(self)
        self.best: list[torch.Tensor] = []
        self.history: list[dict[str, float]] = []
        self.scores: list[list[float]] = []  # of the validation rows, after each epoch
        self.epoch = Epoch(1, network)
        self.started = self.stored = time.perf_counter()

    def run(self) -> list[dict[str, float]]:
        """Train, and return each epoch's training loss and validation score."""
        self._resume()
        while not self._finished():
            number, started = self.epoch.number, time.perf_counter()
            batches = self.training.shuffled(self.network.batch_size, self.epoch.order)
            remaining = batches[self.epoch.steps :]
            loss = self._train_on(remaining)
            speed = sum(map(len, remaining)) / (time.perf_counter() - started)
            with self._with_average():
                auc = self._validate()
                self.history.append(
                    {"epoch": number, "training_loss": loss, "validation_roc_auc": auc}
                )
                if self._best_epoch() == number:
                    self.best = self.copy_weights()
            log.info(
                f"epoch {number}: training loss {loss:.4f}, validation ROC AUC {auc:.4f}, "
                f"{speed:.1f} posts a second"
            )
            self.epoch = Epoch(number + 1, self.network)
            self._checkpoint()
        self.assign_weights(self.best)
        return self.history

    def _validate(self) -> float:
        scores = self.network.score_examples(self.validation)
        self.scores.append(scores.tolist())
        return roc_auc(self.validation_labels, scores)

    def _finished(self) -> bool:
        epochs = len(self.history)
        return epochs >= self.epochs or epochs - self._best_epoch() >= self.network.patience

    def _best_epoch(self) -> int:
        scores = [epoch["validation_roc_auc"] for epoch in self.history]
        return int(np.argmax(scores)) + 1 if scores else 0

    def _train_on(self, batches: list[np.ndarray]) -> float:
        """Finish the epoch, and return its mean loss."""
        network, device, epoch = self.network, self.network.device_, self.epoch
        half = network.trains_in_half()
        title = f"{type(network).__name__} epoch {epoch.number}"
        network.layers_.train()
        for rows in tqdm(batches, title, leave=False, disable=None):
            for part in self.training.in_parts(rows, network.tokens_at_once()):
                with torch.autocast(device.type, torch.bfloat16) if half else nullcontext():
                    loss = network.loss(self.training.batch(part, device))
                (loss * (len(part) / len(rows))).backward()
                epoch.loss += loss.detach() * len(part)
            self._step()
            with torch.no_grad():
                network.after_update()
                self.average.update_parameters(self.averaged)
            epoch.steps += 1
            if epoch.steps % STEPS_BETWEEN_CHECKS == 0 or epoch.steps == self.steps_per_epoch:
                self.guard.check()
                network.layers_.train()  # the check turns dropout off
            self._checkpoint()
        if not epoch.loss.isfinite():
            raise SarcflowError(f"{title} diverged: the loss is not finite. Lower its `lr`.")
        return epoch.loss.item() / len(self.training)

    def _step(self) -> None:
        for table in self.tables:
            table.gather(self.optimizer)
        if self.network.max_gradient:
            nn.utils.clip_grad_norm_(self.stepped, self.network.max_gradient)
        self.optimizer.step()
        for table in self.tables:
            table.scatter(self.optimizer)
        self.optimizer.zero_grad()
        self.schedule.step()

    def _share_of_rate(self, steps_done: int) -> float:
        warmup = self.network.warmup
        done = (steps_done + 0.5) / (self.epochs * self.steps_per_epoch)
        return min(done / warmup, (1 - done) / (1 - warmup)) if warmup else 1

    def _blend(self, average: torch.Tensor, weight: torch.Tensor, _: object) -> torch.Tensor:
        span = min(self.schedule.last_epoch, self.network.averaging * self.steps_per_epoch)
        return average.lerp_(weight, 1 / max(1, span))

    @contextmanager
    def _with_average(self) -> Iterator[None]:
        """For the while, the network has the averaged weights in place of its latest ones."""
        if not self.network.averaging:
            yield
            return
        latest = self.copy_weights()
        self.assign_weights(list(self.average.parameters()))
        yield
        self.assign_weights(latest)

    def copy_weights(self) -> list[torch.Tensor]:
        return [weight.detach().clone() for weight in self.weights]

    def assign_weights(self, values: list[torch.Tensor]) -> None:
        with torch.no_grad():
            for weight, value in zip(self.weights, values, strict=True):
                weight.copy_(value)

    def _stateful(self) -> list[Any]:
        return [self.optimizer, self.schedule, self.average, self.guard, self.epoch, *self.tables]

    def _checkpoint(self) -> None:
        now = time.perf_counter()
        if self.network.checkpoint and now - self.stored >= CHECKPOINT_SECONDS:
            states = [part.state_dict() for part in self._stateful()]
            seconds = self.network.earlier_seconds + now - self.started
            state = self.weights, states, self.best, self.history, self.scores, seconds
            with atomic(self.network.checkpoint) as draft:
                torch.save(state, draft)
            self.stored = time.perf_counter()

    def _resume(self) -> None:
        if self.network.checkpoint and self.network.checkpoint.exists():
            state = torch.load(self.network.checkpoint, self.network.device_, weights_only=True)
            weights, states, self.best, self.history, self.scores, seconds = state
            self.assign_weights(weights)
            self.epoch = Epoch(len(self.history) + 1, self.network)
            for part, saved in zip(self._stateful(), states, strict=True):
                part.load_state_dict(saved)
            self.network.earlier_seconds = seconds
            number, steps = self.epoch.number, self.epoch.steps
            log.info("resuming epoch %d after %d steps, %.0f seconds in", number, steps, seconds)
