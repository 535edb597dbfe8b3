import pytest

from sie.simplicity.neutrality import steering


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Have you considered delaying?", "Have you considered"),
        ("Shouldn’t you wait?", "Shouldn’t you"),
        ("If cash is short, why not lease?", "why not"),
        ("Wouldn't it be better to wait?", "Wouldn't it"),
        ("Would it be wiser to wait?", "Would it be wiser"),
        ("The price holds, doesn't it?", "doesn't it"),
        ("Leasing is recommended.", "recommended"),
        ("Leeds is our best option.", "best option"),
        ("This gives the optimal mix.", "optimal"),
        ("Clearly the lease is cheaper.", "Clearly"),
        ("On balance we should wait.", "we should"),
    ],
)
def test_advice_and_leading_turns_are_named(text: str, phrase: str) -> None:
    assert steering(text) == (phrase,)


@pytest.mark.parametrize(
    "text",
    [
        "Who pays for this next year?",
        "Which parts don't you stock?",
        "Which suppliers have you considered?",
        "What is the best-case lead time?",
        "Who should sign?",
        "Optimises for margin and sacrifices speed.",
        "Dana said “we should clearly wait”.",
        'Who wrote "the best option"?',
    ],
)
def test_neutral_words_and_quotations_do_not_steer(text: str) -> None:
    assert steering(text) == ()
