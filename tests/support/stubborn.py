"""Clients that try any replica until one answers, and write down what they were told.

Unlike `ciub.Client`, they drop no repeated event and send no `expectedVersion`, so that a fault
of the server shows.
"""

import random
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
from websockets.exceptions import WebSocketException

from tests.support.waiting import eventually

PAYLOAD = """
    refusal { code message }
    events { version hash }
    match { id status board { activeSeat legalMoves { notation } } }
"""
EVENTS = """
    subscription($id: ID!, $after: Int!) {
        matchEvents(matchId: $id, after: $after) { version hash }
    }
"""
PAUSE_SECONDS = 0.1


class StubbornClients:
    def __init__(self, replicas):
        self.replicas = replicas
        self.acknowledged = {}  # each request's events
        self.spectators = {}  # for each match, a future of the events seen
        self.setbacks = Counter()
        self._tasks = []
        self._threads = ThreadPoolExecutor(64)
        self._closed = threading.Event()

    def command(self, chance, player, mutation, **input):
        """The match afterwards. One time in ten, the answer is "lost" and asked for again."""
        input["requestId"] = uuid.uuid4().hex
        route = random.Random(chance.random())  # retries must not use up the player's choices
        payload = self._send(route, player, mutation, input)
        assert payload["refusal"] is None, payload["refusal"]
        self.acknowledged[input["requestId"]] = payload["events"]
        if route.random() < 0.1:
            assert self._send(route, player, mutation, input)["events"] == payload["events"]
        return payload["match"]

    def watch(self, match_id):
        self.spectators[match_id] = self.note(self._threads.submit(self._follow, match_id))

    def note(self, task):
        """If this future fails, so does `wait_for`."""
        self._tasks.append(task)
        return task

    def wait_for(self, commands):
        goal = len(self.acknowledged) + commands

        def reached():
            for task in self._tasks:
                if task.done():
                    task.result()
            return len(self.acknowledged) >= goal

        eventually(reached)

    def close(self):
        self._closed.set()
        self._threads.shutdown(wait=False)

    def _send(self, route, player, mutation, input):
        type_name = f"{mutation[0].upper()}{mutation[1:]}Input"
        document = f"mutation($input: {type_name}!) {{ {mutation}(input: $input) {{{PAYLOAD}}} }}"
        while not self._closed.is_set():
            try:
                answer = player.at(route.choice(self.replicas)).post(document, input=input)
            except httpx.TransportError:
                self.setbacks["connection"] += 1
            else:
                if "errors" not in answer:
                    return answer["data"][mutation]
                self._note_errors(answer["errors"])
            time.sleep(PAUSE_SECONDS)
        raise AssertionError("the test is over")

    def _follow(self, match_id):
        seen, route = [], random.Random(match_id)
        while not self._closed.is_set():
            try:
                with route.choice(self.replicas).anonymous().socket() as socket:
                    socket.start("1", EVENTS, id=match_id, after=seen[-1]["version"] if seen else 0)
                    if self._read(socket, seen):
                        return seen
            except (OSError, WebSocketException):
                self.setbacks["subscription"] += 1
            time.sleep(PAUSE_SECONDS)
        raise AssertionError("the test is over")

    def _read(self, socket, seen):
        """True at the match's end, False after an error that says to retry."""
        while (message := socket.receive())["type"] != "complete":
            payload = message["payload"]
            if errors := payload if message["type"] == "error" else payload.get("errors"):
                self._note_errors(errors)
                return False
            seen.append(payload["data"]["matchEvents"])
        return True

    def _note_errors(self, errors):
        for error in errors:
            assert error["extensions"]["retryable"], error
            self.setbacks[error["extensions"]["code"]] += 1
