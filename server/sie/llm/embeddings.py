"""Text to unit vectors, computed on this machine."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from sie.errors import UnavailableError
from sie.settings import Settings
from sie.text import wording

if TYPE_CHECKING:
    from fastembed import TextEmbedding

Vectors = NDArray[np.float32]

# Small models are trained on about 256 tokens, and attention costs the square of the length.
_MAX_CHARS = 1200
# fastembed refuses a model that two threads register at once.
_LOADING = Lock()
_THREADS = ThreadPoolExecutor(2)


@dataclass(frozen=True)
class Embedder:
    """Names a mean-pooled ONNX model. Each process loads it on first use."""

    model: str
    file: str
    cache_dir: Path

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            settings.embedding_model, settings.embedding_model_file, settings.model_cache_dir
        )

    @property
    def name(self) -> str:
        return f"{self.model}/{self.file}"

    def one(self, text: str) -> Vectors:
        return _embed(self, text[:_MAX_CHARS])

    def many(self, texts: Sequence[str]) -> Vectors:
        """Singly, because a quantised model's vectors vary with the rest of the batch."""
        return np.array([self.one(text) for text in texts], dtype=np.float32)

    def side_by_side(self, texts: Sequence[str]) -> Vectors:
        """Like `many`, on two cores, for someone who is waiting."""
        return np.array(list(_THREADS.map(self.one, texts)), dtype=np.float32)

    def kept(self, texts: Sequence[str]) -> Vectors:
        """For our own wording, which would otherwise cost every start some seconds."""
        file = self.cache_dir / f"wording-{wording.digest(1, self.name, texts)}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(file))
        vectors = self.many(texts)
        # The folder may be read-only, and a file that is cut short does not load.
        with suppress(OSError):
            np.save(file, vectors)
        return vectors


def unit(vector: Vectors) -> Vectors:
    return vector / np.float32(np.linalg.norm(vector) or 1)


@lru_cache(maxsize=4096)
def _embed(embedder: Embedder, text: str) -> Vectors:
    with _LOADING:
        model = _load(embedder)
    (vector,) = model.embed([text])
    return vector.astype(np.float32)


@cache
def _load(embedder: Embedder) -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        embedder.name, PoolingType.MEAN, True, ModelSource(hf=embedder.model), 0, embedder.file
    )
    try:
        return TextEmbedding(embedder.name, cache_dir=str(embedder.cache_dir), threads=1)
    except ValueError as fault:
        raise UnavailableError(
            f"Cannot load the embedding model {embedder.name}. It is downloaded once, from "
            f"huggingface.co into {embedder.cache_dir}. Check the network and SIE_EMBEDDING_MODEL."
        ) from fault
