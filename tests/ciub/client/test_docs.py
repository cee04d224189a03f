import re

from ciub import Client
from tests.support.servers import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_clients_examples_run(sqlite_server, monkeypatch, capsys):
    monkeypatch.setenv("CIUB_URL", sqlite_server.url)
    names = {}
    for block in blocks("python-client.md", "python"):
        exec(block, names)
    assert "NOT_YOUR_TURN" in capsys.readouterr().out
    assert names["match"]["status"] == "FINISHED"
    assert names["match"]["players"][0]["name"] == "Randy"


def test_the_reference_names_every_public_member():
    page = (ROOT / "docs" / "python-client.md").read_text(encoding="utf-8")
    public = [name for name in vars(Client) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"`{name}[`(]", page)] == []


def test_the_examples_on_accounts_run(sqlite_server):
    register, create_token, account = blocks("accounts.md", "graphql")
    with Client(sqlite_server.url) as stranger:
        token = stranger.execute(register)["register"]["token"]
    with Client(sqlite_server.url, token) as ada:
        ada.execute(create_token)
        tokens = ada.execute(account)["account"]["tokens"]["nodes"]
    assert [token["name"] for token in tokens] == ["sign-up", "scoreboard"]
