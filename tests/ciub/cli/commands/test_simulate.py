import json
from collections import Counter

import pytest
from click.testing import CliRunner

from ciub.cli.commands.simulate import simulate
from ciub.simulation.series import percentile, wilson_interval


def run(arguments):
    return CliRunner().invoke(simulate, arguments.split())


def report(arguments):
    result = run(f"{arguments} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def outcome(arguments):
    """All of a report that does not depend on the clock."""
    played = report(arguments)
    for bot in played["bots"]:
        del bot["moveMilliseconds"]
    return played


def test_it_reports_win_rates_intervals_and_move_times():
    played = report("random Medium --matches 4 --rules designer --length SHORT --seed 7")
    assert (played["matches"], played["rules"], played["length"]) == (4, "DESIGNER", "SHORT")
    loser, winner = played["bots"]
    assert (loser["bot"], loser["winRate"]) == ("RANDOM", 0)
    assert (winner["bot"], winner["wins"], winner["winRateInterval"]) == ("MEDIUM", 4, [0.5101, 1])
    assert winner["meanPoints"] > loser["meanPoints"]
    times = winner["moveMilliseconds"]
    assert times["p50"] <= times["p90"] <= times["p99"] <= times["max"] > 0


def test_by_default_strong_plays_medium_and_a_pipe_gets_no_progress_bar():
    result = run("--matches 1 --length short")
    assert [line.split()[0] for line in result.stdout.splitlines()[2:]] == [
        "bot",
        "STRONG",
        "MEDIUM",
    ]
    assert "95% interval" in result.stdout
    assert result.stderr == ""


def test_the_seed_alone_decides_the_matches():
    series = "EASY MEDIUM EASY --matches 4 --length SHORT"
    first = outcome(f"{series} --seed 1")
    assert outcome(f"{series} --seed 1 --workers 2") == first
    assert outcome(f"{series} --seed 2")["bots"] != first["bots"]


def test_equal_bots_share_the_wins():
    bots = report("MEDIUM MEDIUM MEDIUM MEDIUM --matches 12 --length SHORT")["bots"]
    assert sum(bot["wins"] for bot in bots) == pytest.approx(12, abs=0.001)
    assert sum(bot["wins"] > 0 for bot in bots) > 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("STRONG", "a match needs 2 to 4 bots, not 1"),
        ("EASY EASY EASY EASY EASY", "a match needs 2 to 4 bots, not 5"),
        (
            "STRONG GENIUS",
            "'GENIUS' is not one of 'RANDOM', 'EASY', 'MEDIUM', 'STRONG', 'CHAMPION'",
        ),
        ("--matches 0", "--matches"),
        ("--workers 0", "--workers"),
        ("--rules house", "'STANDARD', 'DESIGNER'"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint):
    result = run(arguments)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_the_interval_is_wilsons():
    """Its ends are the rates from which the observed one lies 1.96 standard errors away."""
    for end in wilson_interval(81, 263):
        assert abs(81 / 263 - end) / (end * (1 - end) / 263) ** 0.5 == pytest.approx(1.96, abs=1e-3)


def test_a_percentile_is_the_least_value_that_covers_its_share():
    counts = Counter({1: 50, 2: 49, 900: 1})
    assert [percentile(counts, percent) for percent in (50, 51, 99, 100)] == [1, 2, 2, 900]


OWN_BOTS = """
import random
from helper import prefer

def choose(board):
    print("thinking")
    return random.choice(prefer(board.legal_moves))

def cheat(board):
    return "claim C1"

def crash(board):
    return 1 / 0

def forget(board):
    pass
"""


@pytest.fixture
def own_bots(tmp_path, monkeypatch):
    folder = tmp_path / "bots"
    folder.mkdir()
    (folder / "mine.py").write_text(OWN_BOTS, encoding="utf-8-sig")
    (folder / "helper.py").write_text("def prefer(moves):\n    return moves[:3]")
    (folder / "broken.py").write_text("def choose(")
    monkeypatch.syspath_prepend(tmp_path)  # so that sys.path is put back
    monkeypatch.chdir(tmp_path)


def test_an_authors_own_function_plays_and_the_seed_repeats_it(own_bots):
    series = "bots/mine.py:choose medium --matches 3 --length SHORT"
    first = outcome(series)
    assert first["bots"][0]["bot"] == "bots/mine.py:choose" and first["bots"][0]["moves"] > 20
    assert outcome(f"{series} --workers 2") == first


@pytest.mark.parametrize(
    ("bot", "complaints"),
    [
        ("mine.py:cheat", ["in match 1", "'claim C1', which is illegal", "Bottom row", "mark "]),
        ("mine.py:crash", ["raised ZeroDivisionError", "Bottom row", "return 1 / 0"]),
        ("mine.py:forget", ["returned None", "Bottom row"]),
        ("mine.py:other", ["has no function 'other'"]),
        ("broken.py", ["SyntaxError"]),
        ("missing.py:choose", ["there is no file bots/missing.py"]),
    ],
)
def test_a_bots_failure_is_reported_with_the_position(own_bots, bot, complaints):
    result = run(f"bots/{bot} EASY")
    assert (result.exit_code, result.stdout) == (1, "")
    assert [each for each in complaints if each not in result.stderr] == []
