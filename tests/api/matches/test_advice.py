from tests.support.api import Game

BOARD = """
    odds { card { code } chance isExact } suggestedMove { notation } legalMoves { notation }
    bottomRow { card { code } } topRow { card { code } }
"""


def assert_advises(board):
    displayed = [each["card"] for each in board["bottomRow"] + board["topRow"]]
    assert [each["card"] for each in board["odds"]] == displayed
    assert all(0 <= each["chance"] <= 1 for each in board["odds"])
    assert any(0 < each["chance"] < 1 for each in board["odds"])
    assert board["suggestedMove"] in board["legalMoves"]


def test_advice_is_given_on_unrated_and_on_finished_matches_only(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])

    def board(game, version=None):
        return ada.match(game.id, f"board(version: {version or 'null'}) {{ {BOARD} }}")["board"]

    def is_silent(board):
        return board["odds"] is None and board["suggestedMove"] is None

    assert_advises(board(Game([ada, bob], rated=False)))

    rated = Game([ada, bob])
    start = rated.version
    rated.play_randomly(1)
    assert is_silent(board(rated)) and is_silent(board(rated, start))
    rated.play("resign")
    assert_advises(board(rated, start))
    assert is_silent(board(rated))  # nobody is on turn
    assert is_silent(board(rated, rated.version - 2))  # in the midst of one move's events
