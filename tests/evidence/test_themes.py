from dataclasses import replace

import numpy as np
import pytest

from sie.decisions.model import Brief
from sie.evidence import themes
from sie.llm.embeddings import Embedder
from sie.settings import Settings

EMBEDDER = Embedder.of(Settings())

EVERYDAY = {
    "Put our tiles on the shelves of a DIY chain": "partnerships",
    "Make staff sign in with a second step": "security",
    "Hold the potters' annual meeting in Porto": "events",
    "Let three glazers go after Christmas": "job_cuts",
    "Stop selling tiles abroad": "withdrawal",
    "Start selling tiles in Spain": "expansion",
    "Borrow from the bank to pay for clay": "financing",
    "Replace cracked tiles free for ten years": "warranty",
    "Give builders sixty days to settle their bills": "credit",
    "Drop the weekly kiln report that nobody reads": "process",
    "Have an agency answer the phones": "outsourcing",
    "Keep our glaze recipes to ourselves": "licensing",
}


def test_most_themes_are_recognised_in_everyday_words():
    missed = [it for it, theme in EVERYDAY.items() if theme not in themes.of(Brief(it), EMBEDDER)]
    assert len(missed) <= 2, missed


@pytest.mark.parametrize("title", ["Decide", "Zxqv blorp", "?"])
def test_no_theme_is_evident_in_words_that_say_nothing(title):
    assert max(themes.of(Brief(title), EMBEDDER).values()) < 0.45


def test_kept_vectors_are_the_same_even_if_their_file_is_cut_short(tmp_path, monkeypatch):
    texts = ["A kiln", "A glaze"]
    vectors = EMBEDDER.many(texts)
    monkeypatch.setattr(Embedder, "many", lambda *_: vectors)
    embedder = replace(EMBEDDER, cache_dir=tmp_path)
    embedder.kept(texts)
    (file,) = tmp_path.glob("*.npy")
    whole = file.read_bytes()

    for length in (0, 20, len(whole) - 1, len(whole)):
        file.write_bytes(whole[:length])
        assert np.array_equal(embedder.kept(texts), vectors)
        assert file.read_bytes() == whole


def test_texts_embedded_side_by_side_keep_their_order(settings):
    embedder, texts = Embedder.of(settings), [f"kiln {'log ' * n}" for n in range(30, 0, -3)]
    assert np.array_equal(embedder.side_by_side(texts), embedder.many(texts))
