"""Pairing a Swiss round of duels, as a matching of the least cost."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations

import rustworkx

from domain.match.ids import PlayerId
from domain.tournament.outcomes import WHOLE
from domain.tournament.rounds import Pairing


def pair_duels(
    scores: Mapping[PlayerId, float], met: Counter[frozenset[PlayerId]], byes: Counter[PlayerId]
) -> Pairing:
    """Pairs the players of `scores`, which lists the best first.

    A bye goes to one who has had the fewest. Then repeats are as few as can be, then the squares of
    the gaps in score, where a bye counts as meeting the lowest score, and then the gaps in rank.
    """
    players = list(scores)
    twelfths = [round(WHOLE * score) for score in scores.values()]
    size, spread = len(players), max(twelfths) - min(twelfths)
    # Each kind of cost outweighs all that the lesser kinds can add up to.
    gap_cost = size * size
    repeat_cost = gap_cost * (size * spread * spread + 1)
    costs = {
        (a, b): gap_cost * (twelfths[a] - twelfths[b]) ** 2 + b - a
        for a, b in combinations(range(size), 2)
    }
    place = {player: number for number, player in enumerate(players)}
    for pair, times in met.items():
        if pair <= place.keys():
            a, b = sorted(place[player] for player in pair)
            costs[a, b] += repeat_cost * times
    if size % 2:
        fewest, lowest = min(byes[player] for player in players), min(twelfths)
        for a in (place[player] for player in players if byes[player] == fewest):
            costs[a, size] = gap_cost * (twelfths[a] - lowest) ** 2 + size - a
    ceiling = max(costs.values()) + 1
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(a, b, ceiling - cost) for (a, b), cost in costs.items()])
    pairs = sorted(map(sorted, rustworkx.max_weight_matching(graph, True, weight_fn=int)))
    return Pairing(
        tuple((players[a], players[b]) for a, b in pairs if b < size),
        tuple(players[a] for a, b in pairs if b == size),
    )
