"""Servers whose wall clocks step, or disagree, by way of libfaketime."""

import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.api import Game
from tests.support.services import require
from tests.support.waiting import eventually

TURN_SECONDS = 10
EVENTS = "status events(types: [CLOCK_RESTARTED, PLAYER_TIMED_OUT]) { __typename }"


class WallClock:
    def __init__(self, file, offset=0):
        library = require(
            sorted(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")), "faketime"
        )
        self.file = file
        self.step_to(offset)
        self.environment = {
            "LD_PRELOAD": str(library[0]),
            "FAKETIME_TIMESTAMP_FILE": str(file),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",  # or threads spin while they wait for the GIL
        }

    def step_to(self, offset):
        draft = self.file.with_suffix(".new")
        draft.write_text(f"{offset:+}\n")
        draft.replace(self.file)


def expiring_token(player, server):
    expiry = (datetime.now(UTC) + timedelta(minutes=10)).isoformat()
    payload = player.mutate("createToken", "token", name="brief", expiresAt=expiry)
    return type(player)(server.url, payload["token"], player.id)


def check_one_fair_timeout(game, began):
    eventually(lambda: game.waiter.match(game.id, "status")["status"] == "FINISHED")
    assert time.monotonic() - began > TURN_SECONDS - 1
    kinds = [each["__typename"] for each in game.waiter.match(game.id, EVENTS)["events"]]
    assert kinds[-1] == "PlayerTimedOut" and len(kinds) <= 2  # a busy machine may earn one restart


def test_a_step_back_and_a_step_forward_cost_nobody_anything(tmp_path, spawn):
    clocks = {step: WallClock(tmp_path / f"clock {step}") for step in (-3600, 3600)}
    servers = [
        spawn(f"sqlite:///{tmp_path}/{step}.db", **clock.environment)
        for step, clock in clocks.items()
    ]
    began = time.monotonic()
    games = [
        Game([each.register("Ada"), each.register("Bo")], turnSeconds=TURN_SECONDS)
        for each in servers
    ]
    tokens = [expiring_token(game.mover, each) for game, each in zip(games, servers, strict=True)]
    for step, clock in clocks.items():
        clock.step_to(step)

    for game, server, token, step in zip(games, servers, tokens, clocks, strict=True):
        check_one_fair_timeout(game, began)
        assert token.query("{ me { id } }")["me"] == {"id": token.id}
        assert server.metric("ciub_clock_lead_seconds") == pytest.approx(-step, abs=60)
        assert "clock has stepped" in server.output()


def test_replicas_with_skewed_clocks_keep_the_databases_time(tmp_path, postgres_url, spawn):
    clocks = [WallClock(tmp_path / f"clock {skew}", skew) for skew in (-3600, 3600)]
    behind, ahead = (spawn(postgres_url, **clock.environment) for clock in clocks)
    began = time.monotonic()
    game = Game([behind.register("Ada"), ahead.register("Bo")], turnSeconds=TURN_SECONDS)

    for server in (behind, ahead):
        told = datetime.fromisoformat(server.anonymous().match(game.id, "serverTime")["serverTime"])
        assert abs(told - datetime.now(UTC)) < timedelta(minutes=1)
    assert expiring_token(game.mover.at(behind), ahead).query("{ me { id } }")["me"]
    check_one_fair_timeout(game, began)
