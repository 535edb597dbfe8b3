"""Generated scenarios must not steer, by their words or by how much is said of each."""

from collections.abc import Mapping

from sie.scenarios.model import Content, Neutrality, Statement
from sie.simplicity.neutrality import steering

MAX_DETAIL_RATIO = 2.0
# Below this many words a scenario is all but empty, and a ratio would mean nothing.
_FLOOR_WORDS = 60


def neutralised(scenarios: Mapping[str, Content]) -> tuple[dict[str, Content], Neutrality]:
    plain = {key: _without_steering(content) for key, content in scenarios.items()}
    balanced = dict(plain)
    while _ratio(balanced) > MAX_DETAIL_RATIO:
        key = max(balanced, key=lambda key: _detail(balanced[key]))
        if (spare := _spare(key, balanced)) is None:
            break
        balanced[key] = balanced[key].keeping(spare.__ne__)
    ratio = _ratio(balanced)
    return balanced, Neutrality(
        passed=ratio <= MAX_DETAIL_RATIO,
        steering_statements_removed=_count(scenarios) - _count(plain),
        statements_trimmed_for_balance=_count(plain) - _count(balanced),
        detail_ratio=round(ratio, 2),
    )


def _without_steering(content: Content) -> Content:
    """An attributed quotation may hold an opinion. A trade-off is published bare, so it may not."""
    bare = {*content.optimizes_for, *content.sacrifices}
    return content.keeping(lambda it: not steering(it.text if it in bare else it.shown))


def _spare(key: str, scenarios: Mapping[str, Content]) -> Statement | None:
    """The longest statement that only this scenario makes, where its heading has another."""
    content = scenarios[key]
    shared = {it for other in scenarios if other != key for it in scenarios[other].statements()}
    headings = (content.optimizes_for, content.sacrifices, *content.perspectives.values())
    spare = [it for said in headings for it in said[1:] if it not in shared]
    return max(spare, key=lambda it: len(it.text), default=None)


def _detail(content: Content) -> int:
    return max(_FLOOR_WORDS, sum(len(it.text.split()) for it in content.statements()))


def _ratio(scenarios: Mapping[str, Content]) -> float:
    details = [_detail(content) for content in scenarios.values()]
    return max(details) / min(details)


def _count(scenarios: Mapping[str, Content]) -> int:
    return sum(1 for content in scenarios.values() for _ in content.statements())
