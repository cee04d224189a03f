"""Random valid operations, generated from the schema, with values both likely and awkward."""

import base64
import json
from copy import deepcopy
from functools import reduce
from operator import getitem

from graphql import (
    get_named_type,
    get_nullable_type,
    is_abstract_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
    is_required_argument,
)

from api.schema import schema

GRAPHQL = schema._schema

AWKWARD_TEXT = [
    *["", " ", "\x00", "a\x00b", "\ufffd", "\uffff", "\u202e\u200d", "İß🎲", "٣²", "\r\n\x1b[2J"],
    *["%_\\", "'; --", "{0}%s", "x" * 5000, "9" * 5000, "-1", "null", "=" * 7],
    *["00000000-0000-4000-8000-000000000000", "{00000000000040008000000000000000}"],
]
AWKWARD_NUMBERS = [-1, 0, 5, 101, 1001, 2**15, 2**31 - 1, -(2**31), 2**31, 1.5]
AWKWARD = {
    "String": AWKWARD_TEXT,
    "ID": [*AWKWARD_TEXT, 7, 10**18],
    "Int": AWKWARD_NUMBERS,
    "Float": [*AWKWARD_NUMBERS, 1e308, -1e308, 1e-320],
    "DateTime": [
        *["0001-01-01T00:00:00Z", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59.999999Z"],
        *["1969-12-31", "2026-02-30", "2026-01-01T00:00:00\x00", 5],
    ],
}


class Generated:
    """One operation on one root field. Every argument is a variable.

    `likely` maps the name of an argument or input field to values that the server knows.
    """

    def __init__(self, root, name, random, likely):
        self.random, self.likely = random, likely
        self.variables, self._declarations, self._leaves = {}, [], []
        body = self._field(name, root.fields[name], depth=0)
        declared = f"({', '.join(self._declarations)})" if self._declarations else ""
        self.query = f"{root.name.lower()}{declared} {{ {body} }}"

    def variations(self, each, cursors=()):
        """The variables with one value made awkward: `each` times for each value, and with NUL."""
        for path, name, type_ in self._leaves:
            choices = [None, *AWKWARD.get(type_.name, ["\x00"])]
            values = self.random.sample(choices, min(each, len(choices)))
            if type_.name in ("String", "ID"):
                values.append("a\x00b")
            if name == "after" and type_.name == "String":
                forged = [forgery for cursor in cursors for forgery in _forgeries(cursor)]
                values += [*cursors, *self.random.sample(forged, min(3 * each, len(forged)))]
            for value in values:
                variables = deepcopy(self.variables)
                reduce(getitem, path[:-1], variables)[path[-1]] = value
                yield variables

    def _field(self, name, field, depth):
        arguments = []
        for argument_name, argument in field.args.items():
            if is_required_argument(argument) or self.random.random() < 0.6:
                variable = f"v{len(self.variables)}"
                self.variables[variable] = self._value([variable], argument_name, argument.type)
                self._declarations.append(f"${variable}: {argument.type}")
                arguments.append(f"{argument_name}: ${variable}")
        text = f"{name}({', '.join(arguments)})" if arguments else name
        type_ = get_named_type(field.type)
        return text if is_leaf_type(type_) else f"{text} {{ {self._selection(type_, depth + 1)} }}"

    def _selection(self, type_, depth):
        if is_abstract_type(type_):
            kinds = GRAPHQL.get_possible_types(type_)
            kinds = self.random.sample(kinds, min(len(kinds), 4))
            if type_.name == "Node":  # whose kinds have fields of one name and different types
                kinds = kinds[:1]
            return " ".join(f"... on {k.name} {{ {self._selection(k, depth)} }}" for k in kinds)
        chosen = ["__typename"]
        for name, field in type_.fields.items():
            chance = 0.7 if is_leaf_type(get_named_type(field.type)) else 0.9 * 0.5 ** (depth - 1)
            is_needed = name in ("nodes", "pageInfo", "endCursor", "refusal")
            if is_needed or (depth < 5 and self.random.random() < chance):
                chosen.append(self._field(name, field, depth))
        return " ".join(chosen)

    def _value(self, path, name, type_):
        type_ = get_nullable_type(type_)
        if is_list_type(type_):
            length = self.random.randint(0, 3)
            return [self._value([*path, index], name, type_.of_type) for index in range(length)]
        if is_input_object_type(type_):
            return {
                inner: self._value([*path, inner], inner, field.type)
                for inner, field in type_.fields.items()
                if is_required_argument(field) or self.random.random() < 0.6
            }
        self._leaves.append((path, name, type_))
        if is_enum_type(type_):
            return self.random.choice(list(type_.values))
        key = next(key for key in (f"{name}: {type_}", name, type_.name) if key in self.likely)
        return self.random.choice(self.likely[key])


def _forgeries(cursor):
    """Cursors of the right list, at places that it never gave out."""
    kind, place = json.loads(base64.urlsafe_b64decode(cursor + "=="))
    for value in [*AWKWARD_TEXT[:9], *AWKWARD["Float"], *AWKWARD["DateTime"], 2**62, 2**63, None]:
        places = [value]
        if isinstance(place, list):
            places = [[*place[:at], value, *place[at + 1 :]] for at in range(len(place))]
        for each in places:
            yield base64.urlsafe_b64encode(json.dumps([kind, each]).encode()).decode()
