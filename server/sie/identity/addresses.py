import re

from sie.errors import BadInputError
from sie.text import inputs

_EMAIL = re.compile(r"[^@\s<>,;\"()\[\]:\\]+@[^@\s<>,;\"()\[\]:\\]+")


def checked_email(email: str) -> str:
    email = inputs.required_text("email", email, 254).lower()
    if not _EMAIL.fullmatch(email):
        raise BadInputError(f"“{email}” is not an email address.")
    return email
