"""The page in another browser, behind proxies, and without HTTPS."""

from contextlib import closing

from playwright.sync_api import expect

from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.browser import ELSEWHERE, POSITION, click_until_sent, hasty_move, table_at
from tests.support.firefox import Firefox
from tests.support.nginx import Nginx


def play_out(opponent, match_id, click, turns=None):
    """Seat 1 plays through `click`, and seat 0 through the API: to the end, or some turns."""
    while (match := opponent.match(match_id, POSITION))["status"] == "PLAYING" and turns != 0:
        if match["board"]["activeSeat"] == 0:
            move = hasty_move(opponent, match)
            opponent.must("playMove", matchId=match_id, move=move["notation"])
        else:
            sent = click_until_sent(opponent, match, click)
            turns = turns and turns - (sent[-1] == "end")


def open_table(host):
    return host.must("createMatch", length="SHORT", rated=False, maxPlayers=2, autoStart=True)["id"]


def test_a_match_is_played_in_firefox(sqlite_server, players, tmp_path_factory):
    def click(table, clicks):
        firefox.wait_for(f"{table} .desk.mine")
        for selector, text in clicks:
            firefox.click(selector, text)

    with closing(Firefox(tmp_path_factory.mktemp("firefox"))) as firefox:
        match_id = open_table(players[0])
        firefox.open(sqlite_server.url)
        for selector, text in (
            ('[aria-label="Settings"]', ""),
            ("dialog label", "Instant"),
            ("dialog label", "Hide"),
            ('[aria-label="Close"]', ""),
            ("button", "^Join$"),
            ("button", "Continue"),
        ):
            firefox.click(selector, text)
        firefox.wait_for(".desk")
        play_out(players[0], match_id, click)
        firefox.click("button", "Check the dice")
        firefox.wait_for(".outcome", "The dice were fair")
        assert firefox.errors == []


def test_a_match_is_played_against_two_replicas_under_a_path(
    postgres_url, redis_server, serve, visit
):
    with closing(Nginx(sub_path=True)) as nginx:
        nginx.start(
            *(
                serve(postgres_url, redis_url=redis_server.url, public_url=nginx.url)
                for _ in range(2)
            )
        )
        match_id = open_table(host := nginx.register("Ada"))
        visitor = visit(nginx).open()
        visitor.click("Join", "Continue")
        expect(visitor.find(".desk")).to_be_visible()
        play_out(host, match_id, visitor.play, turns=1)
        host.must("resign", matchId=match_id)
        visitor.click("Check the dice")
        visitor.sees("The dice were fair")


def test_play_goes_on_over_plain_http_where_no_socket_gets_through(sqlite_server, players, visit):
    game = Game(players, rated=False)
    with closing(Nginx(upgrades=False)) as nginx:
        nginx.start(sqlite_server)
        visitor = visit(nginx, players[1], url=nginx.url.replace("127.0.0.1", ELSEWHERE))
        streams = []
        visitor.page.on(
            "request",
            lambda r: r.headers.get("accept") == "text/event-stream" and streams.append(r),
        )
        visitor.open(f"matches/{game.id}")
        assert visitor.page.evaluate("isSecureContext") is False

        play_out(players[0], game.id, visitor.play, turns=1)
        players[0].mutate("sendMessage", "refusal { code }", matchId=game.id, text="Hello")
        visitor.click("Chat (1)")
        assert len(streams) == 1 and visitor.find(".offline").count() == 0
        visitor.follow("Play")
        players[0].must("resign", matchId=game.id)
        expect(visitor.page.get_by_role("region", name="My matches")).to_contain_text("1st")


def test_many_windows_on_server_sent_events_all_go_on(sqlite_server, players, visit):
    game = Game(players, rated=False)
    with closing(Nginx(upgrades=False)) as nginx:
        nginx.start(sqlite_server)
        visitor = visit(nginx, game.mover)
        windows = [visitor.page, *(visitor.context.new_page() for _ in range(6))]
        for window in windows:
            window.goto(f"{nginx.url}/#/matches/{game.id}")
            window.wait_for_selector(table_at(game.version))
        game.play("roll")
        for window in windows:
            window.wait_for_selector(table_at(game.version))
        done(
            appointed(sqlite_server), "renamePlayer", playerId=game.waiter.id, name="Bo", reason=""
        )
        for window in windows:
            expect(window.locator(".seats")).to_contain_text("Bo")
