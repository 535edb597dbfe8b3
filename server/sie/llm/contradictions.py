"""Whether one sentence contradicts another, by a classifier on this machine. It writes no text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Self

from sie.errors import UnavailableError
from sie.llm.deberta import FILES, Classifier
from sie.settings import Settings

_OFF = "off"

Pair = tuple[str, str]


@dataclass(frozen=True)
class Referee:
    """Names a model by its folder, or its name on huggingface.co. It is loaded on first use."""

    model: str
    cache_dir: Path

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        model = settings.contradiction_model
        return None if model == _OFF else cls(model, settings.model_cache_dir)

    def log_odds(self, pairs: Sequence[Pair]) -> list[float]:
        """That the first of each pair makes the second false. About half a second a pair."""
        try:
            return _classifier(self).log_odds(pairs, "contradiction")
        except Exception as fault:  # The hub, its HTTP client and two file readers share no type.
            raise UnavailableError(
                f"Cannot use the contradiction model {self.model} ({type(fault).__name__}). It is "
                f"downloaded once, from huggingface.co into {self.cache_dir}. Check the network, "
                "that folder and SIE_CONTRADICTION_MODEL."
            ) from None

    def folder(self) -> Path:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        if Path(self.model).is_dir():
            return Path(self.model)
        fetch = partial(
            snapshot_download, self.model, cache_dir=self.cache_dir, allow_patterns=list(FILES)
        )
        with suppress(FileNotFoundError):
            kept = Path(str(fetch(local_files_only=True)))
            if all((kept / name).exists() for name in FILES):
                return kept
        with disable_progress_bars():
            return Path(str(fetch()))


@cache
def _classifier(referee: Referee) -> Classifier:
    return Classifier(referee.folder())
