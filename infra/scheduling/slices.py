"""Pausing code that never awaits, such as the execution of a large GraphQL selection.

It runs in a greenlet, which has a stack of its own, and can be left at any `pause_point`.
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, Final, TypeAlias

from greenlet import GreenletExit, getcurrent, greenlet

SLICE_SECONDS: Final = 0.001
PAUSED: Final = object()

Outcome: TypeAlias = tuple[Any, BaseException | None]


class Runner(greenlet):
    """Runs one call after another, each in slices of time."""

    def __init__(self) -> None:
        self.pause_at = 0.0
        # Calls and outcomes pass through here. What a switch is given, it holds until it returns.
        self._mailbox: list[Any] = []
        super().__init__(partial(_run_each, self._mailbox))

    def begin(self, function: Callable[[Any], Any], argument: Any) -> Outcome:
        """Calls the function. Gives its result or its error, or else `PAUSED` as the result."""
        self._mailbox.append((function, argument))
        return self._enter(self.switch, None)

    def resume(self, error: BaseException | None) -> Outcome:
        """Goes on from the pause point, where any `error` is raised."""
        return self._enter(self.throw if error else self.switch, error)

    def _enter(self, way: Callable[[Any], Any], argument: Any) -> Outcome:
        self.gr_context = getcurrent().gr_context
        self.pause_at = perf_counter() + SLICE_SECONDS
        way(argument)
        self.gr_context = None
        outcome: Outcome = self._mailbox.pop() if self._mailbox else (PAUSED, None)
        return outcome


def pause_point() -> None:
    """Lets other tasks run, if this one is a client's and has had its slice of time.

    It is like an `await`: shared state may change meanwhile, and it can raise `CancelledError`.
    """
    runner = getcurrent()
    if type(runner) is Runner and perf_counter() > runner.pause_at and runner.parent is not None:
        runner.parent.switch()


def is_sliced() -> bool:
    return type(getcurrent()) is Runner


def _run_each(mailbox: list[Any], _: None) -> None:
    """The greenlet's loop. It keeps no reference: cycles through a greenlet are never freed."""
    while (parent := getcurrent().parent) is not None:
        mailbox.append(_outcome_of(*mailbox.pop()))
        parent.switch()


def _outcome_of(function: Callable[[Any], Any], argument: Any) -> Outcome:
    try:
        return function(argument), None
    except GreenletExit:
        raise
    except BaseException as error:
        return None, error
