import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.match import commands
from domain.match.entry import encode_entry
from domain.record.verification import Outcome, verify_entries, verify_record
from tests.support import forgeries
from tests.support.records import as_bytes, finished_table, first, rechain, record_of, true_record
from tests.support.table import PLAYERS, Table

FORGERIES = forgeries.OF_CHANCE + forgeries.OF_PLAY


def verify(record, **pins):
    return verify_record(as_bytes(record), **pins)


def finding(verdict):
    return verdict.outcome, verdict.bad_version


def test_a_true_record_is_valid():
    match = finished_table().match
    verdict = verify_record(record_of(finished_table()))
    assert finding(verdict) == (Outcome.VALID, None)
    assert (verdict.events_checked, verdict.match_id) == (match.version, match.id)


def test_a_cancelled_lobby_is_complete_and_says_so():
    table = Table()
    table.send(PLAYERS[0], commands.Cancel())
    verdict = verify_record(record_of(table))
    assert verdict.outcome is Outcome.VALID
    assert "cancelled" in verdict.message


def test_a_live_match_is_unfinished():
    verdict = verify_record(record_of(Table.started().play_randomly(10)))
    assert finding(verdict) == (Outcome.UNFINISHED, None)


def test_a_live_match_with_a_broken_chain_is_invalid():
    record = json.loads(record_of(Table.started().play_randomly(10)))
    version = forgeries.change_a_face(record)
    assert finding(verify(record)) == (Outcome.INVALID, version)


def test_the_holder_of_the_seed_can_check_the_dice_of_a_live_match():
    table = Table.started().play_randomly(10)
    stored = [encode_entry(entry) for entry in table.entries]
    assert verify_entries(stored, table.seed.hex()).outcome is Outcome.UNFINISHED
    record = json.loads(record_of(table))
    version = forgeries.change_a_face(record)
    forged = [as_bytes(event) for event in rechain(record)["events"]]
    assert finding(verify_entries(forged, table.seed.hex())) == (Outcome.INVALID, version)


@pytest.mark.parametrize("forge", FORGERIES)
def test_a_forgery_is_found(forge):
    record = true_record()
    version = forge(record)
    expected = 1 if forge is forgeries.commit_to_another_seed else version
    assert finding(verify(record)) == (Outcome.INVALID, expected)


@pytest.mark.parametrize("forge", FORGERIES)
def test_a_forgery_is_found_under_a_new_chain(forge):
    record = true_record()
    version = forge(record)
    verdict = verify(rechain(record))
    assert finding(verdict) == (Outcome.INVALID, version)
    assert verdict.message.startswith(f"event {version}: ")
    assert verdict.events_checked == version - 1


@pytest.mark.parametrize(
    ("forge", "why"),
    [
        (forgeries.change_a_face, 'has dice[0].face = "'),
        (forgeries.claim_illegally, "is not allowed: "),
        (forgeries.change_the_score, "has standings[0].points = "),
        (forgeries.reveal_another_seed, "does not match the commitment"),
        (forgeries.drop_an_event, "the turn-started.1 that belongs here is missing"),
        (forgeries.double_an_event, "is already in the tray"),
        (forgeries.swap_two_events, "no command causes this"),
        (forgeries.move_for_another_player, "'s turn"),
    ],
)
def test_the_message_says_why(forge, why):
    record = true_record()
    forge(record)
    assert why in verify(rechain(record)).message


def test_the_earliest_flaw_is_named_whichever_check_finds_it():
    record = true_record()
    version = forgeries.change_a_face(record)
    forgeries.change_the_score(rechain(record))
    assert verify(record).bad_version == version


def test_a_record_that_was_cut_off_is_invalid_or_at_best_unfinished():
    record = true_record()
    del record["events"][first(record, "turn-ended.1")["version"] - 1 :]
    assert finding(verify(record)) == (Outcome.INVALID, len(record["events"]) + 1)
    assert "cut off" in verify(record).message
    record["fairness"]["seed"] = None
    assert verify(record).outcome is Outcome.UNFINISHED
    assert verify(record, head=finished_table().match.head).outcome is Outcome.INVALID


def test_a_record_without_events_is_invalid():
    assert finding(verify(true_record() | {"events": []})) == (Outcome.INVALID, 1)


def test_a_time_out_before_the_deadline_is_found():
    table = Table.started(turn_seconds=60)
    table.now += timedelta(seconds=60)
    table.send(None, commands.TimeOut())
    record = json.loads(record_of(table))
    assert verify(record).outcome is Outcome.VALID
    timed_out = first(record, "player-timed-out.1")
    timed_out["at"] = first(record, "turn-started.1")["at"]
    assert finding(verify(rechain(record))) == (Outcome.INVALID, timed_out["version"])


