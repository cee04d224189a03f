import json

import pytest
from click.testing import CliRunner
from joserfc.jwk import ECKey, OKPKey

from ciub import Client
from ciub.cli import ciub
from ciub.cli.key_file import read_key_file
from infra.proofs.signatures import KEYS_PATH, public_keys_in, verified
from tests.support.api import Game
from tests.support.damage import back_up, run_sql
from tests.support.merkle import checkpoint, part_of, receipt
from tests.support.play import finished
from tests.support.servers import run_ciub
from tests.support.waiting import eventually

KEY = OKPKey.generate_key()
PEM = KEY.as_pem(private=True).decode()


def run(command, url, *arguments):
    return CliRunner().invoke(
        ciub, [command, "--database", url, *arguments], catch_exceptions=False
    )


def keys_of(server):
    return public_keys_in(server.get(KEYS_PATH).text)


def log_ids(server):
    return [each["logId"] for each in server.anonymous().query("{ logIds { logId } }")["logIds"]]


def pair(server):
    return server.register("Ada"), server.register("Bo")


def test_a_receipt_states_the_match_as_it_stands_and_no_move_signs(server):
    game = Game(pair(server))
    signed_before = server.metric("ciub_signatures_total", kind="receipt")
    game.play_randomly(3)
    assert server.metric("ciub_signatures_total", kind="receipt") == signed_before

    for _ in ("live", "ended"):
        match = game.players[0].match(game.id, "receipt status version fairness { head }")
        said, header = part_of(match["receipt"]), part_of(match["receipt"], 0)
        assert said == {
            "kind": "receipt",
            "logId": checkpoint(server)["logId"],
            "iat": pytest.approx(server.services.now().timestamp(), abs=60),
            "matchId": game.id,
            "version": game.version,
            "head": match["fairness"]["head"],
        }
        [key] = server.get(KEYS_PATH).json()["keys"]
        assert header == {"alg": "EdDSA", "kid": key["kid"], "typ": "ciub-receipt+jwt"}
        assert key.keys() == {"kty", "crv", "x", "kid", "use", "alg"}
        if match["status"] == "PLAYING":
            game.play("resign")
    with Client(server.url) as client:
        assert verified(client.receipt(game.id), keys_of(server)).statement.version == game.version


def test_replicas_share_a_key_and_old_receipts_outlast_its_rotation(database_url, serve):
    one, other = serve(database_url), serve(database_url)
    match_id = finished(pair(one))
    old = verified(receipt(one, match_id), keys_of(other))

    assert run("rotate-key", database_url).exit_code == 0

    new = {verified(receipt(each, match_id), keys_of(one)).key_id for each in (one, other)}
    assert len(new) == 1 and old.key_id not in new
    assert verified(old.text, keys_of(other)) == old
    secrets = run_sql(database_url, "SELECT id FROM signing_keys WHERE private_key IS NOT NULL")
    assert {id for (id,) in secrets} == new


def test_a_key_from_a_file_signs_and_is_neither_stored_nor_shown(
    sqlite_url, serve, spawn, tmp_path
):
    earlier = serve(sqlite_url)
    old = checkpoint(earlier)["signed"]
    (file := tmp_path / "key.pem").write_text(PEM)
    server = spawn(sqlite_url, "--log-level", "debug", CIUB_SIGNING_KEY_FILE=str(file))

    assert verified(checkpoint(server)["signed"], keys_of(earlier)).key_id == KEY.thumbprint()
    assert verified(old, keys_of(server))
    stored = str(run_sql(sqlite_url, "SELECT * FROM signing_keys"))
    for secret in (KEY.as_dict(private=True)["d"], PEM.splitlines()[1]):
        assert secret not in stored + server.output()
    refused = run_ciub("rotate-key", "--database", sqlite_url, CIUB_SIGNING_KEY_FILE=str(file))
    assert (refused.returncode, "replace that file" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    "content",
    [
        PEM.replace("\n", "\r\n").encode(),
        ("\n  " + PEM.replace("\n", " \n  ")).encode("utf-8-sig"),
        json.dumps(
            KEY.as_dict(private=True) | {"x": OKPKey.generate_key().as_dict()["x"]}
        ).encode(),
    ],
    ids=["CRLF", "indented", "JWK"],
)
def test_a_key_is_read_as_people_save_it(tmp_path, content):
    (file := tmp_path / "key").write_bytes(content)
    assert read_key_file(None, None, str(file)).thumbprint() == KEY.thumbprint()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{}",
        PEM[:60].encode(),
        KEY.as_pem(private=False),
        KEY.as_pem(private=True, password="secret"),
        ECKey.generate_key().as_pem(private=True),
        OKPKey.generate_key("X25519").as_pem(private=True),
    ],
    ids=["empty", "JSON", "cut", "public", "locked", "P-256", "X25519"],
)
def test_a_file_without_a_fitting_key_stops_the_start(tmp_path, content):
    (file := tmp_path / "key").write_bytes(content)
    result = CliRunner().invoke(ciub, ["serve", "--signing-key-file", str(file)])
    assert (result.exit_code, "holds no Ed25519 private key" in result.stderr) == (2, True)


def test_a_key_in_utf16_is_told_to_be_utf8(tmp_path):
    (file := tmp_path / "key").write_text(PEM, "utf-16")
    result = CliRunner().invoke(ciub, ["serve", "--signing-key-file", str(file)])
    assert (result.exit_code, "is not UTF-8 text" in result.stderr) == (2, True)


def test_no_second_history_is_signed_under_the_first_id(sqlite_url, serve, tmp_path, monkeypatch):
    monkeypatch.setattr("ciub.jobs.POLL_SECONDS", 3600)
    server = serve(sqlite_url)
    players, ids = pair(server), log_ids(server)
    back_up(tmp_path / "ciub.db", tmp_path / "snapshot.db")
    for _ in range(2):  # the second restore also drops the record of the first loss
        finished(players)
        assert checkpoint(server).items() >= {"size": 1, "logId": ids[-1]}.items()
        back_up(tmp_path / "snapshot.db", tmp_path / "ciub.db")

        after = checkpoint(server)

        assert after["size"] == 0 and after["logId"] not in ids
        ids.append(after["logId"])
        assert log_ids(server) == ids


def test_an_operator_declares_a_loss(server):
    [first] = log_ids(server)
    output = run("declare-loss", server.database_url).output
    second = checkpoint(server)["logId"]
    assert second in output and log_ids(server) == [first, second]
    eventually(lambda: server.services.cluster.losses.count == 1)
