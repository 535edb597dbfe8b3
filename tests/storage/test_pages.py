import base64
from datetime import UTC
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sie.errors import BadInputError
from sie.storage.pages import PageRequest, cursor


@given(st.datetimes(timezones=st.just(UTC)), st.uuids())
def test_a_cursor_names_its_row_exactly(created_at, row_id):
    after = cursor(SimpleNamespace(created_at=created_at, id=row_id))
    assert PageRequest.parse(5, after).arguments == (created_at, row_id, 6)


@given(st.text() | st.binary().map(lambda it: base64.urlsafe_b64encode(it).decode()))
@example(base64.urlsafe_b64encode(b"0001-01-01T00:00+05:00 " + b"0" * 32).decode())
def test_anything_else_is_refused(after):
    with pytest.raises(BadInputError, match="not a cursor"):
        PageRequest.parse(5, after)
