"""Turn an exported model back into a checkpoint, so that its training can go on."""

from pathlib import Path

import onnx
import torch
from torch import nn

from training.encoder.student import WIDTH
from training.entailment.student import Student


def restore(out: Path, work: Path) -> None:
    """The graph's nodes come in the order of the student's modules."""
    graph = onnx.load(out / "entailment.onnx").graph
    nodes, student = list(graph.node), Student().requires_grad_(False)
    held = {t.name: torch.tensor(onnx.numpy_helper.to_array(t).copy()) for t in graph.initializer}
    linears = (
        (held[node.input[1]].T * held[node.input[3]][:, None], held[node.input[6]])
        for node in nodes
        if node.op_type == "MatMulIntegerToFloat"
    )
    norms = (
        (held[nodes[at + 2].input[1]] / WIDTH**0.5, held[nodes[at + 3].input[1]])
        for at, node in enumerate(nodes)
        if node.op_type == "Sub" and nodes[at + 1].op_type == "LpNormalization"
    )
    for name, module in student.named_modules():
        if isinstance(module, nn.Linear | nn.LayerNorm):
            source = linears if isinstance(module, nn.Linear) else norms
            parts = [next(source) for _ in range(3 if name.endswith("attend") else 1)]
            module.weight.data, module.bias.data = map(torch.cat, zip(*parts, strict=True))
    for own in (student.places, student.sides, student.matched):
        own.data = next(each for each in held.values() if each.shape == own.shape)
    torch.save((student.state_dict(), None, 0, 0), work / "checkpoint.pt")
