"""Ways to forge a record. Each edits it in place and returns the first bad event's version."""

import copy
import hashlib

from tests.support.records import first

OTHER_SEED = bytes(32)


def change_a_face(record):
    event = first(record, "dice-rolled.1")
    die = event["data"]["dice"][0]
    die["face"] = "1" if die["face"] == "4" else "4"
    return event["version"]


def change_a_reroll(record):
    event = first(record, "die-rerolled.1")
    event["data"]["face"] = "3" if event["data"]["face"] == "4" else "4"
    return event["version"]


def deal_the_throws_to_other_dice(record):
    event = first(record, "dice-rolled.1")
    one, other = event["data"]["dice"][:2]
    one["die"], other["die"] = other["die"], one["die"]
    return event["version"]


def stack_the_rows(record):
    event = first(record, "match-started.1")
    event["data"]["setup"]["bottomRow"].reverse()
    return event["version"]


def stack_the_pile(record):
    event = first(record, "card-drawn.1")
    event["data"]["card"] = "A1" if event["data"]["card"] != "A1" else "A2"
    return event["version"]


def change_the_starting_seat(record):
    event = first(record, "match-started.1")
    event["data"]["setup"]["startingSeat"] ^= 1
    return event["version"]


def change_the_entropy(record):
    event = first(record, "match-started.1")
    event["data"]["entropy"][1] = record["fairness"]["entropy"][1] = "chosen by the server"
    return event["version"]


def reveal_another_seed(record):
    event = record["events"][-1]
    event["data"]["seed"] = record["fairness"]["seed"] = OTHER_SEED.hex()
    return event["version"]


def commit_to_another_seed(record):
    reveal_another_seed(record)
    commitment = hashlib.sha256(OTHER_SEED).hexdigest()
    record["events"][0]["data"]["commitment"] = record["fairness"]["commitment"] = commitment
    return first(record, "match-started.1")["version"]


def drop_the_end(record):
    return record["events"].pop()["version"]


def play_on_after_the_end(record):
    record["events"].append(copy.deepcopy(first(record, "turn-ended.1")))
    return len(record["events"])


def claim_illegally(record):
    event = first(record, "bonus-die-taken.1")
    setup = first(record, "match-started.1")["data"]["setup"]
    card = setup["topRow"][0]
    event["type"] = "card-claimed.1"
    event["command"]["move"] = f"claim {card}"
    event["data"] = {"seat": event["data"]["seat"], "card": card, "points": 3}
    return event["version"]


def overpay_a_claim(record):
    event = first(record, "card-claimed.1")
    event["data"]["points"] += 1
    return event["version"]


def change_the_score(record):
    event = record["events"][-1]
    event["data"]["standings"][0]["points"] += 1
    return event["version"]


def move_for_another_player(record):
    event = first(record, "dice-kept.1")
    players = first(record, "match-started.1")["data"]["players"]
    event["actor"] = players[1 - event["data"]["seat"]]
    return event["version"]


def shorten_a_turn(record):
    event = first(record, "turn-started.1")
    event["data"]["deadline"] = event["at"]
    return event["version"]


def drop_an_event(record):
    event = first(record, "turn-started.1")
    record["events"].remove(event)
    return event["version"]


def double_an_event(record):
    event = first(record, "dice-kept.1")
    record["events"].insert(event["version"], copy.deepcopy(event))
    return event["version"] + 1


def swap_two_events(record):
    events, index = record["events"], first(record, "card-claimed.1")["version"] - 1
    events[index], events[index + 1] = events[index + 1], events[index]
    return index + 1


# These can be found with no knowledge of the rules, even under a new chain.
OF_CHANCE = [
    change_a_face,
    change_a_reroll,
    deal_the_throws_to_other_dice,
    stack_the_rows,
    stack_the_pile,
    change_the_starting_seat,
    change_the_entropy,
    reveal_another_seed,
    commit_to_another_seed,
    drop_the_end,
    play_on_after_the_end,
]
OF_PLAY = [
    claim_illegally,
    overpay_a_claim,
    change_the_score,
    move_for_another_player,
    shorten_a_turn,
    drop_an_event,
    double_an_event,
    swap_two_events,
]
