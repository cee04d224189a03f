"""This feature's share of Query and Mutation."""

from api.accounts.mutations import AccountMutations

QUERIES: tuple[type, ...] = ()
MUTATIONS: tuple[type, ...] = (AccountMutations,)
