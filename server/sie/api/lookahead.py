"""What a query may go on to select, so that nothing else need be read for it."""

import re
from functools import lru_cache

from strawberry.types import get_object_definition
from strawberry.utils.str_converters import to_camel_case

from sie.api.context import Info
from sie.api.limits import QUERIES_REMEMBERED

_WORD = re.compile(r"\w+", re.ASCII)


def may_select(info: Info) -> frozenset[str]:
    """All its words, which errs only towards reading too much."""
    return _words(info.query or "")


@lru_cache(QUERIES_REMEMBERED)
def _words(query: str) -> frozenset[str]:
    return frozenset(_WORD.findall(query))


def resolved_fields(published: type) -> frozenset[str]:
    """Those that are more than an attribute."""
    fields = get_object_definition(published, strict=True).fields
    return frozenset(to_camel_case(it.python_name) for it in fields if it.base_resolver)
