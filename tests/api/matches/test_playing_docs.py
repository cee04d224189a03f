import re

from tests.support.servers import ROOT


def test_the_examples_of_the_page_on_playing_run(sqlite_server):
    ada = sqlite_server.register("Ada")
    page = (ROOT / "docs/playing.md").read_text()
    create, *others = re.findall(r"```graphql\n(.*?)```", page, re.DOTALL)
    match_id = ada.query(create)["createMatch"]["match"]["id"]
    for document in others:
        if document.startswith("subscription"):
            with ada.subscription(document) as values:
                assert next(values)
        else:
            [answer] = ada.query(document, id=match_id).values()
            assert answer.get("refusal") is None
    assert ada.match(match_id, "status") == {"status": "PLAYING"}
