from threading import Event, Semaphore

from api.limits.limits import Limits
from infra.errors import StorageUnavailable
from projections.boards import Boards
from projections.ratings.ratings import Ratings
from projections.results.results import Results
from tests.support.api import Game


def test_play_does_not_wait_for_rankings(database_url, serve, monkeypatch):
    stuck, released = Semaphore(0), Event()

    def hang(*_):
        stuck.release()
        released.wait(120)
        raise StorageUnavailable("it took too long")

    async def unavailable(*_):
        raise StorageUnavailable("the tables of ratings do not fit")

    for kind in (Boards, Results):
        monkeypatch.setattr(kind, "prepare", hang)
    monkeypatch.setattr(Ratings, "skills", unavailable)
    server = serve(database_url, limits=Limits())
    ada, bo = players = [server.register("Ada"), server.register("Bo")]
    try:
        Game(players).play("resign")
        assert stuck.acquire(timeout=60) and stuck.acquire(timeout=60)

        lobby = ada.must("createMatch", maxPlayers=4)["id"]
        assert bo.query("{ lobbies { nodes { id } } }")["lobbies"]["nodes"] == [{"id": lobby}]
        assert [each.must("quickMatch")["status"] for each in players] == ["OPEN", "PLAYING"]
    finally:
        released.set()
