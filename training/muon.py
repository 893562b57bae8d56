"""The Muon optimiser (Jordan et al., 2024), for all matrices in one batch.

The students' matrices are so small that stepping them one by one would take as long as the network.
"""

import torch

MOMENTUM = 0.95
# The quintic Newton-Schulz iteration that takes singular values to about 1.
_COEFFICIENTS, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5


class Muon(torch.optim.Optimizer):
    def __init__(
        self,
        matrices: list[torch.Tensor],
        lr: float,
        weight_decay: float,
        precision: torch.dtype = torch.float32,
    ) -> None:
        """The update is made orthogonal in `precision`."""
        self.precision = precision
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        matrices = group["params"]
        wide = [(m, m.grad) if len(m) <= m.shape[1] else (m.T, m.grad.T) for m in matrices]
        sizes = [matrix.shape for matrix, _ in wide]
        # Padding with zeros changes no singular value.
        gradient = matrices[0].new_zeros(len(wide), *map(max, zip(*sizes, strict=True)))
        for padded, (_, grad), (rows, columns) in zip(gradient, wide, sizes, strict=True):
            padded[:rows, :columns] = grad
        momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradient))
        update = gradient.lerp(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
        update = (update / (update.norm(dim=(1, 2), keepdim=True) + 1e-12)).to(self.precision)
        a, b, c = _COEFFICIENTS
        for _ in range(_ITERATIONS):
            gram = update @ update.mT
            update = update.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), update, beta=a)
        torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
        for padded, (matrix, _), (rows, columns) in zip(update, wide, sizes, strict=True):
            # Scaled to the size of an AdamW step, so that one learning rate serves both.
            matrix.add_(padded[:rows, :columns], alpha=-group["lr"] * 0.2 * columns**0.5)
