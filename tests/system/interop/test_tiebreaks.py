"""The figures of Swiss duels, beside an outside implementation of FIDE's regulations."""

import json
import random

from domain.match.options import Options
from domain.tournament.pairing import pair_round
from domain.tournament.rounds import Ending, Result, Round
from domain.tournament.scoring import standings
from domain.tournament.terms import SCORING_VERSION, Terms, TournamentFormat

# Each way that a duel can end, with its scores and whether FIDE calls it unplayed.
ENDINGS = [
    (Result(Ending.PLAYED, (1, 2), (0, 0)), 1, 0, False),
    (Result(Ending.PLAYED, (2, 1), (0, 0)), 0, 1, False),
    (Result(Ending.PLAYED, (1, 1), (0, 0)), 0.5, 0.5, False),
    (Result(Ending.PLAYED, (1, 2), (0, 0), forfeited=(1,)), 1, 0, True),
    (Result(Ending.VOID, (1, 2), (0, 0)), 0.5, 0.5, True),
]


def simulated(rng):
    """Our figures for a tournament with absences, and the same tournament in the library's form."""
    terms = Terms(
        TournamentFormat.SWISS, Options(2), rng.randint(1, 6), scoring_version=SCORING_VERSION
    )
    field, rounds, theirs = [f"p{n}" for n in range(rng.randint(2, 12))], [], []
    for _ in range(terms.rounds):
        present = {each for each in field if rng.random() > 0.2} or {field[0]}
        pairing = pair_round(terms, field, present, rounds)
        endings = rng.choices(ENDINGS, [4, 4, 1, 1, 1], k=len(pairing.tables))
        rounds.append(Round(pairing, {n: each[0] for n, each in enumerate(endings)}))
        names = "white", "black", "scoreWhite", "scoreBlack", "forfeited"
        games = [
            dict(zip(names, (*table, *ending[1:]), strict=True))
            for table, ending in zip(pairing.tables, endings, strict=True)
        ]
        theirs.append({"pairings": games, "pairingAllocatedByes": pairing.byes})
    lines = standings(terms.scoring, field, rounds)
    figures = [[each.score, each.opponents_score] for each in lines]
    return figures, {"players": [each.player for each in lines], "rounds": theirs}


def test_scores_and_tie_breaks_equal_fides(node, tmp_path):
    ours, tournaments = zip(*(simulated(random.Random(seed)) for seed in range(500)), strict=True)
    (tmp_path / "tournaments.json").write_text(json.dumps(tournaments))
    assert json.loads(node("tiebreak.js", tmp_path / "tournaments.json")) == list(ours)
