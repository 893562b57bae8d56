"""Pack samples into rows of 128 pieces, so that every batch has one shape and little padding."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from training.encoder.device import DEVICE, HALF
from training.encoder.student import POSITIONS


@dataclass(frozen=True)
class Batch:
    """Rows of samples. The samples in a row have one length, and each starts with the marker."""

    ids: Tensor
    places: Tensor  # Each piece's place in its sample.
    slots: Tensor  # Each piece's sample, counted along its row.
    samples: Tensor  # The number of each sample in the training set.
    owners: Tensor  # Each piece's place in `samples`; one past the end for padding.
    lengths: Tensor

    def mask(self) -> Tensor:
        """What keeps attention within a sample."""
        apart = self.slots[:, None, :, None] != self.slots[:, None, None, :]
        return apart.to(HALF) * -1e4

    def means(self, features: Tensor) -> Tensor:
        """Each sample's mean of its pieces' features."""
        sums = torch.zeros(len(self.samples) + 1, features.shape[-1], device=DEVICE)
        sums = sums.index_add(0, self.owners.flatten(), features.flatten(0, 1).float())
        return sums[:-1] / self.lengths[:, None]


def batches(ids: Tensor, spans: Tensor, marker: int, rows: int) -> Iterator[Batch]:
    """Endless shuffled batches of the samples, which are `spans` of `ids`."""
    lengths = (spans.diff()[:, 0] + 1).clamp(max=POSITIONS)
    columns = torch.arange(POSITIONS, device=DEVICE)
    while True:
        order = torch.randperm(len(spans), device=DEVICE)
        ordered, by_length = lengths[order].sort(stable=True)
        order = order[by_length]
        rank = torch.arange(len(order), device=DEVICE) - torch.searchsorted(ordered, ordered)
        firsts = (rank % (POSITIONS // ordered) == 0).nonzero()[:, 0]
        counts = firsts.diff(append=firsts.new_full((1,), len(order)))
        steps = torch.randperm(len(firsts), device=DEVICE)[: len(firsts) // rows * rows]
        steps = steps.view(-1, rows)
        # The sizes are read once an epoch: reading one each step would stall the GPU.
        for step, size in zip(steps, counts[steps].sum(1).tolist(), strict=True):
            first, count = firsts[step, None], counts[step, None]
            slots, places = columns // ordered[first], columns % ordered[first]
            filled = slots < count
            sample = order[first + slots * filled]
            pieces = ids[spans[:, 0][sample] + (places - 1).clamp(min=0)]
            owners = (count.cumsum(0) - count + slots).masked_fill(~filled, size)
            samples = order.new_empty(size + 1).scatter_(0, owners.flatten(), sample.flatten())[:-1]
            pieces = pieces.masked_fill(places == 0, marker)
            yield Batch(pieces, places, slots, samples, owners, lengths[samples])
