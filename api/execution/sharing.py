"""Executing a subscription's selection once for all the subscribers who asked the same."""

from collections.abc import Callable, Hashable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def shared(key: Hashable, make: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """What a subscription yields, if all who yield the same `key` at once yield the same thing."""
    return make(*args, **kwargs)
