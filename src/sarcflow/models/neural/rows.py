"""Training a table of word vectors by the few rows that each batch uses."""

from sarcflow.lazy import nn, torch


class UsedRows:
    """The optimiser is given `part` in the table's place, so a step never walks the whole table.

    Most of PyTorch's optimisers take no sparse gradient. As in its SparseAdam, a row's running
    averages move only when the row does.
    """

    def __init__(self, table: nn.Embedding) -> None:
        table.sparse = True
        self.table, self.part = table.weight, nn.Parameter(table.weight.data[:0].clone())
        self.averages: dict[str, torch.Tensor] = {}

    def gather(self, optimizer: torch.optim.Optimizer) -> None:
        assert self.table.grad is not None
        gradient, self.table.grad = self.table.grad.coalesce(), None
        self.rows = gradient.indices()[0]
        self.part.data, self.part.grad = self.table.data[self.rows], gradient.values()
        for name, whole in self.averages.items():
            optimizer.state[self.part][name] = whole[self.rows]

    def scatter(self, optimizer: torch.optim.Optimizer) -> None:
        self.table.data[self.rows] = self.part.data
        for name, values in optimizer.state[self.part].items():
            if name == "step":
                continue
            if name not in self.averages:
                self.averages[name] = torch.zeros_like(self.table.data)
            self.averages[name][self.rows] = values

    def state_dict(self) -> dict[str, torch.Tensor]:
        return self.averages

    def load_state_dict(self, averages: dict[str, torch.Tensor]) -> None:
        self.averages = averages
