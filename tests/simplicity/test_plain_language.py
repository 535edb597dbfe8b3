import pytest

from sie.simplicity.plain_language import in_plain_language


@pytest.mark.parametrize(
    ("formal", "plain"),
    [
        ("Prior to launch, who utilizes it?", "Before launch, who uses it?"),
        ("Who pays in the event that it fails?", "Who pays if it fails?"),
        ("Is an aforementioned site closed?", "Is an earlier site closed?"),
        ("UTILISE IT", "USE IT"),
        ("Who wrote “utilize prior to May”?", "Who wrote “utilize prior to May”?"),
        ("Who's utilizing Dana's van?", "Who's using Dana's van?"),
        ("Which line is under-utilized?", "Which line is under-utilized?"),
        ("Who runs Commencement Bay?", "Who runs Commencement Bay?"),
    ],
)
def test_formal_phrases_are_replaced_without_harming_the_rest(formal: str, plain: str) -> None:
    assert in_plain_language(formal) == plain
