"""Whether one sentence contradicts another, by a classifier on this machine. It writes no text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import structlog

from sie.errors import UnavailableError
from sie.llm.deberta import FILES, Classifier

log = structlog.get_logger()
_classifier = cache(Classifier)


@cache
def fetch(model: str, cache_dir: Path) -> Path:
    """The folder of a model that is named by its folder, or by its name on huggingface.co."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if Path(model).is_dir():
        return Path(model)
    try:
        with disable_progress_bars():
            return Path(snapshot_download(model, cache_dir=cache_dir, allow_patterns=list(FILES)))
    except (OSError, ValueError) as fault:
        advice = (
            f"Cannot load the contradiction model {model}. It is downloaded once, from "
            f"huggingface.co into {cache_dir}. Check the network and SIE_CONTRADICTION_MODEL."
        )
        log.warning("model_unavailable", advice=advice)
        raise UnavailableError(advice) from fault


def log_odds(folder: Path, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """That the first of each pair makes the second false. About 0.1 s a pair."""
    return _classifier(folder).log_odds("contradiction", pairs)
