"""An act that its process did not live to end is ended by the next."""

from infra.errors import StorageUnavailable
from tests.support.accounts import appointed
from tests.support.api import Game
from tests.support.results import fill, resigned
from tests.support.waiting import eventually

ACTS = "{ moderationActs(first: 100) { nodes { kind reason moderator { id } } } }"


async def dying(*_):
    raise StorageUnavailable("the process is killed here")


def acts(moderator, kind):
    return [
        each for each in moderator.query(ACTS)["moderationActs"]["nodes"] if each["kind"] == kind
    ]


def test_a_ban_gets_all_its_voids(database_url, serve, monkeypatch):
    first = serve(database_url, work=False)
    moderator, cheat, other = appointed(first), first.register("Cheat"), first.register("Other")
    fill(first.services.store, [resigned([cheat.id, other.id]) for _ in range(60)])
    set_void = first.services.community.moderation.set_void

    async def some(ids, *rest):
        await set_void(ids[:10], *rest)
        await dying()

    monkeypatch.setattr(first.services.community.moderation, "set_void", some)
    ban = (
        'mutation($id: ID!) { banPlayer(input: {playerId: $id, voidMatches: true, reason: "bots"})'
    )
    assert moderator.post(ban + " { refusal { code } } }", id=cheat.id)["errors"]
    first.close()

    moderator = moderator.at(serve(database_url))
    eventually(lambda: len(acts(moderator, "VOID")) == 60)
    void = {"kind": "VOID", "reason": "bots", "moderator": {"id": moderator.id}}
    assert acts(moderator, "VOID") == [void] * 60


def test_a_cancellation_gets_into_the_list_of_acts_once(database_url, serve, monkeypatch):
    first = serve(database_url, work=False)
    moderator, game = appointed(first), Game([first.register("Ada"), first.register("Bo")])
    monkeypatch.setattr(first.services.community.moderation, "end", dying)
    abort = 'mutation($id: ID!) { abortMatch(input: {matchId: $id, reason: "x"}) { match { id } } }'
    assert moderator.post(abort, id=game.id)["errors"]
    first.close()

    moderator = moderator.at(serve(database_url))
    eventually(lambda: acts(moderator, "CANCEL"))
    assert moderator.mutate("abortMatch", matchId=game.id, reason="")["refusal"]
    assert len(acts(moderator, "CANCEL")) == 1
