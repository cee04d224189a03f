"""From a recorded event to its GraphQL type."""

from collections.abc import Iterable
from typing import assert_never

from api.game.components import Die, card_of, die_of
from api.matches import events as api
from api.matches.standing import standings_of
from api.players.player import Player
from domain.game import events as game
from domain.game.cards import OPUS_MAGNUM
from domain.game.dice import DieCode, DieStatus, Face
from domain.match import events as lifecycle
from domain.match.entry import Entry
from domain.match.state import Match


def event_of(entry: Entry, match: Match) -> api.MatchEvent:
    """The GraphQL object for an entry. `match` is the state at this event or any later one."""
    match entry.event:
        case game.DiceKept(seat, shown, cause):
            dice = _showing(shown, DieStatus.IN_TRAY)
            return api.DiceKept(entry=entry, seat=seat, dice=dice, cause=cause)
        case game.PhaseStarted(seat, phase):
            return api.PhaseStarted(entry=entry, seat=seat, phase=phase)
        case game.DiceRolled(seat, shown):
            return api.DiceRolled(entry=entry, seat=seat, dice=_showing(shown, DieStatus.ACTIVE))
        case game.DieSwapped(seat, given, taken):
            return api.DieSwapped(entry=entry, seat=seat, given=die_of(given), taken=die_of(taken))
        case game.DieExchanged(seat, given, taken):
            return api.DieExchanged(
                entry=entry, seat=seat, given=die_of(given), taken=die_of(taken)
            )
        case game.TurnStarted(seat, turn, phase, last, deadline):
            return api.TurnStarted(
                entry=entry, seat=seat, turn=turn, phase=phase, is_last_turn=last, deadline=deadline
            )
        case game.TurnEnded(seat, turn):
            return api.TurnEnded(entry=entry, seat=seat, turn=turn)
        case game.BonusDieTaken(seat, bonus):
            bonus_die = die_of(bonus) if bonus else None
            return api.BonusDieTaken(entry=entry, seat=seat, bonus_die=bonus_die)
        case game.MarkerPlaced(seat, card):
            return api.MarkerPlaced(entry=entry, seat=seat, card=card_of(card))
        case game.DieRerolled(seat, code, target, face):
            die, thrown = _active(code, Face.REROLL), _active(target, face)
            return api.DieRerolled(entry=entry, seat=seat, die=die, target=thrown)
        case game.DieAdjusted(seat, code, target, face):
            die, turned = _active(code, Face.ADJUST), _active(target, face)
            return api.DieAdjusted(entry=entry, seat=seat, die=die, target=turned)
        case game.DiceReturned(seat, codes):
            return api.DiceReturned(entry=entry, seat=seat, dice=_inactive(codes))
        case game.DieTraded(seat, given, codes):
            dice = _inactive(codes)
            return api.DieTraded(entry=entry, seat=seat, given=die_of(given), taken_dice=dice)
        case game.CardRemoved(seat, card):
            return api.CardRemoved(entry=entry, seat=seat, card=card_of(card))
        case game.CardDrawn(seat, card, slot):
            return api.CardDrawn(entry=entry, seat=seat, card=card_of(card), slot=slot)
        case game.CardClaimed(seat, card, points):
            return api.CardClaimed(entry=entry, seat=seat, card=card_of(card), points=points)
        case game.CardPromoted(seat, card, slot):
            return api.CardPromoted(entry=entry, seat=seat, card=card_of(card), slot=slot)
        case game.OpusMagnumWon(seat, points):
            opus_magnum = card_of(OPUS_MAGNUM.code)
            return api.OpusMagnumWon(entry=entry, seat=seat, card=opus_magnum, points=points)
        case game.PlayerResigned(seat, codes):
            return api.PlayerResigned(entry=entry, seat=seat, dice=_inactive(codes))
        case game.PlayerTimedOut(seat, codes):
            return api.PlayerTimedOut(entry=entry, seat=seat, dice=_inactive(codes))
        case game.PlayerExpelled(seat, codes):
            return api.PlayerExpelled(entry=entry, seat=seat, dice=_inactive(codes))
        case game.MatchFinished(reason, _, seed):
            standings = standings_of(match) or []
            return api.MatchFinished(
                entry=entry, finish_reason=reason, standings=standings, seed=seed
            )
        case lifecycle.MatchCreated() as created:
            return _created(entry, created)
        case lifecycle.TableArranged(organizer, players):
            return api.TableArranged(
                entry=entry, organizer=Player.of(organizer), players=list(map(Player.of, players))
            )
        case lifecycle.PlayerJoined(seat, player, entropy, bot):
            return api.PlayerJoined(
                entry=entry, seat=seat, player=Player.of(player), entropy=entropy, bot_level=bot
            )
        case lifecycle.PlayerLeft(seat, player, removed):
            return api.PlayerLeft(entry=entry, seat=seat, player=Player.of(player), removed=removed)
        case lifecycle.MatchStarted() as started:
            return _started(entry, started)
        case lifecycle.ClockRestarted(seat, deadline):
            return api.ClockRestarted(entry=entry, seat=seat, deadline=deadline)
        case lifecycle.TimeGiven(seat, giver, deadline):
            return api.TimeGiven(entry=entry, seat=seat, giver=giver, deadline=deadline)
        case lifecycle.MatchCancelled(why, seed):
            return api.MatchCancelled(entry=entry, cancel_reason=why, seed=seed)
        case unknown:
            assert_never(unknown)


def _created(entry: Entry, event: lifecycle.MatchCreated) -> api.MatchCreated:
    return api.MatchCreated(
        entry=entry,
        max_players=event.options.max_players,
        rules=event.options.rules,
        length=event.options.length,
        rated=event.options.rated,
        turn_seconds=event.options.turn_seconds,
        commitment=event.commitment,
    )


def _started(entry: Entry, event: lifecycle.MatchStarted) -> api.MatchStarted:
    return api.MatchStarted(
        entry=entry,
        players=list(map(Player.of, event.players)),
        entropy_by_seat=list(event.entropy),
        rated=event.rated,
        top_row=list(map(card_of, event.setup.top_row)),
        bottom_row=list(map(card_of, event.setup.bottom_row)),
        pile_size=event.setup.pile_size,
        starting_seat=event.setup.starting_seat,
    )


def _showing(shown: Iterable[game.ShownFace], status: DieStatus) -> list[Die]:
    return [die_of(each.die, status, each.face) for each in shown]


def _active(code: DieCode, face: Face) -> Die:
    return die_of(code, DieStatus.ACTIVE, face)


def _inactive(codes: Iterable[DieCode]) -> list[Die]:
    return list(map(die_of, codes))
