"""Pure checks: nothing here looks up or connects to an address."""

import pytest

from sie.errors import BadInputError
from sie.notifications.addresses import checked_url

INTERNAL = """127.0.0.1 10.0.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 2130706433 0x7f.1 [::1]
    [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] localhost localhost. db erp.internal"""


@pytest.mark.parametrize("host", INTERNAL.split())
def test_an_internal_address_needs_the_operators_leave(host):
    with pytest.raises(BadInputError, match="internal"):
        checked_url(f"http://{host}/", allow_internal=False)
    assert checked_url(f"http://{host}/", allow_internal=True)


def test_a_public_name_is_accepted_only_as_a_plain_web_address():
    assert checked_url("https://example.com/a", allow_internal=False) == "https://example.com/a"
    for url in ("ftp://example.com", "https://a:b@example.com", "example.com"):
        with pytest.raises(BadInputError):
            checked_url(url, allow_internal=False)
