"""Relay's interface for whatever can be found by its id alone."""

import strawberry

from api.common.fields import resolver


@strawberry.interface(description="Something that `node` finds by its id, which nothing else has.")
class Node:
    @resolver("A UUID.")
    def id(self) -> strawberry.ID:
        raise NotImplementedError
