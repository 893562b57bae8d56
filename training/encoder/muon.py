"""Muon (Jordan et al.): momentum with each matrix's update made orthogonal.

PyTorch's own goes matrix by matrix, which for a network this small takes longer than the step.
Here all the matrices are padded to one shape and treated at once; the padding stays zero.
"""

import torch
from torch import Tensor

from training.encoder.device import DEVICE, HALF

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
# An update's root mean square, as Adam's usually is, so that both take the same rates.
UPDATE_SIZE = 0.2


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})
        shapes = torch.tensor([_wide(matrix).shape for matrix in matrices])
        self.gradients = torch.zeros(len(matrices), *shapes.amax(0).tolist(), device=DEVICE)
        self.momentum = torch.zeros_like(self.gradients)
        self.sizes = (UPDATE_SIZE * shapes[:, 1, None, None].sqrt()).to(DEVICE)
        # Each matrix's part of `gradients`, which later holds its update.
        self.parts = []
        for matrix, padded, (rows, columns) in zip(matrices, self.gradients, shapes, strict=True):
            part = padded[:rows, :columns]
            self.parts.append(part if part.shape == matrix.shape else part.T)

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        for part, matrix in zip(self.parts, group["params"], strict=True):
            part.copy_(matrix.grad)
        self.momentum.lerp_(self.gradients, 1 - MOMENTUM)
        update = self.gradients.lerp(self.momentum, MOMENTUM)
        update = (update / update.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)).to(HALF)
        a, b, c = NEWTON_SCHULZ
        for _ in range(5):
            square = update @ update.mT
            update = update.baddbmm(square.baddbmm(square, square, beta=b, alpha=c), update, beta=a)
        torch.mul(update, self.sizes, out=self.gradients)
        for part, matrix in zip(self.parts, group["params"], strict=True):
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(part, alpha=group["lr"])


def _wide(matrix: Tensor) -> Tensor:
    return matrix if matrix.shape[0] <= matrix.shape[1] else matrix.T
