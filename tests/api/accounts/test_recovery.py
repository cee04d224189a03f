import pytest

from api.limits.limits import Limits
from tests.support.accounts import log_in, name_of, new_token, refusal
from tests.support.api import Caller
from tests.support.damage import run_sql
from tests.support.play import at_once


def new_code(owner, **input):
    return owner.mutate("createRecoveryCode", "code", **input)["code"]


def recover(server, code, name="Ada", password="a new one"):
    input = {"name": name, "code": code, "newPassword": password}
    payload = server.anonymous().mutate("recoverAccount", "token refusal { code }", **input)
    return Caller(server.url, payload["token"]) if payload["token"] else payload["refusal"]["code"]


def test_a_code_works_once_sets_the_password_and_ends_all_other_tokens(server):
    ada = server.register("Ada", "forgotten")
    assert refusal(ada, "createRecoveryCode") == "FORBIDDEN"
    laptop, code = new_token(ada)[0], new_code(ada, password="forgotten")
    assert ada.query("{ account { hasRecoveryCode } }") == {"account": {"hasRecoveryCode": True}}
    assert code.replace("-", "") not in str(run_sql(server.database_url, "SELECT * FROM accounts"))
    assert recover(server, code, password="short") == "INVALID_INPUT"

    answers = at_once([lambda: recover(server, code)] * 3)

    [back] = [each for each in answers if each != "UNAUTHENTICATED"]
    assert [name_of(each) for each in (back, ada, laptop)] == ["Ada", None, None]
    assert log_in(server, "Ada", "a new one").id == ada.id
    assert back.query("{ account { hasRecoveryCode } }") == {"account": {"hasRecoveryCode": False}}


@pytest.mark.parametrize(
    "written",
    [
        str.lower,
        lambda code: f" {code.replace('-', ' ')}\r\n",
        lambda code: code.replace("-", "").replace("0", "o").replace("1", "l"),
        lambda code: "".join(chr(ord(char) + 0xFEE0) for char in code),
        lambda code: f"“{code.replace('-', '–')}”.",
    ],
)
def test_a_code_is_read_as_people_write_it(sqlite_server, written):
    code = new_code(sqlite_server.register("Ada"))
    assert name_of(recover(sqlite_server, written(code), name=" ada")) == "Ada"


def test_only_an_accounts_own_latest_code_works(sqlite_server):
    ada, bob = map(sqlite_server.register, ("Ada", "Bob"))
    replaced, _, bobs = new_code(ada), new_code(ada), new_code(bob)
    sqlite_server.register("Cy")
    for name, code in (
        ("Ada", replaced),
        ("Ada", bobs),
        ("Cy", ""),
        ("Nobody", bobs),
        ("\0", "\0"),
    ):
        assert recover(sqlite_server, code, name) == "UNAUTHENTICATED"
    assert name_of(ada) == "Ada"


def test_guesses_count_as_password_attempts(sqlite_url, serve):
    server = serve(sqlite_url, limits=Limits(password_checks_per_minute=3))
    code = new_code(server.register("Ada"))
    assert refusal(server.anonymous(), "logIn", name="Ada", password="a guess") == "UNAUTHENTICATED"
    assert [recover(server, each) for each in ("X", code)] == ["UNAUTHENTICATED", "RATE_LIMITED"]


@pytest.mark.parametrize("limit", [{"scope": "READ_ONLY"}, {"expiresAt": "2100-01-01T00:00:00Z"}])
def test_a_limited_token_can_revoke_only_itself(sqlite_server, limit):
    ada = sqlite_server.register("Ada")
    [only] = ada.query("{ account { tokens { nodes { id } } } }")["account"]["tokens"]["nodes"]
    limited, its_id = new_token(ada, **limit)
    assert refusal(limited, "logOut", everywhere=True) == "FORBIDDEN"
    assert refusal(limited, "revokeToken", tokenId=only["id"]) == "FORBIDDEN"
    assert refusal(limited, "updateAccount", name="Eve") == "FORBIDDEN"
    assert refusal(limited, "revokeToken", tokenId=its_id.upper()) is None
    assert (name_of(ada), name_of(limited)) == ("Ada", None)
