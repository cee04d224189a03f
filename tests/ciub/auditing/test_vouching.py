"""`ciub verify --receipt`"""

import json
from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from ciub.cli import ciub
from infra.proofs.signatures import KEYS_PATH
from tests.support.api import Game
from tests.support.damage import back_up
from tests.support.liar import Liar
from tests.support.merkle import checkpoint, receipt
from tests.support.play import finished
from tests.support.servers import ThreadServer


@pytest.fixture(scope="module")
def forked(tmp_path_factory):
    """One match, which two servers with one key have ended in different ways."""
    folder = tmp_path_factory.mktemp("forked")

    def save(name, text):
        (folder / name).write_text(text)

    with closing(ThreadServer(f"sqlite:///{folder}/one.db")) as one:
        players = [one.register("Ada"), one.register("Bo")]
        game = Game(players)
        save("keys", one.get(KEYS_PATH).text)
        save("early", receipt(one, game.id))
        save("unrelated", receipt(one, players[0].must("createMatch")["id"]))
        back_up(folder / "one.db", folder / "other.db")
        with closing(ThreadServer(f"sqlite:///{folder}/other.db")) as other:
            players[0].at(other).must("playMove", matchId=game.id, move="resign")
            save("rival", receipt(other, game.id))
            save("rival tree", checkpoint(other)["signed"])
            game.play_randomly(2)
            save("live", receipt(one, game.id))
            game.play_randomly(4).play("resign", players[1])
            save("record", one.get(f"/matches/{game.id}/record.json").text)
            save("rival record", other.get(f"/matches/{game.id}/record.json").text)
            save("final", receipt(one, game.id))
            save("tree", json.dumps(checkpoint(one)))
            finished(players)
            save("larger tree", checkpoint(one)["signed"])
            CliRunner().invoke(ciub, ["declare-loss", "--database", other.database_url])
            save("rival after a loss", receipt(other, game.id))
            yield SimpleNamespace(folder=folder, one=one, other=other, version=game.version)


@pytest.fixture(autouse=True)
def in_the_folder(forked, monkeypatch):
    monkeypatch.chdir(forked.folder)


def verify(records, receipts, *flags):
    given = [word for name in receipts for word in ("--receipt", str(name))]
    arguments = ["verify", *records, *given, *(flags or ["--keys", "keys"])]
    result = CliRunner().invoke(ciub, arguments, catch_exceptions=False)
    return result.exit_code, result.output


def test_it_says_who_vouches_and_for_how_much(forked):
    key = json.loads((forked.folder / "keys").read_text())["keys"][0]["kid"]
    status, said = verify(["record"], ["early", "final"], "--server", forked.one.url)
    assert status == 0 and f"for all of it, which the key {key} of {forked.one.url} signed" in said
    status, said = verify(["record"], ["early"])
    assert status == 0 and "for events 1 to 5 only" in said
    status, said = verify(["record"], ["tree"], "--server", forked.one.url)
    assert status == 0 and "a checkpoint includes it" in said
    found = json.loads(verify(["record"], ["final"], "--keys", "keys", "--json")[1])
    assert (found["vouchedBy"]["keyId"], found["pinnedVersion"]) == (key, forked.version)
    assert verify([], ["early", "live", "final", "tree"])[0] == 0


@pytest.mark.parametrize(
    ("records", "receipts", "finding"),
    [
        (["record"], ["rival"], "differs from event"),
        (["rival record"], ["final"], "stops before event"),
        (["record"], ["unrelated"], "none of the signed statements is about"),
        (["record"], ["final", "rival"], "cannot both be true: event"),
        (["rival record"], ["final", "rival"], "and yet has an event"),
        ([], ["tree", "rival tree"], "two roots for the first 1 results; they name the same log"),
        (["record"], ["final", "rival after a loss"], "had announced a loss between them"),
    ],
)
def test_what_cannot_be_true_is_named(records, receipts, finding):
    status, said = verify(records, receipts)
    assert status == 1 and finding in said


def test_the_server_settles_what_two_files_cannot(forked):
    trees = ["rival tree", "larger tree"]
    assert verify([], trees)[0] == 0
    assert "does not begin with that of 1" in verify([], trees, "--server", forked.one.url)[1]
    assert verify(["rival record"], ["tree"], "--server", forked.one.url)[0] == 1
    rivals = ["final", "rival after a loss"]
    assert "between them, at 20" in verify(["record"], rivals, "--server", forked.other.url)[1]
    assert "does not list both" in verify(["record"], rivals, "--server", forked.one.url)[1]


