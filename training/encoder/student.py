"""The small encoder: the first layers of a BERT, pruned, and reshaped to run quickly on a CPU.

It scales vectors to a fixed length in place of LayerNorm, and uses ReLU in place of GELU: in ONNX
Runtime those two took a third of the time. Its last feed-forward layer is pooled halfway through,
so the second half runs once a text.
"""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, HEAD_WIDTH = 384, 6, 32
# The feed-forward width of each layer. This shape is 3.6 times as quick as MiniLM-L6 in int8.
INNER = (512, 512, 512, 768)
POSITIONS = 128
DIMENSIONS = 256
# What enters a matrix product is held within this, so that one fixed 8-bit scale serves any text.
CLIP = 6.0


def _rescale(states: Tensor) -> Tensor:
    return functional.rms_norm(states, (WIDTH,), eps=1e-9)


def _clip(states: Tensor) -> Tensor:
    return functional.hardtanh(states, -CLIP, CLIP)


class Layer(nn.Module):
    def __init__(self, inner: int, last: bool) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * HEADS * HEAD_WIDTH)
        self.mix = nn.Linear(HEADS * HEAD_WIDTH, WIDTH)
        self.expand = nn.Linear(WIDTH, inner)
        self.reduce = None if last else nn.Linear(inner, WIDTH)
        self.before_attention = nn.Parameter(torch.ones(WIDTH))
        self.before_expansion = nn.Parameter(torch.ones(WIDTH))

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        heads = self.attend(_clip(states)).unflatten(2, (3, HEADS, HEAD_WIDTH))
        query, key, value = (part.transpose(1, 2) for part in heads.unbind(2))
        mixed = functional.scaled_dot_product_attention(query, key, value, mask)
        mixed = self.mix(_clip(mixed.transpose(1, 2).flatten(2)))
        states = _rescale(states * self.before_attention + mixed)
        inner = functional.hardtanh(self.expand(_clip(states)), 0, CLIP)
        if self.reduce is None:
            return torch.cat((_clip(states).to(inner.dtype), inner), 2)
        return _rescale(states * self.before_expansion + self.reduce(inner))


class Student(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.pieces = nn.Embedding(vocabulary, WIDTH)
        self.places = nn.Embedding(POSITIONS, WIDTH)
        self.layers = nn.ModuleList(
            Layer(inner, number == len(INNER) - 1) for number, inner in enumerate(INNER)
        )
        self.project = nn.Linear(WIDTH + INNER[-1], DIMENSIONS)

    def forward(self, ids: Tensor, places: Tensor, mask: Tensor | None = None) -> Tensor:
        """Each piece's features. A text's vector is `project` of their mean."""
        states = _rescale(self.pieces(ids) + self.places(places))
        for layer in self.layers:
            states = layer(states, mask)
        return states


@torch.no_grad()
def pruned(bert: nn.Module, old: Tokenizer, new: Tokenizer, sample: Tensor) -> Student:
    """A student that starts as `bert`, less the heads and units that vary least on `sample`."""
    student = Student(new.get_vocab_size())
    # On the CPU: a GPU would be waited for once a piece.
    table = bert.embeddings.word_embeddings.weight.cpu()
    for piece, number in new.get_vocab().items():
        known = old.token_to_id(piece)
        parts = old.encode(piece, add_special_tokens=False).ids if known is None else [known]
        student.pieces.weight[number] = table[parts].sum(0) / len(parts) ** 0.5
    student.to(sample.device)
    places = bert.embeddings.position_embeddings.weight[:POSITIONS]
    student.places.weight.copy_(places + bert.embeddings.token_type_embeddings.weight[0])
    for embedding in (student.pieces, student.places):
        embedding.weight -= embedding.weight.mean(1, keepdim=True)

    seen = {}
    for module in bert.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(
                lambda each, x: seen.update({each: x[0].flatten(0, -2)})
            )
    bert(sample)

    def importance(linear: nn.Linear) -> Tensor:
        return seen[linear].var(0) * linear.weight.square().sum(0)

    def read(target: nn.Linear, sources: list[nn.Linear], kept: Tensor, norm: nn.Module) -> None:
        """LayerNorm's gain and shift move into the layers that read its output."""
        weight = torch.cat([source.weight[kept] for source in sources])
        target.weight.copy_(weight * norm.weight)
        target.bias.copy_(torch.cat([source.bias[kept] for source in sources]) + weight @ norm.bias)

    def write(target: nn.Linear, source: nn.Linear, kept: Tensor, norm: nn.Module) -> None:
        """What is pruned leaves its mean behind in the bias."""
        mean = seen[source].mean(0).index_fill(0, kept, 0)
        weight, bias = source.weight[:, kept], source.weight @ mean + source.bias + norm.bias
        target.weight.copy_(weight - weight.mean(0))
        target.bias.copy_(bias - bias.mean())

    norm = bert.embeddings.LayerNorm
    for layer, source, inner in zip(student.layers, bert.encoder.layer, INNER, strict=False):
        heads, mix = source.attention.self, source.attention.output
        best = importance(mix.dense).view(-1, HEAD_WIDTH).sum(1).topk(HEADS).indices
        kept = (best[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH).to(best)).flatten()
        read(layer.attend, [heads.query, heads.key, heads.value], kept, norm)
        write(layer.mix, mix.dense, kept, norm)
        layer.before_attention.copy_(norm.weight)
        kept = importance(source.output.dense).topk(inner).indices
        read(layer.expand, [source.intermediate.dense], kept, mix.LayerNorm)
        if layer.reduce is not None:
            write(layer.reduce, source.output.dense, kept, mix.LayerNorm)
        layer.before_expansion.copy_(mix.LayerNorm.weight)
        norm = source.output.LayerNorm
    return student
