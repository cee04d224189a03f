"""The client that a player or a spectator uses to talk to a ciub server."""

import os
import re
import secrets
import uuid
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from itertools import groupby
from typing import TYPE_CHECKING, Any, Final, Self

from ciub.client import documents
from ciub.client.answers import at, shaped
from ciub.client.device_flow import print_prompt, token_by_device
from ciub.client.errors import ClientError, Json, Refused
from ciub.client.retrying import RetryingTransport

if TYPE_CHECKING:
    from ciub.engine import Board

DEFAULT_URL: Final = "http://127.0.0.1:8000"
_ENDED: Final = ("FINISHED", "CANCELLED")
# An opponent resigned, or the clock ran out, while a move was being chosen.
_OVERTAKEN: Final = ("STALE_VERSION", "NOT_YOUR_TURN", "WRONG_STATUS")
_CLOCK_EVENTS: Final = {"ClockRestarted", "TimeGiven"}
_MUTATION: Final = re.compile(r"\bmutation\b")


class Client:
    """A connection to a ciub server, for one player or spectator.

    Matches and events are dicts, shaped as in the GraphQL schema. Threads may share a client.

    `url` defaults to $CIUB_URL, then to a server on this machine. Only then does `token` default to
    $CIUB_TOKEN, so that it goes to no other server. A call that meets an outage or a rate limit
    keeps trying for `retry_seconds`. `match_fields` is the GraphQL selection of every match that a
    method returns.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        retry_seconds: float = 60,
        match_fields: str = documents.MATCH_FIELDS,
    ) -> None:
        if not url and token is None:
            token = os.environ.get("CIUB_TOKEN", "").strip() or None
        self._server = RetryingTransport(
            url or os.environ.get("CIUB_URL") or DEFAULT_URL, token, retry_seconds
        )
        self._fields = match_fields
        self._player_id: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the connections, and ends the subscriptions in whichever threads read them."""
        self._server.close()

    # Accounts

    @property
    def token(self) -> str | None:
        """The player's token. Pass it to a later `Client` to be the same player."""
        return self._server.token

    @property
    def player_id(self) -> str | None:
        """The player's id, or None without a valid token."""
        if self._player_id is None and self.token and (me := self.execute(documents.ME).get("me")):
            self._player_id = shaped(at(me, "id"), str)
        return self._player_id

    def register(
        self,
        name: str,
        password: str | None = None,
        *,
        is_bot: bool = False,
        invite_code: str | None = None,
    ) -> None:
        """Makes an account, and acts for it from now on."""
        input = {"name": name, "password": password, "isBot": is_bot}
        if invite_code:
            input["inviteCode"] = invite_code
        self._sign_in("register", input | {"requestSecret": secrets.token_urlsafe(32)})

    def log_in(self, name: str, password: str) -> None:
        self._sign_in("logIn", {"name": name, "password": password})

    def log_in_by_device(
        self,
        name: str = "Python client",
        *,
        scope: str = "play",
        prompt: Callable[[str, str], object] = print_prompt,
    ) -> None:
        """Lets a player agree in their browser, and acts for them from then on.

        They see the app's `name`. `prompt` gets the address to open, and the code that it shows.
        """
        self._server.token = token_by_device(self._server, name, scope, prompt)
        self._player_id = None

    # Any GraphQL

    def execute(self, document: str, /, **variables: Any) -> Json:
        """The data of a query or mutation. A mutation that may have run is never sent twice."""
        return self._server.request(
            document, variables, is_repeatable=not _MUTATION.search(document)
        )

    def subscribe(self, document: str, /, **variables: Any) -> Generator[Json, None, None]:
        """Each value of the subscription's field. Select `version` to get none of them twice."""
        return self._server.subscribe(document, variables)

    def command(self, mutation: str, /, **input: Any) -> Json:
        """Sends any mutation that answers with a match, and returns that match.

        It is applied once, however often it must be sent.
        """
        return self._command(mutation, self._fields, input)

    # The lobby

    def lobbies(self, first: int = 20) -> list[Json]:
        """Public matches that wait for players, newest first."""
        data = self.execute(documents.lobbies(self._fields), first=first)
        return shaped(at(data, "lobbies", "nodes"), list[Json])

    def create_match(self, **options: Any) -> Json:
        """Opens a lobby, and returns the match.

        It takes the fields of `CreateMatchInput`, such as `max_players=2, length="SHORT"`.
        """
        return self.command("createMatch", **options)

    def arrange_match(self, player_ids: Sequence[str], **options: Any) -> Json:
        """Reserves a seat for each of these players, who accept with `join_match`."""
        return self.command("arrangeMatch", player_ids=list(player_ids), **options)

    def join_match(self, match: Json | str, **options: Any) -> Json:
        return self.command("joinMatch", match_id=_id_of(match), **options)

    def add_bot(self, match: Json | str, level: str = "MEDIUM") -> Json:
        return self.command("addBot", match_id=_id_of(match), level=level)

    def start_match(self, match: Json | str, **options: Any) -> Json:
        return self.command("startMatch", match_id=_id_of(match), **options)

    def leave_match(self, match: Json | str) -> Json:
        """Leaves a lobby. In a running match, play `resign`."""
        return self.command("leaveMatch", match_id=_id_of(match))

    # Tournaments

    def create_tournament(self, **terms: Any) -> Json:
        """It takes the fields of `CreateTournamentInput`, such as `format="ROUND_ROBIN"`."""
        return self._tournament_command("createTournament", terms)

    def join_tournament(self, tournament: Json | str, **options: Any) -> Json:
        """Enters a tournament, given by its id or link too, or comes back to it."""
        input = {"tournament_id": _id_of(tournament), **options}
        return self._tournament_command("joinTournament", input)

    def update_tournament(self, tournament: Json | str, **changes: Any) -> Json:
        """It takes `title`, `starts_at`, `rounds` and `pause_seconds`. None clears one."""
        input = {"tournament_id": _id_of(tournament), **changes}
        document = documents.tournament_command("updateTournament")
        return self._once(document, input, "tournament", sends_nulls=True)

    def start_tournament(self, tournament: Json | str) -> Json:
        return self._tournament_command("startTournament", {"tournament_id": _id_of(tournament)})

    def start_round(self, tournament: Json | str) -> Json:
        return self._tournament_command("startRound", {"tournament_id": _id_of(tournament)})

    def leave_tournament(self, tournament: Json | str) -> Json:
        return self._tournament_command("leaveTournament", {"tournament_id": _id_of(tournament)})

    def remove_from_tournament(self, tournament: Json | str, player_id: str) -> Json:
        input = {"tournament_id": _id_of(tournament), "player_id": player_id}
        return self._tournament_command("removeFromTournament", input)

    def cancel_tournament(self, tournament: Json | str) -> Json:
        return self._tournament_command("cancelTournament", {"tournament_id": _id_of(tournament)})

    def tournament(self, tournament: Json | str) -> Json:
        """The tournament as it is now, with its first 100 standings."""
        return self._tournament(documents.TOURNAMENT, _id_of(tournament))

    def standings_csv(self, tournament: Json | str) -> str:
        """All its standings, as the text of a CSV file."""
        found = self._tournament(documents.STANDINGS_CSV, _id_of(tournament))
        return shaped(at(found, "standingsCsv"), str)

    def tournament_turns(self, tournament: Json | str) -> Generator[Json, None, None]:
        """What `turns` gives for each of your matches in a tournament, until that has ended."""
        while match_id := self._next_match_in(_id_of(tournament)):
            yield from self.turns(match_id)

    # Playing and watching

    def match(self, match: Json | str) -> Json:
        """The match as it is now."""
        return self._match(match, self._fields)

    def receipt(self, match: Json | str) -> str:
        """The server's signed word for the match so far. Save it for `ciub verify --receipt`."""
        return str(self._match(match, "receipt")["receipt"])

    def is_my_turn(self, match: Json) -> bool:
        if match["status"] != "PLAYING":
            return False
        return bool(match["players"][match["board"]["activeSeat"]]["id"] == self.player_id)

    def play(self, match: Json | str, move: Json | str) -> Json:
        """Makes a move: one of `legalMoves`, or its notation.

        Given a match and not just its id, it is refused if the position has changed since.
        """
        return self._play(match, "playMove", {"move": _notation(move)}, self._fields)

    def play_moves(self, match: Json | str, moves: Sequence[Json | str]) -> Json:
        """Like `play`, for several moves of one turn, all or none."""
        return self._play(match, "playMoves", {"moves": list(map(_notation, moves))}, self._fields)

    def give_time(self, match: Json | str) -> Json:
        """Gives the opponent who is on turn one more `turnSeconds`."""
        return self.command("giveTime", match_id=_id_of(match))

    def play_turn(self, match: Json | str, choose: Callable[["Board"], str]) -> Json:
        """Plays the moves that `choose` returns for as long as it is your turn.

        They are sent together, at each throw or draw and at the turn's end. It returns the match as
        it is then. `ciub simulate` plays the same function offline.
        """
        from ciub.client.boards import BOARD_FIELDS, board_of, staged  # only this needs the rules

        fields = f"{self._fields} {BOARD_FIELDS}"
        now = self._match(match, fields)
        while self.is_my_turn(now):
            try:
                now = self._play(now, "playMoves", {"moves": staged(board_of(now), choose)}, fields)
            except Refused as refusal:
                if refusal.code not in _OVERTAKEN or refusal.match is None:
                    raise
                now = refusal.match
        return now

    def turns(self, match: Json | str | None = None) -> Generator[Json, None, None]:
        """The match, once at each of your turns and once when it has ended.

        Without a match: the same for all of yours, on one socket, for as long as you read on.
        """
        last_turns: dict[str, tuple[int, int]] = {}
        with closing(self._my_matches() if match is None else self._one_match(match)) as matches:
            for rewinds, now in matches:
                if now["status"] in _ENDED:
                    last_turns.pop(now["id"], None)
                    yield now
                elif self.is_my_turn(now):
                    turn = rewinds, now["board"]["turn"]  # a turn that was lost is played again
                    if turn > last_turns.get(now["id"], (0, 0)):
                        last_turns[now["id"]] = turn
                        yield now

    def updates(self, match: Json | str) -> Generator[Json, None, None]:
        """The match now and after each change, to its end. A slow reader skips to the newest."""
        return self.subscribe(documents.updates(self._fields), id=_id_of(match))

    def events(
        self, match: Json | str, after: int = 0, *, fields: str = documents.EVENT_FIELDS
    ) -> Generator[Json, None, None]:
        """Every event above the version `after`, in order and once each, to the match's end.

        If the server loses events, those that take their place come under the same versions.
        """
        return self.subscribe(documents.events(fields), id=_id_of(match), after=after)

    def feed(
        self,
        after: str | None = None,
        *,
        types: Sequence[str] | None = None,
        fields: str = documents.EVENT_FIELDS,
    ) -> Generator[Json, None, None]:
        """Every event of every listed match after a cursor, in order and once each, for ever.

        Each value has a `cursor`, a `match` with its id, and an `event` with these `fields`.
        """
        return self.subscribe(documents.feed(fields), after=after, types=types)

    def _command(self, mutation: str, fields: str, input: Json) -> Json:
        return self._once(documents.command(mutation, fields), input, "match")

    def _tournament_command(self, mutation: str, input: Json) -> Json:
        return self._once(documents.tournament_command(mutation), input, "tournament")

    def _tournament(self, document: str, id: str) -> Json:
        found = shaped(self.execute(document, id=id).get("tournament"), Json | None)
        if found is None:
            raise ClientError("NOT_FOUND", f"there is no tournament {id!r}")
        return found

    def _once(self, document: str, input: Json, wanted: str, *, sends_nulls: bool = False) -> Json:
        """One field of a mutation's payload. A request id lets it be sent again and again."""
        input = {_camel_case(name): v for name, v in input.items() if sends_nulls or v is not None}
        variables = {"input": {"requestId": uuid.uuid4().hex, **input}}
        data = self._server.request(document, variables, is_repeatable=True)
        return shaped(at(data, "payload", wanted), Json)

    def _next_match_in(self, tournament_id: str) -> str | None:
        """Waits for the player to have a match there. None once the tournament has ended."""
        with closing(self.subscribe(documents.ROUNDS, id=tournament_id)) as updates:
            for stage, _ in groupby(updates):
                for match in self.execute(documents.MY_MATCHES)["myActiveMatches"]["nodes"]:
                    if match["tournament"] == {"id": stage["id"]}:
                        return str(match["id"])
        return None

    def _play(self, match: Json | str, mutation: str, moves: Json, fields: str) -> Json:
        version = None if isinstance(match, str) else match["version"]
        while True:
            input = {"match_id": _id_of(match), "expected_version": version, **moves}
            try:
                return self._command(mutation, fields, input)
            except Refused as refusal:
                if refusal.code != "STALE_VERSION":
                    raise
                # More time on the clock makes a new version, but the same position.
                now = self.execute(documents.EVENT_TYPES, id=_id_of(match), after=version)["match"]
                types = {event["__typename"] for event in now["events"]}
                if not types or types - _CLOCK_EVENTS:
                    raise
                version = now["version"]

    def _match(self, match: Json | str, fields: str) -> Json:
        data = self.execute(documents.match(fields), id=_id_of(match))
        found = shaped(data.get("match"), Json | None)
        if found is None:
            raise ClientError("NOT_FOUND", f"there is no match {_id_of(match)!r}")
        return found

    def _one_match(self, match: Json | str) -> Generator[tuple[int, Json], None, None]:
        """The values of `updates`, each after the number of rewinds so far."""
        document = documents.updates(self._fields)
        with closing(self._server.follow(document, {"id": _id_of(match)})) as received:
            yield from ((rewinds, now) for _, rewinds, now in received if now is not None)

    def _my_matches(self) -> Generator[tuple[int, Json], None, None]:
        """Like `_one_match`, for all of the player's: when it is their turn, and at the end.

        A new socket names only the matches still in play, so it asks whether the others have ended.
        """
        named_on: dict[str, int] = {}
        with closing(self._server.follow(documents.notifications(self._fields), {})) as received:
            for socket, rewinds, news in received:
                if news is None:
                    for id in [id for id in named_on if named_on[id] != socket]:
                        if (match := self.match(id))["status"] in _ENDED:
                            del named_on[id]
                            yield rewinds, match
                elif news["kind"] in ("MATCH_STARTED", "YOUR_TURN"):
                    named_on[news["match"]["id"]] = socket
                    if news["kind"] == "YOUR_TURN":
                        yield rewinds, news["match"]
                elif news["kind"] == "MATCH_ENDED":
                    named_on.pop(news["match"]["id"], None)
                    yield rewinds, news["match"]

    def _sign_in(self, mutation: str, input: Json) -> None:
        document = documents.sign_in(mutation)
        data = self._server.request(document, {"input": input}, is_repeatable=True)
        self._server.token = shaped(at(data, "payload", "token"), str)
        self._player_id = shaped(at(data, "payload", "player", "id"), str)


def _id_of(match: Json | str) -> str:
    return match if isinstance(match, str) else match["id"]


def _notation(move: Json | str) -> str:
    return move if isinstance(move, str) else move["notation"]


def _camel_case(name: str) -> str:
    return re.sub(r"_([a-z])", lambda found: found[1].upper(), name)
