import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from ciub.cli import ciub
from domain.proofs.leaf import UNKNOWN_HEAD
from infra.proofs import tree_builder
from infra.proofs.tree_builder import TreeBuilder
from infra.proofs.tree_check import TreeCheck
from tests.support import damage
from tests.support.docs import blocks
from tests.support.merkle import checkpoint, leaf_data, part_of, path, proof, tree_hash
from tests.support.results import fill, lobby, player_ids, resigned
from tests.support.waiting import eventually
from tests.support.wire import problem

PAIR = player_ids(2)
INCLUSION = (
    "query($id: ID!, $size: Int!) { inclusionProof(matchId: $id, size: $size) { index path } }"
)
CONSISTENCY = "query($old: Int!, $new: Int!) { consistencyProof(from: $old, to: $new) }"
LEAVES = "{ resultLeaves { index matchId head isDamaged isRetired } }"


def results(store, count):
    return fill(store, [resigned(PAIR) for _ in range(count)])


def run(command, url, *arguments):
    return CliRunner().invoke(
        ciub, [command, "--database", url, *arguments], catch_exceptions=False
    )


def grow(store):
    growth = TreeBuilder(store)
    while growth.step():
        pass


def tree_of(store):
    check = TreeCheck(store)
    assert list(check.misfits()) == []
    return check.frontier.size, check.frontier.root


def test_the_tree_is_the_rfcs_over_the_results(server):
    anyone, store = server.anonymous(), server.services.store
    assert checkpoint(server).items() >= {"size": 0, "root": tree_hash([]).hex()}.items()
    matches = results(store, 3)
    [waiting] = fill(store, [lobby(PAIR)])
    assert checkpoint(server)["size"] == 3
    matches += results(store, 4)
    data, now = leaf_data(matches), checkpoint(server)

    assert (now["size"], now["root"]) == (7, tree_hash(data).hex())
    said = part_of(signed := now.pop("signed"))
    assert said == {"kind": "checkpoint", "iat": said["iat"], **now}
    assert part_of(signed, 0)["typ"] == "ciub-checkpoint+jwt"
    for size in (1, 4, 7):
        for index, match in enumerate(matches):
            found = anyone.query(INCLUSION, id=match.id.upper(), size=size)["inclusionProof"]
            true = index < size and [each.hex() for each in path(index, data[:size])]
            assert found == ({"index": index, "path": true} if index < size else None)
        for old in range(1, size + 1):
            found = anyone.query(CONSISTENCY, old=old, new=size)["consistencyProof"]
            assert found == [each.hex() for each in proof(old, data[:size])]
    for id in (waiting.id, "\0"):
        assert anyone.query(INCLUSION, id=id, size=7) == {"inclusionProof": None}
    listed = anyone.query("{ resultLeaves(from: 5) { cursor } results { nodes { cursor } } }")
    assert listed["resultLeaves"] == listed["results"]["nodes"][5:]
    assert server.metric("ciub_result_tree_size") == 7
    for document in blocks("docs/proofs.md", "graphql"):
        assert all(anyone.query(document, id=matches[0].id, old=3, size=7).values())


@pytest.mark.parametrize(("old", "new"), [(0, 3), (2, 1), (-1, 2), (0, -1)])
def test_a_size_out_of_range_is_named(sqlite_server, old, new):
    results(sqlite_server.services.store, 2)
    answer = sqlite_server.anonymous().post(CONSISTENCY, old=old, new=new)
    assert problem(answer)["reason"] == "tree-out-of-range"


def test_a_worker_grows_it_unasked(sqlite_server):
    results(sqlite_server.services.store, 1)
    eventually(lambda: sqlite_server.metric("ciub_result_tree_size") == 1)


def test_processes_that_race_grow_one_tree(store, monkeypatch):
    monkeypatch.setattr(tree_builder, "BATCH", 2)
    data = leaf_data(results(store, 15))
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(grow, [store] * 3))
    assert tree_of(store) == (15, tree_hash(data))


def test_leaves_that_a_failover_lost_grow_again(store, database_url):
    data, growth = leaf_data(results(store, 5)), TreeBuilder(store)
    growth.step()
    damage.run_sql(database_url, "DELETE FROM result_leaves WHERE number > 2")
    data += leaf_data(results(store, 1))
    growth.step()
    assert tree_of(store) == (6, tree_hash(data))


def test_a_damaged_or_retired_match_stays_a_leaf(store, database_url, serve):
    early, unreadable, late = matches = results(store, 3)
    damage.truncate(database_url, early.id, 2)
    damage.truncate(database_url, unreadable.id, unreadable.match.version)
    server = serve(database_url)
    before = checkpoint(server)
    damage.delete(database_url, late.id, 3)
    assert run("rebuild", database_url).exit_code == 0
    assert run("cancel", database_url, late.id).exit_code == 0

    heads = [early.match.head, UNKNOWN_HEAD, late.match.head]
    assert server.anonymous().query(LEAVES)["resultLeaves"] == [
        {"index": n, "matchId": each.id, "head": heads[n], "isDamaged": True, "isRetired": n == 2}
        for n, each in enumerate(matches)
    ]
    assert checkpoint(server)["root"] == before["root"]


@pytest.mark.parametrize(
    ("tamper", "why"),
    [(damage.delete_whole, "deleted whole"), (damage.replace_ending, "ending was replaced")],
)
def test_a_match_that_no_longer_fits_is_found_and_the_root_stays(store, database_url, tamper, why):
    *_, last = matches = results(store, 3)
    grow(store)
    tamper(database_url, last.id)
    matches += results(store, 1)
    grow(store)

    assert (
        f"no longer fits the signed tree, which is kept: match {last.id}"
        in run("rebuild", database_url).output
    )
    audit = run("audit", database_url, "--json")
    report = json.loads(audit.stdout)
    [failure] = report["failures"]
    assert (audit.exit_code, failure["matchId"], why in failure["message"]) == (1, last.id, True)
    assert report["matches"]["INVALID"] == 0
    assert report["tree"] == {"size": 4, "root": tree_hash(leaf_data(matches)).hex()}
    assert "now retired" in run("cancel", database_url, last.id).output
    assert run("audit", database_url).exit_code == 0


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM result_leaves WHERE number = 1",
        "UPDATE result_leaves SET hashes = zeroblob(64) WHERE number = 1",
    ],
)
def test_an_edited_tree_is_found(sqlite_server, statement):
    results(sqlite_server.services.store, 3)
    checkpoint(sqlite_server)
    damage.run_sql(sqlite_server.database_url, statement)
    assert "the tree of results was edited" in run("audit", sqlite_server.database_url).stdout


def test_a_tree_that_was_grown_anew_misses_a_saved_checkpoint(sqlite_server, tmp_path):
    url, saved = sqlite_server.database_url, tmp_path / "checkpoint.json"
    first, *_ = results(sqlite_server.services.store, 3)
    saved.write_text(json.dumps(checkpoint(sqlite_server)))
    assert "begins with the 3 results" in run("audit", url, "--since", saved).stdout
    damage.delete_whole(url, first.id)
    damage.run_sql(url, "DELETE FROM result_leaves")
    results(sqlite_server.services.store, 1)
    checkpoint(sqlite_server)

    assert run("audit", url).exit_code == 0
    audit = run("audit", url, "--since", saved)
    assert (audit.exit_code, "no longer begins with" in audit.stdout) == (1, True)
