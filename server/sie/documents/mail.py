"""Saved mail messages, opened into their parts.

Not through xberg, whose mail reader prints the style sheets and scripts of HTML messages.
"""

import datetime
import email
import email.policy
from dataclasses import dataclass
from email.message import MIMEPart

from sie.documents.decoding import decode, storable
from sie.documents.formats import CORRUPT
from sie.documents.webpage import read_webpage
from sie.errors import BadInputError

_HEADERS = ("From", "To", "Cc", "Date")
_VAGUE_CHARSETS = (None, "", "us-ascii", "unknown-8bit")


@dataclass(frozen=True)
class Mail:
    subject: str | None
    date: datetime.date | None
    headers: list[str]
    body: str
    attachments: list[tuple[str, bytes]]


def read_mail(content: bytes) -> Mail:
    message = email.message_from_bytes(
        content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
    )
    if not any(name in message for name in (*_HEADERS, "Subject")):
        raise BadInputError(CORRUPT)
    try:
        sent = message["Date"].datetime if "Date" in message else None
        body = message.get_body(("html", "plain"))
        return Mail(
            subject=storable(" ".join(message.get("Subject", "").split())) or None,
            date=sent.date() if sent else None,
            headers=[storable(f"{name}: {message[name]}") for name in _HEADERS if name in message],
            body="" if body is None else _body(body),
            attachments=[
                attachment
                for part in message.iter_attachments()
                if (attachment := _attachment(part))
            ],
        )
    except LookupError as error:
        raise BadInputError(f"The message cannot be decoded ({error}). Save it as PDF.") from error
    except (ValueError, AttributeError, RecursionError) as error:
        raise BadInputError(CORRUPT) from error


def _body(part: MIMEPart) -> str:
    declared = part.get_content_charset() not in _VAGUE_CHARSETS
    text = storable(part.get_content()) if declared else decode(_payload(part))
    return read_webpage(text)[0] if part.get_content_subtype() == "html" else text.strip()


def _attachment(part: MIMEPart) -> tuple[str, bytes] | None:
    if part.get_content_type() == "message/rfc822":
        return "Forwarded message.eml", part.get_content().as_bytes()
    name = part.get_filename()
    return (storable(" ".join(name.split())), _payload(part)) if name else None


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
