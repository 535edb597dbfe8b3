"""Plain fields, read in one step each. The stock executor spends most of a large reply on them.

A field is plain if it is an attribute, or a method that takes nothing and awaits nothing, and
if all that is selected beneath it is plain too. At any fault the stock executor starts that
field again, so errors and nulls are always its own.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from operator import attrgetter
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
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

_Step = Callable[[Any], Any]


class ProjectingExecutor(StrawberryGraphQLCoreExecutionContext):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Each entry holds its selection, so that no other can be given the same id.
        self._steps: dict[tuple[str, int, int], tuple[_Step | None, FieldDetailsList]] = {}

    def execute_field(self, parent: Any, source: Any, selection: Any, *rest: Any) -> Any:
        if step := self._planned(self._field, parent, selection):
            try:
                return step(source)
            except Exception:
                pass
        return super().execute_field(parent, source, selection, *rest)

    def complete_value(
        self, kind: Any, selection: Any, info: Any, path: Any, value: Any, position: Any
    ) -> Any:
        if step := self._planned(self._value, kind, selection):
            try:
                return step(value)
            except Exception:
                pass
        return super().complete_value(kind, selection, info, path, value, position)

    def _planned(
        self, plan: Callable[..., _Step | None], kind: object, selection: FieldDetailsList
    ) -> _Step | None:
        key = (plan.__name__, id(kind), id(selection))
        if (known := self._steps.get(key)) is None:
            known = self._steps[key] = (plan(kind, selection), selection)
        return known[0]

    def _field(self, parent: GraphQLObjectType, selection: FieldDetailsList) -> _Step | None:
        name = selection[0].node.name.value
        if name == "__typename":
            return lambda _: parent.name
        read = _reader(parent, name)
        if read and (complete := self._value(parent.fields[name].type, selection)):
            return lambda source: complete(read(source))
        return None

    def _value(self, kind: GraphQLOutputType, selection: FieldDetailsList) -> _Step | None:
        if isinstance(kind, GraphQLNonNull):
            return self._present(kind.of_type, selection)
        complete = self._present(kind, selection)
        return complete and (lambda value: None if value is None else complete(value))

    def _present(self, kind: GraphQLOutputType, selection: FieldDetailsList) -> _Step | None:
        """The step raises if it is given None."""
        if is_leaf_type(kind):
            return _leaf(kind)
        if isinstance(kind, GraphQLList):
            each = self._value(kind.of_type, selection)
            return each and (lambda values: [each(value) for value in _listed(values)])
        if not isinstance(kind, GraphQLObjectType) or kind.is_type_of:
            return None
        selected = self.collect_subfields(kind, selection).grouped_field_set
        steps = [(key, self._field(kind, inner)) for key, inner in selected.items()]
        plain = [(key, step) for key, step in steps if step]
        return partial(_object, plain) if len(plain) == len(steps) else None


@cache
def _leaf(kind: GraphQLLeafType) -> _Step:
    complete = partial(ProjectingExecutor.complete_leaf_value, kind)
    if isinstance(kind, GraphQLEnumType):
        # Strawberry searches an enum's values one by one.
        return lru_cache(typed=True)(complete)
    if kind is GraphQLString or kind is GraphQLID:
        return lambda value: value if type(value) is str else complete(value)
    return complete


def _object(steps: list[tuple[str, _Step]], source: object) -> dict[str, Any]:
    if source is None:
        raise TypeError
    return {key: step(source) for key, step in steps}


def _listed(values: object) -> list[Any] | tuple[Any, ...]:
    """Any other iterable might be used up before the stock executor had its turn."""
    if isinstance(values, list | tuple):
        return values
    raise TypeError


@cache
def _reader(parent: GraphQLObjectType, name: str) -> _Step | None:
    published = parent.fields.get(name)
    field = published and published.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    if not field or field.extensions:
        return None
    if field.base_resolver is None:
        return attrgetter(field.python_name)
    is_plain = list(field.base_resolver.signature.parameters) == ["self"] and not field.is_async
    return field.base_resolver.wrapped_func if is_plain else None
