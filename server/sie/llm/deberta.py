"""A DeBERTa-v3 classifier, run from its published weights: PyTorch would add gigabytes."""

import json
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

from sie.llm.embeddings import Vectors

FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Up to this distance the model has an embedding for each one. Beyond it, they share buckets.
_TRUNCATION = Truncation(max_length=128)


class Classifier:
    """Weights are read as each is used, so that the whole model is never held in memory."""

    def __init__(self, folder: Path) -> None:
        config, tokenizer, weights = (folder / name for name in FILES)
        self._config = json.loads(config.read_text(encoding="utf-8"))
        self._weights = safe_open(weights, "numpy")
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()

    def log_odds(self, pairs: Sequence[tuple[str, str]], label: str) -> list[float]:
        """Of that label against all the others, for each pair of texts."""
        encode = partial(self._tokenizer.encode, encode_special_tokens=True, padding=None)
        logits = self._logits([encode(pair, truncation=_TRUNCATION).ids for pair in pairs])
        at = self._config["label2id"][label]
        return [float(it[at] - np.logaddexp.reduce(np.delete(it, at))) for it in logits]

    def _logits(self, texts: Sequence[Sequence[int]]) -> Vectors:
        """The texts lie end to end in one matrix, with a row for each token."""
        words = self._weights.get_slice("deberta.embeddings.word_embeddings.weight")
        tokens = np.vstack([words[id_ : id_ + 1] for text in texts for id_ in text])
        hidden = self._norm("deberta.embeddings.LayerNorm", tokens.astype(np.float32))
        starts = np.cumsum([0, *map(len, texts)])[:-1]
        zero, reach = self._config["position_buckets"], max(map(len, texts))
        distances = self._read("deberta.encoder.rel_embeddings.weight")[zero - reach : zero + reach]
        distances = self._norm("deberta.encoder.LayerNorm", distances)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"deberta.encoder.layer.{number}"
            attended = self._attention(f"{layer}.attention.self", hidden, starts, distances)
            hidden = self._residual(f"{layer}.attention.output", attended, hidden)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", hidden))
            hidden = self._residual(f"{layer}.output", widened, hidden)
        return self._linear("classifier", _gelu(self._linear("pooler.dense", hidden[starts])))

    def _attention(
        self, name: str, hidden: Vectors, starts: np.ndarray, distances: Vectors
    ) -> Vectors:
        rows, heads = np.vstack([distances, hidden]), self._config["num_attention_heads"]

        def projected(part: str) -> list[Vectors]:
            by_head = self._linear(f"{name}.{part}_proj", rows).reshape(len(rows), heads, -1)
            return np.split(by_head.swapaxes(0, 1), starts + len(distances), axis=1)

        (distance_query, *queries), (distance_key, *keys), (_, *values) = map(
            projected, ("query", "key", "value")
        )
        attended = []
        for query, key, value in zip(queries, keys, values, strict=True):
            here, there = np.indices((query.shape[1],) * 2)
            distance = here - there + len(distances) // 2
            scores = query @ key.mT
            scores += (query @ distance_key.mT)[:, here, distance]
            scores += (key @ distance_query.mT)[:, there, distance]
            shares = np.exp((scores - scores.max(-1, keepdims=True)) / math.sqrt(3 * key.shape[-1]))
            attended.append(np.hstack(shares @ value / shares.sum(-1, keepdims=True)))
        return np.vstack(attended)

    def _residual(self, name: str, rows: Vectors, before: Vectors) -> Vectors:
        return self._norm(f"{name}.LayerNorm", self._linear(f"{name}.dense", rows) + before)

    def _linear(self, name: str, rows: Vectors) -> Vectors:
        return rows @ self._read(f"{name}.weight").T + self._read(f"{name}.bias")

    def _norm(self, name: str, rows: Vectors) -> Vectors:
        spread = np.sqrt(rows.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        standard: Vectors = (rows - rows.mean(-1, keepdims=True)) / spread
        return standard * self._read(f"{name}.weight") + self._read(f"{name}.bias")

    def _read(self, name: str) -> Vectors:
        return np.asarray(self._weights.get_tensor(name), np.float32)


def _gelu(x: Vectors) -> Vectors:
    return np.asarray(x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))))
