"""True records, and a forger who knows how to compute the chain."""

import functools
import hashlib
import json
from datetime import timedelta

import rfc8785

from domain.game.rules import GameLength, RuleSet
from domain.match import commands
from domain.match.entry import encode_entry
from domain.match.options import BotLevel, Options
from domain.record.record import build_record
from tests.support.table import PLAYERS, Table


def record_of(table):
    return build_record([encode_entry(entry) for entry in table.entries])


@functools.cache
def finished_table():
    """Shared between tests, so do not play on. It has rerolls, claims and a last round."""
    return Table.started(25, entropy=["host", "guest"], length=GameLength.SHORT).play_randomly()


def true_record():
    return json.loads(record_of(finished_table()))


def as_bytes(record):
    return json.dumps(record).encode()


def first(record, type_name):
    return next(event for event in record["events"] if event["type"] == type_name)


def rechain(record):
    """Numbers and hashes the events anew, by docs/record.md and with none of the product's code."""
    previous = None
    for version, event in enumerate(record["events"], start=1):
        event["version"] = version
        content = {name: value for name, value in event.items() if name != "hash"}
        canonical = rfc8785.dumps({**content, "previous": previous})
        event["hash"] = previous = hashlib.sha256(canonical).hexdigest()
    return record


@functools.cache
def cancelled_table():
    """With the others, it has every type of event and every command but `expire`."""
    host, guest, third, fourth, _ = PLAYERS
    table = Table(2, rules=RuleSet.DESIGNER, turn_seconds=5)
    table.send(guest, commands.Join('"quoted" \\ entropy'), request_id="ciúb 🎲")
    table.send(third, commands.Join())
    table.send(fourth, commands.Join())
    table.send(third, commands.Leave())
    table.send(host, commands.RemovePlayer(fourth))
    table.send(third, commands.Join())
    table.send(host, commands.AddBot(BotLevel.EASY))
    table.send(host, commands.Start("host"))
    table.send(None, commands.RestartClock())
    table.now += timedelta(seconds=5)
    table.send(None, commands.TimeOut())
    table.play_randomly(10).play("resign")
    table.send(None, commands.Cancel())
    return table


@functools.cache
def moderated_table():
    """A moderator puts one player out of the lobby, and one out of the game."""
    host, guest, third, fourth, _ = PLAYERS
    table = Table(3)
    for player in (guest, third, fourth):
        table.send(player, commands.Join())
    table.send(None, commands.Expel(third))
    table.send(host, commands.Start())
    table.play_randomly(10).send(None, commands.Expel(guest))
    table.play_randomly(10).send(None, commands.Expel(host))
    return table


@functools.cache
def patient_table():
    """An opponent gives time, and the player still runs out of it."""
    table = Table.started(6, turn_seconds=60)
    table.send(table.match.players[1 - table.position.mover], commands.GiveTime())
    table.now = table.match.deadline
    table.send(None, commands.TimeOut())
    return table


@functools.cache
def declined_table():
    table = Table(5, rematch_of=finished_table().id)
    table.send(PLAYERS[1], commands.Decline())
    return table


@functools.cache
def arranged_table():
    """The organiser has seat 1, and the others accept from the last seat to the first."""
    table = Table.arranged(PLAYERS[:3], PLAYERS[1], entropy="one", open_seconds=600)
    table.send(PLAYERS[2], commands.Join("two"))
    table.send(PLAYERS[0], commands.Join("zero"))
    table.play_randomly(20).play("resign")
    table.play("resign")
    return table


@functools.cache
def paired_table():
    options, tournament = Options(2, auto_start=True), "00000000-0000-4000-8000-00000000b000"
    pair = commands.Pair(options, tuple(PLAYERS[:2]), ("zero", "one"), PLAYERS[4], tournament, 3)
    table = Table(9, host=None, command=pair).play_randomly(20)
    table.play("resign")
    return table
