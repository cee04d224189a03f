"""The parts of Query and Mutation that concern accounts."""

from api.accounts.account import AccountMutations, AccountQueries
from api.accounts.blocks import BlockMutations
from api.accounts.signing_in import SignInMutations
from api.accounts.tokens import TokenMutations

QUERIES: tuple[type, ...] = (AccountQueries,)
MUTATIONS: tuple[type, ...] = (SignInMutations, TokenMutations, AccountMutations, BlockMutations)
