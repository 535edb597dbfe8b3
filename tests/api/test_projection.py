"""The projecting executor gives what the stock one gives, on good values and on bad."""

import asyncio
from datetime import date
from enum import Enum

import pytest
import strawberry
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import to_builtins
from strawberry.scalars import JSON
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext as Stock

from sie.api.projection import ProjectingExecutor


@strawberry.enum
class Colour(Enum):
    RED = "red"
    BLUE = "blue"


@strawberry.type
class Node:
    id: strawberry.ID
    text: str | None
    count: int = strawberry.field(name="number")
    colour: Colour
    day: date | None
    extra: JSON
    words: list[str] | None
    child: "Node | None"
    children: list["Node"]
    gaps: list["Node | None"]

    @strawberry.field
    def shout(self) -> str | None:
        return self.text.upper()

    @strawberry.field
    def first(self) -> "Node":
        return self.children[0]

    @strawberry.field
    def once(self) -> list["Node"] | None:
        return iter(self.children)

    @strawberry.field
    def times(self, by: int = 2) -> int:
        return self.count * by

    @strawberry.field
    async def later(self) -> "Node | None":
        return self.child


@strawberry.type
class Query:
    node: Node | None


class Quiet(strawberry.Schema):
    def process_errors(self, *_):
        pass


SCHEMAS = [Quiet(Query, execution_context_class=it) for it in (Stock, ProjectingExecutor)]
LEAVES = ["id", "text", "number", "colour", "day", "extra", "words", "shout", "__typename"]
BRANCHES = ["child", "children", "gaps", "first", "once", "later"]
LEAF = Node(
    **dict.fromkeys(["day", "extra", "words", "child", "children", "gaps"]),
    id=1,
    text="a",
    count=2,
    colour=Colour.RED,
)
WRONG = st.sampled_from([None, "text", 2**40, 1.5, [None], {}])


def mostly(right):
    return st.integers(0, 15).flatmap(lambda roll: WRONG if roll == 15 else right)


def nodes(depth):
    below = nodes(depth - 1) if depth else st.none()
    return st.builds(
        Node,
        id=mostly(st.integers(0, 9)),
        text=mostly(st.none() | st.text(max_size=3)),
        count=mostly(st.integers(-9, 9)),
        colour=mostly(st.sampled_from(Colour)),
        day=mostly(st.none() | st.dates()),
        extra=mostly(st.just({"a": [1]})),
        words=mostly(st.lists(st.text(max_size=2), max_size=2).map(tuple)),
        child=mostly(below),
        children=mostly(st.lists(below, max_size=2 * bool(depth))),
        gaps=mostly(st.lists(st.none() | below, max_size=2)),
    )


def selections(depth):
    fields = st.sampled_from([*LEAVES, "times(by: 3)", "other: text", "class: id", "_1: colour"])
    if depth:
        inner = selections(depth - 1)
        fields |= st.builds("{} {}".format, st.sampled_from(BRANCHES), inner)
        fields |= inner.map("... on Node {}".format)
    skipped = st.sampled_from(["{}", "{}", "{}", "... @skip(if: $flag) {{ {} }}"])
    parts = st.lists(st.builds(str.format, skipped, fields), min_size=1, max_size=4)
    return parts.map(lambda it: f"{{ {' '.join(it)} }}")


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@settings(max_examples=300)
@given(nodes(2), selections(3), st.booleans())
async def test_it_equals_the_stock_executor(node, selection, first_flag):
    query = f"query ($flag: Boolean!) {{ node @include(if: $flag) {{ id }} node {selection} }}"
    # Each run meets the steps that were planned for those before it.
    for flag in (first_flag, not first_flag, first_flag):
        stock, projected = [
            await it.execute(query, {"flag": flag}, None, Query(node=node)) for it in SCHEMAS
        ]
        await asyncio.sleep(0)
        assert repr(to_builtins(projected.data, builtin_types=[date])) == repr(stock.data)
        assert [it.formatted for it in projected.errors or ()] == [
            it.formatted for it in stock.errors or ()
        ]


async def test_operations_of_one_document_keep_their_own_selections():
    query = """query A { node { ...shared text } } query B { node { number ...shared } }
               fragment shared on Node { id }"""
    for name, wanted in [("A", {"id": "1", "text": "a"}), ("B", {"number": 2, "id": "1"})] * 2:
        result = await SCHEMAS[1].execute(query, None, None, Query(node=LEAF), name)
        assert to_builtins(result.data) == {"node": wanted}


async def test_plain_fields_never_reach_the_stock_executor(monkeypatch):
    monkeypatch.setattr(Stock, "execute_field", None)
    result = await SCHEMAS[1].execute("{ node { id colour shout } }", root_value=Query(node=LEAF))
    assert to_builtins(result.data) == {"node": {"id": "1", "colour": "RED", "shout": "A"}}
