"""The README's and the API page's examples work as printed, and the docs' links lead somewhere."""

import re
import subprocess
import sys

import pytest

from tests.support.api import Caller
from tests.support.docs import blocks
from tests.support.servers import ROOT, environment

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def test_the_readmes_examples_run(tmp_path, spawn):
    server = spawn(f"sqlite:///{tmp_path / 'ciub.db'}")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    programs = tmp_path / ".venv" / "bin"
    programs.mkdir(parents=True)
    (programs / "activate").write_text(
        f'python() {{ "{sys.executable}" "$@"; }}\nciub() {{ python -m ciub "$@"; }}\n'
    )

    def run(*command, code):
        code = code.replace("http://127.0.0.1:8000", server.url)
        settings = environment(CIUB_URL=server.url)
        done = subprocess.run(
            [*command, code], cwd=tmp_path, env=settings, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    (first_roll,) = blocks("README.md", "python")
    _make, curl, tour = blocks("README.md", "sh")
    assert "keep white" in run(sys.executable, "-c", code=first_roll)
    assert '"code":"A1"' in run("sh", "-ec", code=curl)
    assert "white" in run("sh", "-ec", code=tour)


def test_the_api_pages_match_can_be_played(sqlite_server):
    register, create, join, start, play, follow, look_back = blocks("docs/api.md", "graphql")
    anyone = sqlite_server.anonymous()
    tokens = [anyone.query(register, name=name)["register"]["token"] for name in ("Ada", "Bo")]
    host, guest = players = [Caller(sqlite_server.url, token) for token in tokens]
    id = host.query(create)["createMatch"]["match"]["id"]
    assert guest.query(join, id=id)["joinMatch"]["refusal"] is None
    match = host.query(start, id=id)["startMatch"]["match"]
    mover = players[match["board"]["activeSeat"]]

    rolled = mover.query(play, id=id, move="roll", version=match["version"])["playMove"]
    mover.query(play, id=id, move="resign", requestId="last")

    assert len(rolled["events"][-1]["dice"]) == 5
    with anyone.subscription(follow, id=id) as events:
        assert len(list(events)[-1]["standings"]) == 2
    assert anyone.query(look_back, id=id)["match"]["verification"]["valid"]


@pytest.mark.system
def test_the_tournaments_pages_examples_run(sqlite_server):
    arrange, create, follow = blocks("docs/tournaments.md", "graphql")
    ada, bo = sqlite_server.register("Ada"), sqlite_server.register("Bo")
    table = ada.query(arrange, players=[ada.id, bo.id])["arrangeMatch"]["match"]
    assert table["players"] == [{"name": "Ada"}]
    with bo.subscription(
        follow, id=ada.query(create)["createTournament"]["tournament"]["id"]
    ) as cup:
        assert next(cup)["status"] == "OPEN"

    (competition,) = blocks("docs/tournaments.md", "python")
    settings = environment(CIUB_URL=sqlite_server.url)
    printed = subprocess.check_output([sys.executable, "-c", competition], env=settings, text=True)
    assert printed.count("Contender") == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [
        (file, anchor)
        for file, anchor in links
        if anchor not in anchors(page.parent / file if file else page)
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    floors = "api|ciub|domain|infra|projections|tests"
    paths = re.findall(rf"`((?:{floors})/[\w./-]*)`", page.read_text(encoding="utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES]
    assert [path for path in paths if f"({path})" not in readme] == ["README.md"]
