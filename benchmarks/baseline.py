"""Standard hybrid search, to compare with: BM25 and MiniLM on 800-character chunks, rank fusion."""

import math
from collections import Counter
from datetime import date
from pathlib import Path

import numpy as np
from semantic_text_splitter import TextSplitter

from sie.documents.extraction import extract
from sie.documents.manifest import read_manifest
from sie.llm.embeddings import Embedder
from sie.settings import Settings
from sie.text.terms import terms

K1, B, FUSION = 1.2, 0.75, 60


class Baseline:
    def __init__(self, corpus: Path) -> None:
        settings = Settings()
        self.embedder = Embedder(
            settings.embedding_model, settings.embedding_model_file, settings.model_cache_dir
        )
        self.chunks = [
            (entry.path, entry.date or date.min, chunk)
            for entry in read_manifest(corpus / "manifest.csv")
            for chunk in TextSplitter(800).chunks(extract(entry.file.read_bytes(), entry.path).text)
        ]
        self.counts = [Counter(terms(text)) for _, _, text in self.chunks]
        self.vectors = self.embedder.many([text for _, _, text in self.chunks])

    def search(self, query: str, as_of: date, limit: int) -> list[tuple[str, str]]:
        eligible = [index for index, (_, day, _) in enumerate(self.chunks) if day <= as_of]
        lexical = self._bm25(set(terms(query)), [self.counts[index] for index in eligible])
        dense = self.vectors[eligible] @ self.embedder.one(query)
        fused = sum(1 / (FUSION + 1 + np.argsort(np.argsort(-it))) for it in (lexical, dense))
        best = (self.chunks[eligible[position]] for position in np.argsort(-fused)[:limit])
        return [(path, text) for path, _, text in best]

    @staticmethod
    def _bm25(query: set[str], counts: list[Counter[str]]) -> np.ndarray:
        lengths = np.array([count.total() for count in counts])
        damping = K1 * (1 - B + B * lengths / lengths.mean())
        scores = np.zeros(len(counts))
        for term in sorted(query):
            frequency = np.array([count[term] for count in counts])
            holders = np.count_nonzero(frequency)
            rarity = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
            scores += rarity * frequency * (K1 + 1) / (frequency + damping)
        return scores
