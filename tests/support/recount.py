"""Every figure, counted naively from the stored JSON, and compared with what a server answers.

It shares no code with the projections, and does not use openskill. Call `check_recount(server)`
once no more matches are being finished.
"""

import json
import math
import re
from collections import Counter, defaultdict
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import pytest

from domain.game.events import MatchFinished
from infra.store import open_store
from tests.support.play import await_counted

COLORS = ["WHITE", "YELLOW", "ORANGE", "PINK", "GREEN", "PURPLE", "BLUE"]
NUMBERS = dict(zip("1234567", ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN"], strict=True))
CARDS = [
    f"{level}{n + 1}" for level, size in (("A", 10), ("B", 11), ("C", 11)) for n in range(size)
]
ACTIONS = {
    "swaps": "die-swapped",
    "rerolls": "die-rerolled",
    "adjusts": "die-adjusted",
    "trades": "die-traded",
    "exchanges": "die-exchanged",
    "marks": "marker-placed",
    "removals": "card-removed",
}
MEASURES = {
    "RATING": "rating",
    "WINS": "wins",
    "WIN_RATE": "winRate",
    "AVERAGE_POINTS": "averagePoints",
    "BEST_SCORE": "bestScore",
    "MATCHES_PLAYED": "matchesPlayed",
    "LONGEST_WIN_STREAK": "longestWinStreak",
}
NEWCOMER = (25, 25 / 3)


def check_recount(server, *, thorough=False):
    """`thorough` compares many leaderboards and filters, and not just a few."""
    api = server.anonymous()
    matches = finished_matches(server.database_url)
    if matches:
        await_counted(api, matches[-1].id)
    _note_exclusions(api, matches)
    _check_results(api, matches)
    counting = [match for match in matches if not match.is_void]
    _check_players(api, matches)
    _check_records(api, counting)
    variants = [{}]
    boards = [{}, {"by": "WINS"}]
    if thorough:
        variants += [{"playerCount": 3}, {"rules": "DESIGNER", "length": "SHORT"}]
        variants += [{"rated": False}, {"playedOut": True}, {"playedOut": False, "rated": True}]
        days = [match.at for match in matches[:: max(len(matches) // 3, 1)]]
        variants += [{"since": day} for day in days] + [{"until": day} for day in days]
        variants += [{"since": days[0], "until": day} for day in days]
        spans = [{"period": period, "at": matches[-1].at} for period in ("YEAR", "MONTH", "WEEK")]
        boards += [
            {"by": by, **span, **size}
            for by, span, size in product(MEASURES, [{}, *spans], [{}, {"playerCount": 2}])
        ]
        boards += [{"by": "WIN_RATE", "minMatches": least} for least in (1, 3, 7, 10, 25)]
        boards += [{"period": "MONTH", "at": matches[0].at, "playerCount": 4}]
        middle = matches[len(matches) // 2].at
        boards += [{"includeBots": False}, {"includeProvisional": False}, {"activeSince": middle}]
    for variant in variants:
        _check_overall(api, counting, variant)
    for board in boards:
        _check_leaderboard(api, matches, board)
    return matches


class Played:
    def __init__(self, match_id, entries):
        self.id = match_id
        self.events = [
            {**entry["data"], "type": entry["type"].split(".")[0], "entry": entry}
            for entry in entries
        ]
        (self.start,), (self.finish,) = self.all("match-started"), self.all("match-finished")
        self.options = self.events[0]["options"]
        self.players = self.start["players"]
        self.standings = dict(zip(self.players, self.finish["standings"], strict=True))
        self.at = self.finish["entry"]["at"]
        self.rated_players = self.players if self.start["rated"] else []
        left = self.all("player-resigned", "player-timed-out", "player-expelled")
        self.leavers = {self.players[event["seat"]] for event in left}
        self.is_played_out = self.finish["reason"] == "LAST_ROUND_PLAYED"
        self.is_void = False

    def rank(self, player):
        return self.standings[player]["rank"]

    def no_shows(self):
        entries = [event["entry"] for event in self.events]
        movers = {e["actor"] for e in entries if (e.get("command") or {}).get("name") == "play"}
        return {self.players[event["seat"]] for event in self.all("player-timed-out")} - movers

    def all(self, *types):
        return [event for event in self.events if event["type"] in types]

    def by(self, player):
        seat = self.players.index(player)
        return [event for event in self.events if event.get("seat") == seat]

    def turn_of(self, event):
        version = event["entry"]["version"]
        return sum(turn["entry"]["version"] < version for turn in self.all("turn-started"))

    def turn_order(self, player):
        first = self.all("turn-started")[0]["seat"]
        return (self.players[first:] + self.players[:first]).index(player) + 1


def finished_matches(database_url):
    """In the order of their results in the log."""
    with open_store(database_url) as store:
        ids = [row.match_id for _, row in store.log.tail_rows(0, 10**9, [MatchFinished])]
        return [
            Played(id, [json.loads(row.stored) for row in store.log.rows(id)])
            for id in ids
            if id not in store.log.set_aside
        ]


def pages(api, field, selection, *, first=20, after=None, **arguments):
    """The nodes of all pages. Words in capitals are passed as enum values."""
    nodes = []
    while True:
        call = _call(field, first=first, after=after, **arguments)
        page = api.query(f"{{ {call} {{ nodes {{ {selection} }} {_PAGE} }} }}")[field]
        nodes += page["nodes"]
        if not page["pageInfo"]["hasNextPage"]:
            return nodes
        after = page["pageInfo"]["endCursor"]


_PAGE = "pageInfo { hasNextPage endCursor }"


def _call(field, **arguments):
    written = [
        f"{name}: {value if re.fullmatch('[A-Z_]+', str(value)) else json.dumps(value)}"
        for name, value in arguments.items()
    ]
    return f"{field}({', '.join(written)})" if written else field


def _selection(expected):
    """The selection that asks for all that is expected."""
    if isinstance(expected, list):
        return _selection(next(filter(None, expected), {"__typename": None}))
    if not isinstance(expected, dict):
        return ""
    return "{ " + " ".join(f"{name} {_selection(part)}" for name, part in expected.items()) + " }"


def _close(expected):
    if isinstance(expected, dict):
        return {name: _close(part) for name, part in expected.items()}
    if isinstance(expected, list):
        return [_close(part) for part in expected]
    return pytest.approx(expected, abs=1e-7) if isinstance(expected, float) else expected


def _same(found, expected, what):
    assert found == _close(expected), f"{what}:\nserver  {found}\nrecount {expected}"


def _over(dividend, divisor):
    return dividend / divisor if divisor else None


def _color(die):
    return die.rstrip("0123456789").upper()


# Ratings


def _model(skill, games):
    """Weng and Lin's Bradley-Terry update with full pairing (JMLR 12, 2011, algorithm 1)."""
    beta, tau = 25 / 6, 25 / 300
    variance, gain, shrink = skill[1] ** 2 + tau**2, 0, 0
    for (mean, deviation), outcome in games:
        c = math.sqrt(variance + deviation**2 + tau**2 + 2 * beta**2)
        odds = 1 / (1 + math.exp((mean - skill[0]) / c))
        gain += variance / c * (outcome - odds)
        shrink += math.sqrt(variance) / c * variance / c**2 * odds * (1 - odds)
    return (skill[0] + gain, math.sqrt(variance * (1 - shrink))) if games else skill


def _value(skill):
    return skill[0] - 3 * skill[1]


def _rate(match, player, skills):
    """The rule as docs/rankings.md states it."""

    def against(others):
        signs = [(skills[other], match.rank(other) - match.rank(player)) for other in others]
        return _model(old, [(skill, 0.5 if lead == 0 else lead > 0) for skill, lead in signs])

    old, others = skills[player], [each for each in match.rated_players if each != player]
    if player in match.leavers:
        new = against([each for each in others if match.rank(each) < match.rank(player)])
        return new if _value(new) < _value(old) else (new[0], old[1])
    proven = [each for each in others if match.beaten_before[each] - {player}]
    ceiling, low, high = 3.5 * (len(others) - len(proven)), against(proven), against(others)
    if round(_value(old), 2) > ceiling:
        return low
    if _value(high) <= (top := max(ceiling, _value(low))):
        return high
    share = (top - _value(low)) / (_value(high) - _value(low))
    return tuple(a + share * (b - a) for a, b in zip(low, high, strict=True))


def _rating(skill):
    mean, deviation = skill
    return {
        "value": round(mean - 3 * deviation, 2),
        "mean": float(mean),
        "deviation": deviation,
        "isProvisional": deviation > 6,
    }


def _note_exclusions(api, matches):
    """Leaves out of the ratings what the API says is left out."""
    voids = {each["matchId"] for each in pages(api, "voids", "matchId")}
    beaten = defaultdict(set)
    for match in matches:
        match.is_void = match.id in voids
        rest = [player for player in match.rated_players if player not in match.no_shows()]
        match.rated_players = rest if len(rest) > 1 and not match.is_void else []
        match.beaten_before = {player: set(beaten[player]) for player in rest}
        winners = [player for player in match.rated_players if match.rank(player) == 1]
        if len(winners) == 1:
            beaten[winners[0]] |= set(rest) - set(winners)


def _rating_histories(matches):
    skills, histories = {}, defaultdict(list)
    for match in matches:
        if players := match.rated_players:
            old = [skills.get(player, NEWCOMER) for player in players]
            new = [_rate(match, each, dict(zip(players, old, strict=True))) for each in players]
            for player, before, after in zip(players, old, new, strict=True):
                skills[player] = after
                change = {"matchId": match.id, "before": _rating(before), "after": _rating(after)}
                histories[player].append(change)
    return histories


_RATING = "{ value mean deviation isProvisional }"
_CHANGE = f"matchId before {_RATING} after {_RATING}"


# Leaderboards


def _is_on(board, match):
    span = {"YEAR": "%Y", "MONTH": "%Y %m", "WEEK": "%G %V"}.get(board.get("period"), "")
    times = {
        datetime.fromisoformat(at).strftime(span) for at in (match.at, board.get("at", match.at))
    }
    size = len(match.players)
    return match.start["rated"] and len(times) == 1 and board.get("playerCount", size) == size


def _rounded(dividend, divisor, step):
    return float((Decimal(dividend) / divisor).quantize(Decimal(step), ROUND_HALF_UP))


def _streaks(ranks):
    return "".join("w" if rank == 1 else " " for rank in ranks).split(" ")


def leaderboard(matches, board, left_off=()):
    matches = [match for match in matches if _is_on(board, match)]
    by = board.get("by", "RATING")
    entries = []
    for player, history in _rating_histories(matches).items():
        played = [match for match in matches if player in match.rated_players]
        results = [match.standings[player] for match in played]
        wins = sum(each["rank"] == 1 for each in results)
        points = [each["points"] for each in results]
        entry = {
            "player": {"id": player},
            "rating": history[-1]["after"]["value"],
            "isProvisional": history[-1]["after"]["isProvisional"],
            "matchesPlayed": len(results),
            "wins": wins,
            "winRate": _rounded(wins, len(results), "0.0001"),
            "averagePoints": _rounded(sum(points), len(results), "0.01"),
            "bestScore": max(points),
            "longestWinStreak": max(map(len, _streaks([each["rank"] for each in results]))),
        }
        last_result = max(datetime.fromisoformat(match.at) for match in played)
        if (
            player not in left_off
            and len(results) >= board.get("minMatches", 5 if by == "WIN_RATE" else 1)
            and (board.get("includeProvisional", True) or not entry["isProvisional"])
            and last_result >= datetime.fromisoformat(board.get("activeSince", "2000-01-01T00:00Z"))
        ):
            entries.append({**entry, "value": entry[MEASURES[by]]})
    for entry in entries:
        entry["rank"] = 1 + sum(other["value"] > entry["value"] for other in entries)
    return sorted(entries, key=lambda entry: (entry["rank"], entry["player"]["id"]))


def _check_leaderboard(api, matches, board):
    left_off = {each["id"] for each in pages(api, "unlistedPlayers", "id")}
    if not board.get("includeBots", True):
        everyone = pages(api, "leaderboard", "player { id isBot }")
        left_off |= {each["player"]["id"] for each in everyone if each["player"]["isBot"]}
    expected = leaderboard(matches, board, left_off)
    rank = _call("rank", **board)
    fields = f"rank value isProvisional matchesPlayed {' '.join(MEASURES.values())}"
    found = pages(api, "leaderboard", f"{fields} player {{ id {rank} }}", first=7, **board)
    for entry in expected:
        entry["player"]["rank"] = entry["rank"]
    _same(found, expected, board)
    size = api.query(f"{{ {_call('leaderboard', first=0, **board)} {{ totalCount }} }}")
    _same(size["leaderboard"]["totalCount"], len(expected), board)


# Players and seats


def _play_counts(events):
    types = Counter(event["type"] for event in events)
    levels = Counter(event["card"][0] for event in events if event["type"] == "card-claimed")
    dice = [event["die"] for event in events if event["type"] == "bonus-die-taken"]
    for taken in (event["taken"] for event in events if "taken" in event):
        dice += taken if isinstance(taken, list) else [taken]
    colors = Counter(_color(die) for die in dice if die)
    return {
        "turns": types["turn-started"],
        "rolls": types["dice-rolled"],
        "cardsClaimed": types["card-claimed"],
        "cardsByLevel": [{"level": level, "count": levels[level]} for level in "ABC"],
        "turnsPerClaim": _over(types["turn-started"], types["card-claimed"]),
        "actions": {name: types[event_type] for name, event_type in ACTIONS.items()},
        "colorsTaken": [{"color": color, "count": colors[color]} for color in COLORS],
    }


def _player_statistics(matches, player):
    ranks = [match.standings[player]["rank"] for match in matches]
    points = [match.standings[player]["points"] for match in matches]
    events = [event for match in matches for event in match.by(player)]
    types = Counter(event["type"] for event in events)
    streaks = _streaks(ranks)
    return {
        **_play_counts(events),
        "matchesPlayed": len(matches),
        "wins": ranks.count(1),
        "winRate": _over(ranks.count(1), len(matches)),
        "placings": [{"rank": rank, "count": ranks.count(rank)} for rank in (1, 2, 3, 4)],
        "totalPoints": sum(points),
        "averagePoints": _over(sum(points), len(matches)),
        "bestScore": max(points, default=None),
        "winStreak": len(streaks[-1]),
        "longestWinStreak": max(map(len, streaks)),
        "opusMagnums": types["opus-magnum-won"],
        "resignations": types["player-resigned"],
        "timeouts": types["player-timed-out"],
    }


def _head_to_head(matches, player, opponent):
    leads = [
        match.standings[opponent]["rank"] - match.standings[player]["rank"]
        for match in matches
        if opponent in match.players
    ]
    return {
        "matchesPlayed": len(leads),
        "wins": sum(lead > 0 for lead in leads),
        "losses": sum(lead < 0 for lead in leads),
        "draws": leads.count(0),
    }


def _check_players(api, all_matches):
    histories = _rating_histories(all_matches)
    for player in sorted({player for match in all_matches for player in match.players}):
        matches = [match for match in all_matches if player in match.players]
        history, counting = histories[player][::-1], [m for m in matches if not m.is_void]
        expected = {
            "statistics": _player_statistics(counting, player),
            "rating": history[0]["after"] if history else None,
            "ratingHistory": {"nodes": history[:100]},
        }
        asked = f"""
            statistics {_selection(expected["statistics"])} rating {_RATING}
            ratingHistory(first: 100) {{ nodes {{ {_CHANGE} }} }}
        """
        opponents = sorted({other for match in matches for other in match.players} - {player})
        for number, opponent in enumerate(opponents[:8]):
            expected[f"h{number}"] = figures = _head_to_head(counting, player, opponent)
            asked += f' h{number}: headToHead(opponentId: "{opponent}") {_selection(figures)}'
        _same(api.query(f'{{ player(id: "{player}") {{ {asked} }} }}')["player"], expected, player)

        listed = pages(api, "matches", "id", playerId=player, status="FINISHED")
        created = {m.id: datetime.fromisoformat(m.events[0]["entry"]["at"]) for m in matches}
        newest_first = sorted(created, key=lambda id: (created[id], id), reverse=True)
        _same([match["id"] for match in listed], newest_first, f"the history of {player}")
        shared = {match.id for match in matches if opponents[0] in match.players}
        listed = pages(
            api, "matches", "id", playerId=player, opponentId=opponents[0], status="FINISHED"
        )
        _same(
            [match["id"] for match in listed], [id for id in newest_first if id in shared], player
        )


def _seat_statistics(match, player):
    gains, total = [], 0
    for event in match.by(player):
        if event["type"] in ("card-claimed", "opus-magnum-won"):
            total += event["points"]
            when = {"turn": match.turn_of(event), "version": event["entry"]["version"]}
            gains.append({**when, "card": {"code": event.get("card", "D1")}, "points": total})
    return {
        **_play_counts(match.by(player)),
        "player": {"id": player},
        "turnOrder": match.turn_order(player),
        "points": match.standings[player]["points"],
        "pointsOverTime": gains,
    }


def _check_results(api, matches):
    changes = {
        (change["matchId"], player): change
        for player, history in _rating_histories(matches).items()
        for change in history
    }
    seat = f"""
        {_selection(_play_counts([]))[1:-1]} player {{ id }} turnOrder points
        pointsOverTime {{ turn version card {{ code }} points }}
    """
    asked = f"""
        match {{
            id standings {{ ratingChange {{ {_CHANGE} }} }}
            statistics {{ turns seats {{ {seat} }} }}
        }}
    """
    found = [result["match"] for result in pages(api, "results", asked, first=5)]
    _same([match["id"] for match in found], [match.id for match in matches], "the results")
    for answer, match in zip(found, matches, strict=True):
        expected = {
            "id": match.id,
            "standings": [{"ratingChange": changes.get((match.id, p))} for p in match.players],
            "statistics": {
                "turns": len(match.all("turn-started")),
                "seats": [_seat_statistics(match, player) for player in match.players],
            },
        }
        _same(answer, expected, match.id)


# All matches


def _card_statistics(matches, card):
    counts, stays = Counter(), []
    for match in matches:
        events = {event["type"]: event for event in match.events if event.get("card") == card}
        counts.update(event["type"] for event in match.events if event.get("card") == card)
        if claim := events.get("card-claimed"):
            counts["won"] += match.rank(match.players[claim["seat"]]) == 1
        setup = match.start["setup"]
        came = match.start if card in setup["topRow"] + setup["bottomRow"] else None
        if came := came or events.get("card-drawn"):
            went = events.get("card-claimed") or events.get("card-removed") or match.finish
            stays.append(match.turn_of(went) - match.turn_of(came))
    return {
        "card": {"code": card},
        "displayed": len(stays),
        "marked": counts["marker-placed"],
        "removed": counts["card-removed"],
        "claimed": counts["card-claimed"],
        "claimerWinRate": _over(counts["won"], counts["card-claimed"]),
        "turnsDisplayed": sum(stays),
        "averageTurnsDisplayed": _over(sum(stays), len(stays)),
    }


def _faces(matches):
    thrown = []
    for match in matches:
        thrown += [(die["die"], die["face"]) for e in match.all("dice-rolled") for die in e["dice"]]
        thrown += [(event["target"], event["face"]) for event in match.all("die-rerolled")]
    return Counter((_color(die), NUMBERS.get(face, face.upper())) for die, face in thrown)


def _check_records(api, matches):
    closed, best = {each["id"] for each in pages(api, "unlistedPlayers", "id")}, {}
    for match in (each for each in matches if each.start["rated"] and each.is_played_out):
        stayed = {p: match.standings[p]["points"] for p in match.players if p not in match.leavers}
        for player in sorted(stayed.keys() - closed):
            marks = {"HIGHEST_SCORE": stayed[player]}
            if match.rank(player) == 1:
                marks["WIDEST_MARGIN"] = stayed[player] - sorted(stayed.values())[-2]
                marks["FEWEST_TURNS"] = -len(match.all("turn-started"))
            for kind, mark in marks.items():
                if kind not in best or mark > best[kind][0]:
                    best[kind] = mark, player, match.id
    found = api.query("{ records { kind value player { id } match { id } } }")["records"]
    assert {e["kind"]: (e["value"], e["player"]["id"], e["match"]["id"]) for e in found} == {
        kind: (abs(mark), *rest) for kind, (mark, *rest) in best.items()
    }


def _fits(match, since="0000", until="9999", **wanted):
    """`since` and `until` are no midnights, so their days count whole."""
    facts = {"playerCount": len(match.players), "playedOut": match.is_played_out}
    facts = match.options | facts | {"rated": match.start["rated"]}
    return since[:10] <= match.at[:10] <= until[:10] and wanted.items() <= facts.items()


def _check_overall(api, all_matches, variant):
    matches = [match for match in all_matches if _fits(match, **variant)]
    ranks = defaultdict(list)
    seconds = 0
    for match in matches:
        began = datetime.fromisoformat(match.start["entry"]["at"])
        seconds += (datetime.fromisoformat(match.at) - began).total_seconds()
        for player, standing in match.standings.items():
            ranks[match.turn_order(player)].append(standing["rank"])
    expected = {
        "matches": len(matches),
        "averageTurns": _over(sum(len(m.all("turn-started")) for m in matches), len(matches)),
        "averageSeconds": _over(seconds, len(matches)),
        "turnOrders": [
            {"turnOrder": n, "matches": len(r), "wins": r.count(1), "winRate": r.count(1) / len(r)}
            for n, r in sorted(ranks.items())
        ],
        "cards": [_card_statistics(matches, card) for card in CARDS],
    }
    asked = f"{_selection(expected)[1:-1]} colors {{ color throws faces {{ face observed }} }}"
    found = api.query(f"{{ {_call('statistics', **variant)} {{ {asked} }} }}")["statistics"]
    colors = found.pop("colors")
    _same(found, expected, variant)
    faces = Counter({(c["color"], f["face"]): f["observed"] for c in colors for f in c["faces"]})
    assert faces == _faces(matches), variant
    assert sum(color["throws"] for color in colors) == faces.total()
