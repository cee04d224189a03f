"""A second version of the rules and of chance, for tests only, added as docs/extending.md says."""

import hmac

from msgspec.structs import replace

from domain.game import moves
from domain.game.chance import Chance
from domain.game.events import CardClaimed
from domain.game.rulebook import Rulebook
from domain.game.rules import Phase
from domain.match import versions
from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.worker_pool import WorkerPool

SECOND = 1000  # a number that no release will take


class SecondRulebook(Rulebook):
    """A turn must begin with a marker or a removal, if it can. Each card gives a point more."""

    def objection(self, position, move):
        if position.phase is Phase.PREPARING and move == moves.Roll():
            markable = [card for card in position.displayed if position.marked_by(card) is None]
            if markable:
                return Refused(Reason.WRONG_PHASE, move="roll", phases="ROLLING", phase="PREPARING")
        return super().objection(position, move)

    def effects(self, position, move, chance):
        return [
            replace(event, points=event.points + 1) if isinstance(event, CardClaimed) else event
            for event in super().effects(position, move, chance)
        ]


def second_derivation(seed, match_id, entropy, length):
    key = hmac.digest(seed, "|".join((match_id, *entropy)).encode(), "sha512")
    return Chance(key, length, len(entropy))


async def _in_this_process(pool, work):
    return work(), 0


def register(monkeypatch):
    monkeypatch.setattr(WorkerPool, "run", _in_this_process)  # a worker would lack the patches
    monkeypatch.setitem(versions.RULEBOOKS, SECOND, SecondRulebook())
    monkeypatch.setitem(versions.DERIVATIONS, SECOND, second_derivation)


def pin(monkeypatch, rules, chance):
    """Sets the versions of new matches."""
    monkeypatch.setattr(versions, "RULES_VERSION", rules)
    monkeypatch.setattr(versions, "CHANCE_VERSION", chance)
