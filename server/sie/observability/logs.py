"""One JSON object a line on stderr, for our events and for those of libraries."""

import logging
import re
import traceback

import structlog
from structlog.typing import EventDict

# These keep values out of the start of a message. Any other library may quote its input there.
_PLAIN_SPOKEN = ("uvicorn", "asyncio", "pgqueuer", "opentelemetry")
_HANDLER_NAME = "sie"


def configure(level: str) -> None:
    """Libraries stay at warnings whatever the level: below that they log URLs and bodies."""
    stamps: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
    ]
    structlog.configure(
        processors=[*stamps, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: logging.getLogger("sie"),
    )
    logging.getLogger("sie").setLevel(level.upper())
    logging.captureWarnings(True)
    root = logging.getLogger()
    if any(handler.name == _HANDLER_NAME for handler in root.handlers):
        return
    handler = logging.StreamHandler()
    handler.name = _HANDLER_NAME
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[_without_values, *stamps],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.JSONRenderer(),
            ],
            use_get_message=False,
        )
    )
    root.addHandler(handler)


def described(fault: BaseException) -> dict[str, str]:
    """Without its message, which may quote what someone wrote."""
    stack = "".join(traceback.format_tb(fault.__traceback__))
    return {"fault": type(fault).__name__, "stack": stack}


def _without_values(_: object, __: str, event: EventDict) -> EventDict:
    record: logging.LogRecord = event["_record"]
    event.pop("exc_info", None)
    event.update(event="library_message", logger=record.name, at=f"{record.module}:{record.lineno}")
    if record.name.startswith(_PLAIN_SPOKEN):
        event["message"] = re.split(r"[\n(<:]", str(record.msg), maxsplit=1)[0].strip()
    if record.exc_info and record.exc_info[1]:
        event.update(described(record.exc_info[1]))
    return event
