"""Reasons are public. The docs are their baseline: a row is added there, and never removed."""

import ast
import re
from string import Formatter

from domain.reasons import Reason
from tests.support.api import Game
from tests.support.servers import ROOT


def names_in(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_the_docs_list_every_reason_with_its_code_and_words():
    listed = set()
    for section in (ROOT / "docs/refusals.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        for key, words in re.findall(r"^\| `(.+?)` \| (.+) \|$", section, re.MULTILINE):
            listed.add((key, section.split()[0], words.replace("`", "")))
    assert listed == {
        (each.key, each.code, each.sentence.replace("!r}", "}").replace("`", "")) for each in Reason
    }


def test_every_reason_is_used_and_gets_just_its_parameters():
    used = set()
    for floor in ("api", "ciub", "domain", "infra", "projections"):
        for path in (ROOT / floor).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            used |= set(re.findall(r"\bReason\.(\w+)", source))
            for call in (
                ast.walk(ast.parse(source)) if "Refused(Reason" in "".join(source.split()) else ()
            ):
                match call:
                    case ast.Call(ast.Name("Refused"), [ast.Attribute(attr=name)], keywords):
                        given = {each.arg for each in keywords} - {"retry_after"}
                        assert given == names_in(Reason[name].sentence), (path, name)
    assert {each.name for each in Reason} - used == set()


def test_the_page_words_only_reasons_that_exist():
    source = (ROOT / "api/web/client/refusals.js").read_text(encoding="utf-8")
    worded = re.findall(r'"([a-z-]+)": \((?:\{(.*?)\})?\)', source)
    known = {each.key: names_in(each.sentence) for each in Reason}
    assert worded and all(set(re.findall(r"\w+", names)) <= known[key] for key, names in worded)


def test_refusals_and_errors_carry_their_reason(sqlite_server):
    game = Game([sqlite_server.register("Ada"), sqlite_server.register("Bo")])
    selection = "refusal { reason parameters { name value } }"
    assert game.waiter.mutate("rollDice", selection, matchId=game.id)["refusal"] == {
        "reason": "not-your-turn",
        "parameters": [{"name": "seat", "value": str(game.match["board"]["activeSeat"])}],
    }
    refused = game.mover.mutate("playMove", selection, matchId=game.id, move="mark {0}" + "x" * 900)
    assert refused["refusal"]["parameters"] == [{"name": "text", "value": "{0}" + "x" * 197 + "…"}]
    [error] = game.mover.post("{ lobbies(first: 101) { totalCount } }")["errors"]
    assert error["extensions"]["reason"] == "wrong-page-size"
    assert {"name": "most", "value": "100"} in error["extensions"]["parameters"]
