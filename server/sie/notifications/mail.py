"""A notification as plain-text email."""

from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import unquote, urlsplit

import aiosmtplib

from sie.identity.model import User
from sie.notifications.model import Notification
from sie.settings import LOOPBACK_HOSTS

_TIMEOUT_SECONDS = 20


def compose(it: Notification, to: User, sender: str, public_url: str | None) -> EmailMessage:
    mail = EmailMessage()
    mail["From"], mail["To"] = sender, to.email
    # On one line, and with no "=?", which the mail library would decode into anything at all.
    mail["Subject"] = " ".join(f"{it.decision_title}: {it.message}".split()).replace("=?", "= ?")
    mail["Date"] = formatdate(it.created_at.timestamp())
    mail["Message-ID"] = f"<{it.id}@{sender.rpartition('@')[2].strip('> ')}>"
    mail["Auto-Submitted"] = "auto-generated"
    link = f"\n{public_url.rstrip('/')}/decisions/{it.decision_id}\n" if public_url else ""
    mail.set_content(f"{it.message}\n\nDecision: {it.decision_title}\n{link}")
    return mail


async def send(smtp_url: str, mail: EmailMessage) -> None:
    server = urlsplit(smtp_url)
    is_implicit_tls = server.scheme == "smtps"
    # Left to itself the library would send a password in the clear, if offered no STARTTLS.
    must_upgrade = (
        bool(server.password) and not is_implicit_tls and server.hostname not in LOOPBACK_HOSTS
    )
    await aiosmtplib.send(
        mail,
        hostname=server.hostname,
        port=server.port,
        username=server.username and unquote(server.username),
        password=server.password and unquote(server.password),
        use_tls=is_implicit_tls,
        start_tls=must_upgrade or None,
        timeout=_TIMEOUT_SECONDS,
    )