def test_a_forged_receipt_and_another_key_are_refused(forked, sqlite_server, tmp_path):
    header, _, signature = (forked.folder / "final").read_text().split(".")
    payload = (forked.folder / "rival").read_text().split(".")[1]
    for forged, why in (
        (f"{header}.{payload}.{signature}", "its signature is false"),
        (f"{header}.{payload}.", "its signature is false"),
        (f"eyJhbGciOiJub25lIn0.{payload}.", "not among the keys"),
    ):
        (tmp_path / "forged").write_text(forged)
        status, said = verify(["rival record"], [tmp_path / "forged"])
        assert status == 1 and why in said
    assert "not among the keys" in verify(["record"], ["final"], "--server", sqlite_server.url)[1]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: f"{text}\r\n".encode(),
        lambda text: json.dumps({"data": {"match": {"receipt": text}}}).encode("utf-8-sig"),
        lambda text: f"{text[:70]}\n  {text[70:140]}\n{text[140:]}\n\n{text}".encode(),
    ],
    ids=["CRLF", "an answer", "wrapped"],
)
def test_a_receipt_is_read_as_people_save_it(forked, tmp_path, saved):
    (tmp_path / "saved").write_bytes(saved((forked.folder / "final").read_text()))
    assert verify(["record"], [tmp_path / "saved"]) == verify(["record"], ["final"])


def test_keys_may_be_in_utf16_but_a_receipt_may_not(forked, tmp_path):
    (keys := tmp_path / "keys").write_text(forked.one.get("/.well-known/jwks.json").text, "utf-16")
    status, said = verify(["record"], ["final"], "--keys", str(keys))
    assert status == 0 and "a receipt vouches for all of it" in said
    (tmp_path / "saved").write_text((forked.folder / "final").read_text(), "utf-16")
    status, said = verify(["record"], [tmp_path / "saved"])
    assert status == 2 and "is not UTF-8 text" in said


def test_what_is_missing_is_named():
    for receipts, flags, why in (
        (["record"], [], "holds no signed statement"),
        (["nowhere"], [], "cannot be read"),
        (["final"], ["--keys", "final"], "holds no Ed25519 key"),
        (["final"], ["--json"], "go together"),
    ):
        status, said = verify(["record"], receipts, *flags)
        assert status == 2 and why in said


def test_receipts_alone_are_compared_with_the_servers_record(forked):
    for server in (forked.one, forked.other):
        status, said = verify([], ["final", "rival"], "--server", server.url)
        assert status == 1 and "cannot both be true" in said
    assert verify([], ["early", "live", "final"], "--server", forked.one.url)[0] == 0
    status, said = verify([], ["final", "rival"])
    assert status == 0 and said.count("takes the record, or --server") == 2


def test_a_tree_that_lacks_the_result_or_an_earlier_tree_is_a_failure(forked):
    with Liar(forked.one, inclusionProof=lambda _: None) as liar:
        status, said = verify(["record"], ["final"], "--server", liar.url)
    assert status == 1 and "does not hold it" in said
    status, said = verify([], ["rival tree"], "--server", forked.one.url)
    assert status == 1 and "no longer begins" in said
    assert "not looked for in the tree" in verify(["record"], ["final"])[1]


def test_receipts_vouch_for_an_unrated_private_match(sqlite_server, tmp_path):
    game = Game(map(sqlite_server.register, ("Ada", "Bo")), private=True, rated=False)
    game.play("resign")
    (tmp_path / "receipt").write_text(receipt(sqlite_server, game.id))
    (tmp_path / "record").write_text(sqlite_server.get(f"/matches/{game.id}/record.json").text)
    files = [str(tmp_path / "record")], [tmp_path / "receipt"]
    status, said = verify(*files, "--server", sqlite_server.url)
    assert status == 0 and "a receipt vouches for all of it" in said


def test_a_record_of_ones_own_does_not_hide_that_the_server_has_another(
    sqlite_server, serve, tmp_path
):
    players = [sqlite_server.register(name) for name in ("Ada", "Bo")]
    game = Game(players, private=True, rated=False)
    back_up(tmp_path / "ciub.db", tmp_path / "other.db")
    mover = game.mover  # resigning on turn takes more events, so the other ending is not shorter
    game.play("resign", next(each for each in players if each is not mover))
    (tmp_path / "receipt").write_text(receipt(sqlite_server, game.id))
    (tmp_path / "record").write_text(sqlite_server.get(f"/matches/{game.id}/record.json").text)
    other = serve(f"sqlite:///{tmp_path}/other.db")
    mover.at(other).must("resign", matchId=game.id)

    status, said = verify([str(tmp_path / "record")], [tmp_path / "receipt"], "--server", other.url)
    assert status == 1 and "differs from" in said
