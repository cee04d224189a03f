"""How deep, how wide and how costly a valid operation is, found before it runs."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, Final, NamedTuple, cast

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLCompositeType,
    GraphQLField,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    OperationType,
    SelectionSetNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
    is_object_type,
    value_from_ast_untyped,
)

from api.limits import prices

_PAGED: Final = ("nodes", "edges")


class Size(NamedTuple):
    """The cost, the depth and the number of aliases of an operation, or of a part of one."""

    cost: float
    depth: int
    aliases: float  # a float, since fragments can double it at every level


class SizeEstimator:
    """Estimates the size of one operation. It measures again only when a page size changes."""

    def __init__(
        self, schema: GraphQLSchema, document: DocumentNode, operation: OperationDefinitionNode
    ) -> None:
        self._schema = schema
        self._operation = operation
        self._fragments = {
            each.name.value: each
            for each in document.definitions
            if isinstance(each, FragmentDefinitionNode)
        }
        self._defaults = {
            each.variable.name.value: value_from_ast_untyped(each.default_value)
            for each in operation.variable_definitions or ()
            if each.default_value
        }
        self._page_sizes: dict[str, int | None] = {}  # the variables that the size depends on
        self._variables: Mapping[str, Any] = {}
        self._fragment_sizes: dict[str, Size] = {}
        self._size = self._of_operation({})

    def size(self, variables: Mapping[str, Any]) -> Size:
        """The operation's size with these variables."""
        for name, page_size in self._page_sizes.items():
            if _page_size(variables.get(name, self._defaults.get(name))) != page_size:
                self._size = self._of_operation(variables)
                break
        return self._size

    def _of_operation(self, variables: Mapping[str, Any]) -> Size:
        kind = self._operation.operation
        root = cast(GraphQLCompositeType, self._schema.get_root_type(kind))
        self._variables = variables
        size = self._of_selections(self._operation.selection_set, root)
        self._variables, self._fragment_sizes = {}, {}
        if kind is OperationType.SUBSCRIPTION:
            return size._replace(cost=size.cost * prices.SUBSCRIPTION_FACTOR)
        return size

    def _of_selections(self, selections: SelectionSetNode, parent: GraphQLCompositeType) -> Size:
        # An object has one type, so of the fragments on different types only the dearest counts.
        costs: defaultdict[GraphQLCompositeType, float] = defaultdict(float)
        depth, aliases = 0, 0.0
        for selection in selections.selections:
            if isinstance(selection, FieldNode):
                on, size = parent, self._of_field(selection, parent)
            elif isinstance(selection, FragmentSpreadNode):
                name = selection.name.value
                fragment = self._fragments[name]
                on = self._condition(fragment, parent)
                if name not in self._fragment_sizes:
                    self._fragment_sizes[name] = self._of_selections(fragment.selection_set, on)
                size = self._fragment_sizes[name]
            else:
                assert isinstance(selection, InlineFragmentNode)
                on = self._condition(selection, parent)
                size = self._of_selections(selection.selection_set, on)
            costs[on if is_object_type(on) else parent] += size.cost
            depth, aliases = max(depth, size.depth), aliases + size.aliases
        return Size(costs.pop(parent, 0) + max(costs.values(), default=0), depth, aliases)

    def _of_field(self, node: FieldNode, parent: GraphQLCompositeType) -> Size:
        name = node.name.value
        field = cast(GraphQLField, self._schema.get_field(parent, name))
        inner = Size(0, 0, 0)
        if node.selection_set:
            inner_type = cast(GraphQLCompositeType, get_named_type(field.type))
            inner = self._of_selections(node.selection_set, inner_type)
        item = inner.cost + (prices.ROW if "first" in field.args else 0)
        own = self._own_cost(node, field, parent)
        if node.alias:
            own += len(node.alias.value) // prices.ALIAS_LETTERS_PER_FIELD
        return Size(
            cost=own + self._length(node, field, parent) * item,
            depth=inner.depth + (name != "ofType"),  # tools unwrap types to any depth, cheaply
            aliases=inner.aliases + (node.alias is not None),
        )

    def _own_cost(self, node: FieldNode, field: GraphQLField, parent: GraphQLCompositeType) -> int:
        name = node.name.value
        if parent is self._schema.mutation_type and name != "__typename":
            return prices.OPERATION
        with_arguments = (f"{name}({argument.name.value})" for argument in node.arguments or ())
        usual = prices.PAGE if "first" in field.args else 1
        names = (name, f"{parent.name}.{name}", *with_arguments)
        return max(prices.SURCHARGES.get(each, usual) for each in names)

    def _length(self, node: FieldNode, field: GraphQLField, parent: GraphQLCompositeType) -> float:
        """How many items the field is taken to return."""
        if "first" in field.args:
            return self._first(node) or _default_first(field)
        if known := prices.LENGTHS.get(f"{parent.name}.{node.name.value}"):
            return known
        if not is_list_type(get_nullable_type(field.type)) or node.name.value in _PAGED:
            return 1  # they were counted by the `first` above them
        return prices.LENGTHS.get(get_named_type(field.type).name, prices.USUAL_LENGTH)

    def _first(self, node: FieldNode) -> int | None:
        value = next((a.value for a in node.arguments or () if a.name.value == "first"), None)
        if not isinstance(value, VariableNode):
            return _page_size(value_from_ast_untyped(value)) if value else None
        name = value.name.value
        self._page_sizes[name] = _page_size(self._variables.get(name, self._defaults.get(name)))
        return self._page_sizes[name]

    def _condition(
        self, fragment: FragmentDefinitionNode | InlineFragmentNode, parent: GraphQLCompositeType
    ) -> GraphQLCompositeType:
        if fragment.type_condition is None:
            return parent
        return cast(GraphQLCompositeType, self._schema.get_type(fragment.type_condition.name.value))


def _default_first(field: GraphQLField) -> int:
    argument = field.args["first"]
    default = argument.default.value if argument.default else argument.default_value
    return _page_size(default) or prices.LARGEST_PAGE


def _page_size(value: object) -> int | None:
    """A value of `first`, clamped from 1 to the largest page. None if it is no number."""
    # JSON's 100.0 is an Int to GraphQL. What is no number at all is refused later.
    return int(min(max(value, 1), prices.LARGEST_PAGE)) if isinstance(value, int | float) else None
