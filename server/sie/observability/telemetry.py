"""Traces and metrics. Unless OTEL_* variables ask for them, nothing is set up or recorded."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from sie.errors import BadInputError

if TYPE_CHECKING:
    from sie.observability.otlp import Recorder

Attributes = dict[str, str | int]

_recorder: "Recorder | None" = None


def wanted_signals() -> list[str]:
    if _variable("SDK_DISABLED") == "true":
        return []
    return [signal for signal in ("TRACES", "METRICS") if _is_wanted(signal)]


@contextmanager
def exporting() -> Iterator[None]:
    """Sends what is left on the way out."""
    global _recorder
    if not (signals := wanted_signals()):
        yield
        return
    from sie.observability.otlp import Recorder

    _recorder = recorder = Recorder(signals)
    try:
        yield
    finally:
        _recorder = None
        recorder.close()


def measured(
    name: str, attributes: Attributes, headers: Mapping[str, str] | None = None
) -> AbstractContextManager[None]:
    """A span, and a point in the histogram `name.duration`.

    `attributes` is read at the end, and labels the metric too, so each must have few values.
    A request's `headers` make it a server span, which continues the caller's trace.
    """
    return _recorder.measured(name, attributes, headers) if _recorder else nullcontext()


def _is_wanted(signal: str) -> bool:
    has_endpoint = _otlp_option(signal, "ENDPOINT")
    exporter = _variable(f"{signal}_EXPORTER") or ("otlp" if has_endpoint else "none")
    if exporter == "none":
        return False
    if exporter != "otlp" or _otlp_option(signal, "PROTOCOL") not in ("", "http/protobuf"):
        raise BadInputError(
            f"Telemetry goes by OTLP over HTTP only. Set OTEL_{signal}_EXPORTER to otlp or none, "
            "and OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf."
        )
    return True


def _otlp_option(signal: str, name: str) -> str:
    return _variable(f"EXPORTER_OTLP_{signal}_{name}") or _variable(f"EXPORTER_OTLP_{name}")


def _variable(name: str) -> str:
    return os.environ.get(f"OTEL_{name}", "").strip().lower()
