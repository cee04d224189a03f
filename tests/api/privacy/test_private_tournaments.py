from uuid import UUID, uuid5

import pytest
from click.testing import CliRunner

from ciub.cli import ciub
from tests.support.privacy import seen_by
from tests.support.tournaments import Contest, registered

TITLE = "Office cup"
BY_CODE = "query($id: ID!, $code: String) { tournament(id: $id, invitationCode: $code) { title } }"


def private_contest(server, **terms):
    organizer, *players = registered(server, 5)
    contest = Contest(organizer, private=True, title=TITLE, rounds=2, **terms)
    code = contest.read("invitationCode")["invitationCode"]
    for player in players:
        contest.must(player, "joinTournament", invitationCode=code)
        contest.players[player.id] = player
    return contest, players, code


def audits_pass(server):
    sources = ["--database", server.database_url], ["--server", server.url]
    results = [CliRunner().invoke(ciub, ["audit", *each]) for each in sources]
    assert [each.exit_code for each in results] == [0, 0], [each.output for each in results]
    return results[1].output


def test_its_id_opens_nothing_although_a_rated_result_names_it(server):
    contest, players, code = private_contest(server)
    eve = server.register("Eve")
    tables, _ = contest.start().round(1)
    first, running = tables
    assert not {first, running, contest.id} & set(seen_by(eve, server, players[0]).split('"'))
    tables[first][0].must("resign", matchId=first)

    seen = seen_by(eve, server, players[0])
    assert first in seen and contest.id in seen and running not in seen and TITLE not in seen
    assert contest.read("id", eve) is None
    assert eve.query("query($id: ID!) { node(id: $id) { id } }", id=contest.id) == {"node": None}
    assert eve.match(first, "private tournament { id }") == {"private": True, "tournament": None}
    for mutation in ("joinTournament", "leaveTournament", "startTournament"):
        assert (
            eve.mutate(mutation, "tournament { id }", tournamentId=contest.id)["tournament"] is None
        )
    with eve.socket() as socket:
        follow = "subscription($id: ID!) { tournamentUpdates(tournamentId: $id) { id } }"
        socket.start("1", follow, id=contest.id)
        assert "no-such-tournament" in str(socket.receive())
    for table in (0, 1):
        assert eve.match(str(uuid5(UUID(contest.id), f"1:{table}")), "id") is None
    assert "is private" in audits_pass(server)

    link = f"https://ciub.example/#/tournaments/{contest.id}?invitation={code}"
    for given in ({"id": contest.id, "code": code}, {"id": link}):
        assert eve.query(BY_CODE, **given) == {"tournament": {"title": TITLE}}
    assert contest.read("title", players[0]) == {"title": TITLE}


@pytest.mark.parametrize("rated", [True, False])
def test_the_standings_become_public_at_the_end_only_if_it_is_rated(server, rated):
    contest, players, _ = private_contest(server, rated=rated)
    whole = contest.play_out()
    eve = server.register("Eve")
    assert contest.read(caller=eve) == (whole if rated else None)
    seen = seen_by(eve, server, players[0])
    assert (contest.id in seen) is rated and TITLE not in seen
    audits_pass(server)
    match_id = whole["rounds"][0]["matches"]["nodes"][0]["id"]
    player = contest.players[whole["rounds"][0]["matches"]["nodes"][0]["players"][0]["id"]]
    assert player.match(player.must("rematch", matchId=match_id)["id"], "private")["private"]


def test_a_cancelled_one_keeps_its_running_matches_hidden(sqlite_server):
    contest, players, _ = private_contest(sqlite_server)
    tables, _ = contest.start().round(1)
    contest.must(contest.organizer, "cancelTournament")
    seen = seen_by(sqlite_server.anonymous(), sqlite_server, players[0])
    assert contest.id in seen and not any(id in seen for id in tables)
    assert contest.round(1)[0].keys() == tables.keys()
