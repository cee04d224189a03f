import pytest

from infra.accounts import invites
from infra.accounts.invites import Registration
from tests.support.accounts import done, refusal
from tests.support.damage import run_sql
from tests.support.play import at_once
from tests.support.servers import run_ciub

LISTED = "{ invites { nodes { id uses usesLeft createdBy { name } } } }"


@pytest.fixture
def server(database_url, serve):
    return serve(database_url, registration=Registration.INVITE)


@pytest.fixture
def sqlite_server(sqlite_url, serve):
    return serve(sqlite_url, registration=Registration.INVITE)


def ciub(server, *arguments, **settings):
    ran = run_ciub(*arguments, "--database", server.database_url, **settings)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def new_code(server, *flags):
    return ciub(server, "invite", *flags).split()[-1]


def reason(server, name, code, **input):
    selection = "refusal { reason }"
    refused = server.anonymous().mutate("register", selection, name=name, inviteCode=code, **input)
    return refused["refusal"] and refused["refusal"]["reason"]


def moderator(server):
    player = server.register("Mod", invite_code=new_code(server))
    ciub(server, "moderator", "Mod")
    return player


def test_a_code_works_as_often_as_it_was_made_for_even_in_a_race(server):
    assert [reason(server, "Ada", code) for code in (None, " ")] == ["invite-needed"] * 2
    code, secret = new_code(server), "s" * 32
    assert reason(server, "Ada", code, requestSecret=secret) is None
    assert reason(server, "Ada", code, requestSecret=secret) is None
    assert reason(server, "Ada", code) == reason(server, "Bo", code) == "invite-not-valid"

    code = new_code(server, "--uses", 3)
    assert reason(server, "Ada", code) == "name-taken"
    reasons = at_once(lambda n=n: reason(server, f"Racer {n}", code) for n in range(6))
    assert sorted(map(str, reasons)) == ["None"] * 3 + ["invite-not-valid"] * 3


def test_a_code_is_taken_as_people_paste_or_type_it_and_is_not_stored(sqlite_server, tmp_path):
    printed = ciub(sqlite_server, "invite", "--uses", 9, CIUB_PUBLIC_URL="https://club.example/")
    link, code = printed.split()[0], printed.split()[-1]
    assert link == f"https://club.example/#/join?code={code}"
    spoken = code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    typed = [link, printed, f"<{link.lower()}>.", f" “{code}”\r\n", spoken, code.replace("-", "–")]
    for number, text in enumerate(typed):
        assert reason(sqlite_server, f"Player {number}", text) is None, text
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("*.db*"))
    assert code.encode() not in stored and code.replace("-", "").encode() not in stored


def test_a_moderator_makes_lists_and_withdraws_them(server, monkeypatch):
    monkeypatch.setattr(invites, "MOST_OPEN", 2)
    mod = moderator(server)
    made = mod.mutate("createInvite", "code invite { id }", uses=2)
    ada = server.register("Ada", invite_code=made["code"])
    listed = {"id": made["invite"]["id"], "uses": 2, "usesLeft": 1, "createdBy": {"name": "Mod"}}
    assert mod.query(LISTED)["invites"]["nodes"] == [listed]
    assert listed["id"] in ciub(server, "invite", "--list")
    assert ada.post(LISTED)["errors"][0]["extensions"]["code"] == "FORBIDDEN"
    assert refusal(mod, "createInvite", days=0) == "INVALID_INPUT"
    assert [refusal(mod, "createInvite") for _ in range(2)] == [None, "RATE_LIMITED"]
    done(mod, "withdrawInvite", inviteId=listed["id"])
    assert refusal(mod, "withdrawInvite", inviteId=listed["id"]) == "NOT_FOUND"
    assert reason(server, "Bo", made["code"]) == "invite-not-valid"


@pytest.mark.parametrize("end", [["ban", "Mod"], ["moderator", "--undo", "Mod"], None])
def test_a_code_ends_with_its_time_or_its_moderator(sqlite_server, end):
    code = moderator(sqlite_server).mutate("createInvite", "code")["code"]
    if end:
        ciub(sqlite_server, *end)
    else:
        run_sql(sqlite_server.database_url, "UPDATE invites SET expires_at = created_at")
    assert reason(sqlite_server, "Ada", code) == "invite-not-valid"


def test_an_open_server_looks_at_no_code(sqlite_url, serve):
    assert reason(serve(sqlite_url), "Ada", "nonsense") is None
