"""What holds in every position of every match, tried on seeded random ones."""

import random
from itertools import chain, product

import pytest

from domain.game import moves
from domain.game.cards import CARDS
from domain.game.dice import COLOR_OF, COLORS, Face
from domain.game.events import FinishReason
from domain.game.notation import color_pair, parse_move
from domain.game.rules import TURN_LIMIT, GameLength, Phase, RuleSet
from domain.match.entry import decode_entry, encode_entry
from domain.match.evolve import replay
from domain.match.fairness import chance_for
from domain.record.verification import Outcome, verify_record
from domain.refusals import Refused
from tests.support.records import record_of
from tests.support.rules import decide, legal_moves
from tests.support.table import Table

KINDS = list(product(RuleSet, GameLength, (2, 3, 4)))


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: "-".join(map(str, kind)))
def played(request):
    """A finished table, and its match as it stood before each move. Some players resign."""
    rules, length, players = request.param
    table = Table.started(KINDS.index(request.param), players=players, rules=rules, length=length)
    history = []
    while not table.match.has_ended:
        history.append(table.match)
        if players > 2 and table.random.random() < 0.001:
            table.play("resign", table.random.choice(seats_in_play(table.position)))
        else:
            table.play_randomly(1)
    return table, history


def seats_in_play(position):
    return [seat for seat in range(len(position.seats)) if seat not in position.departed]


def conceivable_moves(position):
    """Far more than can be legal, and with no regard for the phase."""
    dice = [*(die.code for die in position.player.dice), "white20", "blue7"]
    cards = [*position.displayed, "D1"]
    yield from (moves.Roll(), moves.End(), *map(moves.Bonus, (*COLORS, None)))
    for card in cards:
        yield from (moves.Mark(card), moves.Remove(card))
        yield from (moves.Claim(card, promote) for promote in (*cards, None))
    for die in dice:
        yield from (moves.Keep((die,)), moves.Return((die,)), moves.Exchange(die))
        yield from (moves.Swap(die, color) for color in COLORS)
        yield from (moves.Trade(die, color_pair(pair)) for pair in product(COLORS, COLORS))
        yield from (moves.Reroll(die, target) for target in dice)
        yield from (moves.Adjust(die, target, face) for target, face in product(dice, Face))


def is_accepted(position, move, chance):
    try:
        return bool(decide(position, position.mover, move, chance))
    except Refused:
        return False


def test_each_of_the_62_dice_is_always_in_one_place(played):
    table, history = played
    for match in (*history, table.match):
        owned = [die.code for seat in match.position.seats for die in seat.dice]
        assert sorted(chain(owned, *match.position.supply.stacks.values())) == sorted(COLOR_OF)


def test_no_card_is_in_two_places_and_points_are_those_of_the_cards(played):
    for match in played[1]:
        seats = match.position.seats
        cards = [*match.position.displayed, *chain(*(seat.cards for seat in seats))]
        assert len(set(cards)) == len(cards)
        assert all(seat.points == sum(CARDS[card].points for card in seat.cards) for seat in seats)
        assert all(seat.marker in (None, *match.position.displayed) for seat in seats)


def test_there_is_always_a_move_and_each_is_listed_once_in_its_own_spelling(played):
    for match in played[1]:
        listed = legal_moves(match.position)
        assert 0 < len(listed) == len(set(listed))
        assert [parse_move(str(move)) for move in listed] == listed


def test_the_listed_moves_are_exactly_the_accepted_ones(played):
    table, history = played
    chance = chance_for(table.seed, table.id, table.match.entropy, table.match.options.length)
    for match in random.Random(0).sample(history, 25):
        position = match.position
        accepted = {m for m in conceivable_moves(position) if is_accepted(position, m, chance)}
        assert accepted == set(legal_moves(position))


def test_replaying_the_stored_events_gives_each_live_state(played):
    table, history = played
    entries = [decode_entry(encode_entry(entry)) for entry in table.entries]
    replayed = None
    for live in (*history, table.match):
        replayed = replay(entries[replayed.version if replayed else 0 : live.version], replayed)
        assert replayed == live


def test_the_record_verifies(played):
    assert verify_record(record_of(played[0])).outcome is Outcome.VALID


def test_a_match_in_which_nobody_claims_ends_with_turn_500():
    table = Table.started()
    while not table.match.has_ended:
        position = table.position
        if position.phase is Phase.ROLLING:
            table.play(moves.Keep(tuple(die.code for die in position.player.hand)))
        else:
            table.play(next(m for m in legal_moves(position) if not isinstance(m, moves.Claim)))
    assert (table.position.turn, table.match.result.reason) == (TURN_LIMIT, FinishReason.TURN_LIMIT)
