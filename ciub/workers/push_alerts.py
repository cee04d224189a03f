"""Putting a delivery into words for a browser, as things stand when it is sent.

So the outbox holds no name, and a delivery that had to wait tells of nothing that is over.
"""

import uuid
from datetime import timedelta
from typing import Final

import msgspec

from api.services import Services
from domain.game.wording import listed
from domain.match.idleness import closing_time
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from infra.cluster.presence import PlayerAtMatch
from infra.webhooks.deliveries import Delivery
from infra.webhooks.web_push import Alert
from infra.webhooks.webhooks import Topic

_WITHDRAWAL_LASTS: Final = timedelta(days=1)


class _Data(msgspec.Struct, rename="camel"):
    """What an alert needs of a delivery's `data`."""

    match_id: MatchId
    player_id: PlayerId
    turn: int | None = None
    invited_by: PlayerId | None = None


class _Body(msgspec.Struct):
    """A delivery's JSON."""

    data: _Data


async def alert_for(services: Services, delivery: Delivery) -> Alert | None:
    """None if it is no longer news, or if its player is looking at the match."""
    data = msgspec.json.decode(delivery.body, type=_Body).data
    player, topic = data.player_id, Topic(delivery.type)
    if await services.cluster.presence.is_following(PlayerAtMatch(player, data.match_id)):
        return None
    for match in await services.play.matches.readable([data.match_id]):
        if _is_news(topic, data, match):
            others = [data.invited_by] if data.invited_by else match.players
            profiles = await services.accounts.profiles(others)
            names = [profiles[id].name for id in others if id != player and id in profiles]
            title, body = _words(topic, match, listed(names))
            path, tag = f"matches/{match.id}", uuid.UUID(match.id).hex
            return Alert(title, body, path, tag, _lasts(services, topic, match))
    return None


def _is_news(topic: Topic, data: _Data, match: Match) -> bool:
    turn = match.position and match.position.turn
    if topic is Topic.YOUR_TURN:
        return not match.has_ended and turn == data.turn
    if topic is Topic.INVITED:
        return match.status is MatchStatus.OPEN and data.player_id not in match.players
    if topic is Topic.MATCH_STARTED:  # for as long as their own first turn is yet to come
        is_theirs = match.on_turn and match.on_turn.player == data.player_id
        return not (match.has_ended or is_theirs) and (turn or 0) < len(match.players)
    return True


def _words(topic: Topic, match: Match, others: str) -> tuple[str, str]:
    if topic is Topic.INVITED:
        return (
            "An invitation",
            f"{others} {'offers a rematch' if match.rematch_of else 'invites you to a match'}.",
        )
    if topic is Topic.WITHDRAWN:
        return "You missed a match", "You are withdrawn from its tournament, until you come back."
    round = match.arrangement and match.arrangement.round
    if topic is Topic.YOUR_TURN:
        return f"Your turn in round {round}" if round else "Your turn", f"You play {others}."
    return f"Round {round} has begun" if round else "Your match has begun", f"You play {others}."


def _lasts(services: Services, topic: Topic, match: Match) -> timedelta:
    """For how long the push service is to keep it for a browser that is off."""
    if topic is Topic.INVITED:
        return closing_time(match, services.play.lobby_idle_time) - services.now()
    if topic is Topic.WITHDRAWN or match.deadline is None:
        return _WITHDRAWAL_LASTS
    return match.deadline - services.now()
