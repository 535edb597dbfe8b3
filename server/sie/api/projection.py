"""Plain fields, read in one step each. The stock executor spends most of a large reply on them.

A field is plain if it is an attribute, or a method that takes nothing and awaits nothing, and
if all that is selected beneath it is plain too. At any fault the stock executor starts that
field again, so errors and nulls are always its own.

A step takes a whole column: one field of all the objects at its depth. That spares most calls.
Its objects are msgspec's structs, which are smaller than dicts and quicker to make and to write.
"""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from types import NoneType
from typing import Any

from graphql import (
    GraphQLEnumType,
    GraphQLID,
    GraphQLLeafType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLString,
    is_leaf_type,
)
from graphql.execution.collect_fields import FieldDetailsList
from msgspec import Struct, defstruct
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

from sie.api.limits import QUERIES_REMEMBERED

_Step = Callable[[list[Any]], list[Any]]
_PLACE = attrgetter("node.loc.start")


class ProjectingExecutor(StrawberryGraphQLCoreExecutionContext):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Only @skip and @include make one selection differ from another of the same text.
        flags = tuple(it for it in self.variable_values.coerced.items() if type(it[1]) is bool)
        assert self.operation.loc
        self._steps = _steps_of(self.operation.loc.source.body, flags)

    def execute_field(self, parent: Any, source: Any, selection: Any, *rest: Any) -> Any:
        if step := self._planned(self._field, parent, selection):
            try:
                return step([source])[0]
            except Exception:
                pass
        return super().execute_field(parent, source, selection, *rest)

    def complete_value(
        self, kind: Any, selection: Any, info: Any, path: Any, value: Any, position: Any
    ) -> Any:
        if step := self._planned(self._value, kind, selection):
            try:
                return step([value])[0]
            except Exception:
                pass
        return super().complete_value(kind, selection, info, path, value, position)

    def _planned(
        self, plan: Callable[..., _Step | None], kind: object, selection: FieldDetailsList
    ) -> _Step | None:
        key = (plan.__name__, kind, *map(_PLACE, selection))
        if key not in self._steps:
            self._steps[key] = plan(kind, selection)
        return self._steps[key]

    def _field(self, parent: GraphQLObjectType, selection: FieldDetailsList) -> _Step | None:
        name = selection[0].node.name.value
        if name == "__typename":
            return lambda sources: [parent.name] * len(sources)
        read = _reader(parent, name)
        if read and (complete := self._value(parent.fields[name].type, selection)):
            return lambda sources: complete(list(map(read, sources)))
        return None

    def _value(self, kind: GraphQLOutputType, selection: FieldDetailsList) -> _Step | None:
        if isinstance(kind, GraphQLNonNull):
            return self._present(kind.of_type, selection)
        complete = self._present(kind, selection)
        return complete and partial(_optional, complete)

    def _present(self, kind: GraphQLOutputType, selection: FieldDetailsList) -> _Step | None:
        """The step raises if it is given None."""
        if is_leaf_type(kind):
            return _leaf(kind)
        if isinstance(kind, GraphQLList):
            each = self._value(kind.of_type, selection)
            return each and partial(_lists, each)
        if not isinstance(kind, GraphQLObjectType) or kind.is_type_of:
            return None
        selected = self.collect_subfields(kind, selection).grouped_field_set
        steps = [step for inner in selected.values() if (step := self._field(kind, inner))]
        if len(steps) < len(selected):
            return None
        # A key may be any name, and an attribute may not.
        keys = {f"_{place}": key for place, key in enumerate(selected)}
        return partial(_objects, defstruct(kind.name, list(keys), rename=keys, gc=False), steps)


@lru_cache(QUERIES_REMEMBERED)
def _steps_of(query: str, flags: Hashable) -> dict[Hashable, _Step | None]:
    """Shared by all who send this query. A step holds nothing of a caller or a reply."""
    return {}


@cache
def _leaf(kind: GraphQLLeafType) -> _Step:
    complete: Callable[[Any], Any] = partial(ProjectingExecutor.complete_leaf_value, kind)
    if isinstance(kind, GraphQLEnumType):
        # Strawberry searches an enum's values one by one.
        complete = lru_cache(typed=True)(complete)
    as_it_is = {str} if kind is GraphQLString or kind is GraphQLID else set()
    return lambda values: values if {*map(type, values)} <= as_it_is else [*map(complete, values)]


def _optional(complete: _Step, values: list[Any]) -> list[Any]:
    present = iter(complete([it for it in values if it is not None]))
    return [None if it is None else next(present) for it in values]


def _objects(shape: type[Struct], steps: list[_Step], sources: list[Any]) -> list[Any]:
    if NoneType in map(type, sources):
        raise TypeError
    return [*map(shape, *[step(sources) for step in steps])]


def _lists(each: _Step, lists: list[Any]) -> list[Any]:
    # Any other iterable might be used up before the stock executor had its turn.
    if not {*map(type, lists)} <= {list, tuple}:
        raise TypeError
    items = each([*chain.from_iterable(lists)])
    return [items[start:end] for start, end in pairwise(accumulate(map(len, lists), initial=0))]


@cache
def _reader(parent: GraphQLObjectType, name: str) -> Callable[[Any], Any] | None:
    published = parent.fields.get(name)
    field = published and published.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    if not field or field.extensions:
        return None
    if field.base_resolver is None:
        return attrgetter(field.python_name)
    is_plain = list(field.base_resolver.signature.parameters) == ["self"] and not field.is_async
    return field.base_resolver.wrapped_func if is_plain else None
