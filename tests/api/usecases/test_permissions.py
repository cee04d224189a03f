"""Every mutation runs a use case, and every use case says who may call it."""

import pytest
import strawberry
from graphql import get_named_type, get_nullable_type, is_list_type, is_required_input_field

from api.common.context import Context
from api.schema import schema
from api.usecases import accounts, clocks, moderation, playing
from api.usecases.permissions import OPERATOR, SERVER, Caller, Role, UseCase
from domain.reasons import RefusalCode
from domain.refusals import Refused
from infra.accounts.accounts import Viewer
from infra.accounts.tokens import TokenScope
from tests.support.accounts import appointed, new_token, refusal
from tests.support.table import PLAYERS

OPEN_TO_ANYONE = {"register", "logIn", "recoverAccount"}
FOR_ANY_TOKEN = {"logOut"}
FOR_A_LASTING_TOKEN = {
    "createToken",
    "revokeToken",
    "setPassword",
    "createRecoveryCode",
    "deleteAccount",
    "authorizeApp",
    "authorizeDevice",
}
FOR_A_FULL_TOKEN = {"updateAccount", "blockPlayer", "unblockPlayer"}
FOR_MODERATORS = {
    "banPlayer",
    "unbanPlayer",
    "renamePlayer",
    "voidMatch",
    "restoreMatch",
    "abortMatch",
    "clearTitle",
    "abortTournament",
    "clearTournamentTitle",
    "deleteMessage",
    "closeReport",
    "announce",
    "createInvite",
    "withdrawInvite",
}

MUTATIONS = schema._schema.mutation_type.fields
READABLE = {"move": "roll", "moves": "roll", "card": "A1"}
READABLE |= dict.fromkeys(["die", "dice", "target"], "white1")


def least_input(mutation):
    """Its required fields, with values that get as far as a use case."""

    def value(name, type_):
        named = get_named_type(type_)
        one = next(iter(named.values)) if hasattr(named, "values") else READABLE.get(name)
        one = (
            one or {"ID": PLAYERS[0], "String": "some text", "Int": 2, "Boolean": True}[named.name]
        )
        return [one, one] if is_list_type(get_nullable_type(type_)) else one

    fields = get_named_type(mutation.args["input"].type).fields
    return {
        n: value(n, field.type) for n, field in fields.items() if is_required_input_field(field)
    }


@pytest.fixture
def without_use_case(sqlite_server, monkeypatch):
    """Runs every mutation of a schema, and names those that ran no use case."""
    called, call = [], UseCase.__call__

    def spy(use_case, services, caller, *args, **kwargs):
        if caller is not SERVER:  # whose jobs run meanwhile
            called.append(use_case)
        return call(use_case, services, caller, *args, **kwargs)

    monkeypatch.setattr(UseCase, "__call__", spy)

    def runs_one(schema, name, mutation):
        context = Context(sqlite_server.services, appointed(sqlite_server, name).token)
        input_type = mutation.args["input"].type
        query = f"mutation($input: {input_type}) {{ {name}(input: $input) {{ __typename }} }}"
        called.clear()
        result = sqlite_server.call(
            schema.execute(query, {"input": least_input(mutation)}, context)
        )
        assert result.errors is None
        return bool(called)

    return lambda schema: [
        name
        for name, mutation in schema._schema.mutation_type.fields.items()
        if not runs_one(schema, name, mutation)
    ]


def test_every_mutation_declares_a_permission(without_use_case):
    assert without_use_case(schema) == [], "call a use case with @requires; see docs/extending.md"


def test_a_mutation_that_declares_none_is_noticed(without_use_case):
    @strawberry.input
    class BanInput:
        player_id: strawberry.ID

    @strawberry.type
    class Done:
        done: bool = True

    @strawberry.type
    class Mutation:
        @strawberry.mutation
        def ban(self, input: BanInput) -> Done:
            return Done()

    assert without_use_case(strawberry.Schema(Done, Mutation)) == ["ban"]


def test_each_kind_of_token_is_refused_what_it_may_not_do(sqlite_server):
    def refused(caller, reason):
        return {
            name
            for name, mutation in MUTATIONS.items()
            if reason
            in str(caller().mutate(name, "refusal { message }", **least_input(mutation))["refusal"])
        }

    def with_token(**input):
        return lambda: new_token(owner, **input)[0]

    owner, everything = sqlite_server.register("Ada"), set(MUTATIONS)
    assert refused(sqlite_server.anonymous, "no token came") == everything - OPEN_TO_ANYONE
    assert refused(with_token(scope="READ_ONLY"), "can only read") == (
        everything - OPEN_TO_ANYONE - FOR_ANY_TOKEN
    )
    assert (
        refused(with_token(scope="PLAY"), "can only play")
        == FOR_A_FULL_TOKEN | FOR_A_LASTING_TOKEN | FOR_MODERATORS
    )
    expiring = with_token(expiresAt="2100-01-01T00:00:00Z")
    assert refused(expiring, "token that expires") == FOR_A_LASTING_TOKEN | FOR_MODERATORS
    names = (f"Player {number}" for number in range(len(everything)))
    assert (
        refused(lambda: sqlite_server.register(next(names)), "only a moderator") == FOR_MODERATORS
    )


def test_a_missing_token_is_named_before_any_other_fault(sqlite_server):
    anyone = sqlite_server.anonymous()
    assert refusal(anyone, "playMove", matchId="no id", move="no move") == "UNAUTHENTICATED"
    assert refusal(anyone, "keepDice", matchId=PLAYERS[0], dice=["no die"]) == "UNAUTHENTICATED"


OWNER = Caller.of_request(Viewer(PLAYERS[0], "token", TokenScope.FULL, False), "", sent_token=True)
MODERATOR = OWNER._replace(roles=OWNER.roles | {Role.MODERATOR})


@pytest.mark.parametrize(
    ("use_case", "caller"),
    [
        (moderation.ban, OWNER),
        (moderation.erase, MODERATOR),
        (moderation.issue_recovery_code, MODERATOR),
        (moderation.set_moderator, MODERATOR),
        (moderation.cancel_any_match, SERVER),
        (clocks.time_out, OWNER),
        (clocks.time_out, OPERATOR),
        (playing.play_move, OPERATOR),
        (accounts.update_account, Caller.acting_for(PLAYERS[0])),
    ],
)
def test_a_use_case_refuses_other_roles_before_it_does_anything(use_case, caller):
    assert Role.ANYONE in caller.roles
    with pytest.raises(Refused) as refused:
        use_case(None, caller)
    assert refused.value.code is RefusalCode.FORBIDDEN
