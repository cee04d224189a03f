"""The `ciub` command, with the shortcut that its first argument names turned off."""

import sys
from collections.abc import Awaitable, Callable
from typing import NoReturn

from api.execution.direct_mutation import DirectMutation
from api.execution.documents import Documents, Operation
from api.execution.planner import NeverPlain, Planner
from api.execution.sharing import Answer, SharedAnswers
from ciub.cli import main

_known = Documents.known


def _check_again(documents: Documents, query: str, name: str | None) -> Operation | None:
    """Answers with the kept operation all the same, so that its plans stay in use."""
    if operation := _known(documents, query, name):
        documents.check(query, name)
    return operation


def _decline(*_: object) -> NoReturn:
    raise NeverPlain


async def _execute_again(_: object, key: object, execute: Callable[[], Awaitable[Answer]]) -> bytes:
    return (await execute()).text


PATCHES = {
    "documents": (Documents, "known", _check_again),
    "plans": (Planner, "plan", _decline),
    "direct mutations": (DirectMutation, "of", lambda *_: None),
    "sharing": (SharedAnswers, "answer", _execute_again),
}

if __name__ == "__main__":
    owner, name, replacement = PATCHES[sys.argv.pop(1)]
    assert hasattr(owner, name)
    setattr(owner, name, replacement)
    main()
