from hypothesis import given, settings
from hypothesis import strategies as st

from sie.simplicity.answerability import is_answerable
from sie.simplicity.assessment import assess
from sie.simplicity.atomicity import is_atomic
from sie.simplicity.decomposition import decompose
from sie.simplicity.neutrality import steering
from sie.simplicity.plain_language import in_plain_language
from sie.simplicity.strategy import Strategy, investigation_strategy

PHRASES = (
    "What is|what are|who|how often|when|which|is it|does it|and|and|or|but|,|,|?|;|:|.|(|)|/|“|”|"
    "\"|'|the|cost|risks|of|between|if|pays|keep|Leeds|viable|business case|we should|a|An|prior|"
    "in order to|utilize|additional|Who experiences this problem|İ"
)
phrases = st.lists(st.sampled_from(PHRASES.split("|")), max_size=14).map(" ".join)
texts = phrases | phrases.map("What is the {}?".format) | st.text(max_size=60)
quotable = phrases.map(lambda text: text.replace("“", "").replace("”", ""))
quickly = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@quickly
@given(texts)
def test_the_verdict_agrees_with_its_evidence(text: str) -> None:
    assessment = assess(text)
    assert assessment.acceptable == (not assessment.reasons) == (assessment.cognitive_load < 0.5)
    assert 0 <= assessment.cognitive_load <= 1
    assert investigation_strategy(text) in Strategy
    if assessment.acceptable:
        assert assessment.primary_concept_count == 1
        assert is_atomic(text)
        assert is_answerable(text)


@quickly
@given(texts)
def test_every_part_is_acceptable_and_follows_its_prerequisites(text: str) -> None:
    earlier: set[str] = set()
    for part in decompose(text):
        assert assess(part.ask).acceptable
        assert part.key not in earlier
        assert set(part.prerequisites) <= earlier
        earlier.add(part.key)


@quickly
@given(texts)
def test_plain_language_is_idempotent(text: str) -> None:
    plain = in_plain_language(text)
    assert in_plain_language(plain) == plain


@quickly
@given(quotable, quotable)
def test_quoted_words_never_count_against_an_ask(first: str, second: str) -> None:
    ask = f"Which gives way first: “{first}” or “{second}”?"
    assert assess(ask).acceptable
    assert investigation_strategy(ask) is Strategy.CHOICE
    assert in_plain_language(ask) == ask
    assert not steering(ask)
