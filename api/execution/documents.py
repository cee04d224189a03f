"""Parsing and validating a document once, however often it is sent."""

import sys
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Final

from cachetools import LRUCache
from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    OperationType,
    OverlappingFieldsCanBeMergedRule,
    VariableNode,
    Visitor,
    get_operation_ast,
    parse,
    specified_rules,
    validate,
    visit,
)

from api.execution.errors import MAX_ERRORS, ErrorCode, RequestError
from api.execution.source import IndexedSource
from api.library_internals import merge_rule
from api.limits.cost import SizeEstimator
from api.limits.limits import Limits
from domain.refusals import quoted
from infra.concurrency.thread_lane import ThreadLane

CACHE_BYTES: Final = 24_000_000
BYTES_PER_TOKEN: Final = 700  # of a syntax tree, as tracemalloc counts them
BYTES_PER_ENTRY: Final = 4_000
MERGE_BUDGET: Final = 40_000  # enough for one field selected 140 times in one place


@dataclass(frozen=True, eq=False)
class Operation:
    """One valid operation. The same text gives the same object, so others can cache by it."""

    text: str
    document: DocumentNode
    definition: OperationDefinitionNode
    name: str | None
    estimator: SizeEstimator
    has_directives: bool  # then its fields may differ between requests
    shaping_variables: list[str]  # those used below the root

    @property
    def kind(self) -> OperationType:
        return self.definition.operation

    @cached_property
    def is_mutation(self) -> bool:
        return self.kind is OperationType.MUTATION

    @cached_property
    def root_fields(self) -> frozenset[str]:
        """The names of all that it could select, whatever its directives say."""
        unseen = {
            each.name.value: each
            for each in self.document.definitions
            if isinstance(each, FragmentDefinitionNode)
        }
        names, selections = set(), list(self.definition.selection_set.selections)
        while selections:
            match selections.pop():
                case FieldNode(name=name):
                    names.add(name.value)
                case InlineFragmentNode(selection_set=inner):
                    selections += inner.selections
                case FragmentSpreadNode(name=name) if name.value in unseen:
                    selections += unseen.pop(name.value).selection_set.selections
        return frozenset(names)


class Documents:
    """Turns texts into valid operations within the limits, and keeps those last used."""

    def __init__(self, schema: GraphQLSchema, limits: Limits) -> None:
        self._schema = schema
        self._limits = limits
        self._threads = ThreadLane("ciub-document", 2, for_clients=2)
        self._valid: LRUCache[tuple[str, str | None], Operation] = LRUCache(CACHE_BYTES, _bytes)

    def known(self, query: str, name: str | None) -> Operation | None:
        return self._valid.get((query, name))

    async def prepare(self, query: str, name: str | None = None) -> Operation:
        """Checks a text that is not `known`. Raises `RequestError` if it is not valid."""
        operation = await self._threads.run(partial(self.check, query, name))
        if _bytes(operation) > CACHE_BYTES:
            return operation
        return self._valid.setdefault((query, name), operation)

    def _parse(self, query: str) -> DocumentNode:
        most = self._limits.max_document_tokens
        try:
            return parse(IndexedSource(query), max_lexical_tokens=most, max_comments=most)
        except GraphQLError as error:
            code = ErrorCode.GRAPHQL_PARSE_FAILED
            if error.message.startswith("Syntax Error: Document contains more than"):
                code = ErrorCode.DOCUMENT_TOO_LONG
            elif error.message.startswith("Syntax Error: Document is nested too deeply"):
                code = ErrorCode.TOO_DEEP
            raise RequestError(code, [error]) from None

    def check(self, text: str, name: str | None = None) -> Operation:
        """The operation of that name in the text. It takes up to a few tenths of a second."""
        document = self._parse(text)
        if errors := validate(self._schema, document, _RULES, max_errors=MAX_ERRORS):
            if errors[0].message == "Validation aborted.":
                message = "the document repeats fields or fragments too often to be checked"
                raise RequestError(ErrorCode.TOO_COSTLY, message)
            raise RequestError(ErrorCode.GRAPHQL_VALIDATION_FAILED, errors)
        definition = get_operation_ast(document, name)
        if definition is None:
            message = "the document has several operations, so operationName must name one"
            if name is not None:
                message = f"operationName: the document has no operation {quoted(name)}"
            raise RequestError(ErrorCode.GRAPHQL_VALIDATION_FAILED, message)
        estimator = SizeEstimator(self._schema, document, definition)
        self._check_shape(estimator)
        visit(document, found := _Search(definition))
        shaping = sorted(found.variables)
        return Operation(text, document, definition, name, estimator, found.has_directives, shaping)

    def _check_shape(self, estimator: SizeEstimator) -> None:
        limits, size = self._limits, estimator.size({})
        if size.depth > limits.max_depth:
            message = f"the operation is {size.depth} fields deep; the limit is {limits.max_depth}"
            raise RequestError(ErrorCode.TOO_DEEP, message)
        if size.aliases > limits.max_aliases:
            message = (
                f"the operation has {size.aliases:g} aliases; the limit is {limits.max_aliases}"
            )
            raise RequestError(ErrorCode.TOO_MANY_ALIASES, message)


class _Search(Visitor):
    """Finds directives, and variables other than in the arguments of an operation's root fields."""

    def __init__(self, operation: OperationDefinitionNode) -> None:
        super().__init__()
        self.has_directives = False
        self.variables: set[str] = set()
        roots = [each for each in operation.selection_set.selections if isinstance(each, FieldNode)]
        self._root_arguments = {id(each) for field in roots for each in field.arguments or ()}

    def enter_directive(self, *_: Any) -> None:
        self.has_directives = True

    def enter_variable_definition(self, *_: Any) -> Any:
        return self.SKIP

    def enter_argument(self, node: Any, *_: Any) -> Any:
        return self.SKIP if id(node) in self._root_arguments else None

    def enter_variable(self, node: VariableNode, *_: Any) -> None:
        self.variables.add(node.name.value)


# That rule is quadratic, and its own budget lets one document block the server for a second.
_RULES: Final = [
    merge_rule(MERGE_BUDGET) if rule is OverlappingFieldsCanBeMergedRule else rule
    for rule in specified_rules
]


def _bytes(operation: Operation) -> int:
    text, document = sys.getsizeof(operation.text), operation.document
    # The text is held as it is, again in its tokens, and perhaps as an index of its lines.
    return BYTES_PER_ENTRY + 6 * text + BYTES_PER_TOKEN * document.token_count