@pytest.mark.parametrize("at", ["9999-12-31T23:59:59Z", "2026-01-01T00:00:00", "yesterday"])
def test_an_impossible_time_is_invalid(at):
    record = true_record()
    started = first(record, "match-started.1")
    started["at"] = at
    assert finding(verify(rechain(record))) == (Outcome.INVALID, started["version"])


def test_the_events_of_one_command_share_its_actor():
    record = true_record()
    event = first(record, "turn-started.1")
    event["actor"] = PLAYERS[4]
    assert finding(verify(rechain(record))) == (Outcome.INVALID, event["version"])


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("matchId", "another"),
        ("options.rated", False),
        ("fairness.commitment", "0" * 64),
        ("fairness.entropy", None),
        ("fairness.seed", "0" * 64),
        ("fairness.seed", None),
    ],
)
def test_the_header_must_agree_with_the_events(path, value):
    record = true_record()
    parent, _, name = path.rpartition(".")
    (record[parent] if parent else record)[name] = value
    verdict = verify(record)
    assert finding(verdict) == (Outcome.INVALID, None)
    assert path in verdict.message


def test_a_hash_seen_in_mid_match_pins_the_events_up_to_it():
    record = true_record()
    verdict = verify(record, head=f" {record['events'][40]['hash'].upper()}\n")
    assert (verdict.outcome, verdict.pinned_version) == (Outcome.VALID, 41)
    assert verdict.message.endswith("covers events 1 to 41")


def test_only_pins_expose_a_whole_other_history():
    seen = Table.started().play_randomly(10)
    other_seed = Table.started(seed=forgeries.OTHER_SEED)
    other_moves = Table.started()
    for table in (other_seed, other_moves):
        table.play("resign")
        assert verify_record(record_of(table)).outcome is Outcome.VALID
        assert verify_record(record_of(table), head=seen.match.head).outcome is Outcome.INVALID
    commitment = seen.match.commitment
    assert verify_record(record_of(other_moves), commitment=commitment).outcome is Outcome.VALID
    assert verify_record(record_of(other_seed), commitment=commitment).bad_version == 1


def test_a_newer_release_s_record_is_not_called_a_forgery():
    record = true_record()
    roll = first(record, "dice-rolled.1")
    roll["type"] = "dice-rolled.99"
    assert finding(verify(rechain(record))) == (Outcome.UNREADABLE, roll["version"])
    record = true_record()
    record["events"][0]["data"]["rulesVersion"] = 99
    assert finding(verify(rechain(record))) == (Outcome.UNREADABLE, 1)


def test_a_forger_cannot_write_to_the_terminal():
    record = true_record() | {"matchId": "\x1b[2J"}
    record["events"][5]["\x1b[2J\nVALID" * 1000] = 1
    verdict = verify(rechain(record))
    assert (verdict.message + verdict.match_id).isprintable()
    assert len(verdict.message) < 2000


def leaves(value):
    """Every member and item, at any depth, as its container and key."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from leaves(child)


def short_record():
    table = Table.started().play_randomly(20)
    table.play("resign")
    return record_of(table)


SHORT_RECORD = short_record()
JUNK = st.none() | st.booleans() | st.integers(-2, 2**40) | st.text(max_size=5) | st.just([])
JUNK |= st.just({}) | st.sampled_from([PLAYERS[1], "white1", "A1", "roll", "match-started.1"])


@settings(max_examples=300)
@given(st.randoms(use_true_random=True), JUNK)
def test_any_changed_value_gets_a_verdict_and_never_passes_the_pinned_head(random, junk):
    record = json.loads(SHORT_RECORD)
    head = record["events"][-1]["hash"]
    container, key = random.choice(list(leaves(random.choice(record["events"]))))
    container[key] = junk
    rechain(record)
    unchanged = as_bytes(record) == as_bytes(json.loads(SHORT_RECORD))
    assert (verify(record, head=head).outcome is Outcome.VALID) == unchanged


def test_a_time_that_a_tool_rewrote_is_named_as_the_cause():
    record = true_record()
    record["events"][0]["at"] = record["events"][0]["at"].replace("Z", "+00:00")
    assert finding(verdict := verify(record)) == (Outcome.INVALID, 1)
    assert "rewritten its time" in verdict.message

    forgeries.change_a_face(record := true_record())
    assert "time" not in verify(record).message
