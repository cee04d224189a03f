import httpx
import pytest

from tests.support.play import refusal_code


def code_for(caller, match_id):
    return caller.match(match_id, "invitationCode")["invitationCode"]


def test_a_private_match_takes_its_code(server):
    ada, bob, cy = map(server.register, ["Ada", "Bob", "Cyd"])
    match_id = ada.must("createMatch", private=True)["id"]
    code = code_for(ada, match_id)
    another = code_for(ada, ada.must("createMatch", private=True)["id"])
    for wrong in (None, "", another, "a\x00"):
        assert refusal_code(bob, "joinMatch", matchId=match_id, invitationCode=wrong) == "FORBIDDEN"
    for wrong in ("", "0" * 16, "a\x00"):
        assert refusal_code(bob, "acceptInvitation", invitationCode=wrong) == "NOT_FOUND"
    assert refusal_code(server.anonymous(), "acceptInvitation", invitationCode=code) == (
        "UNAUTHENTICATED"
    )
    bob.must("joinMatch", matchId=match_id, invitationCode=code)
    assert refusal_code(bob, "joinMatch", matchId=match_id) == "ALREADY_JOINED"
    joined = cy.must("acceptInvitation", invitationCode=f" {code.upper()}\n")
    assert joined["id"] == match_id and len(joined["players"]) == 3


def test_only_those_seated_see_the_code(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    match_id = ada.must("createMatch", private=True)["id"]
    code = code_for(ada, match_id)
    assert code_for(bob, match_id) is code_for(sqlite_server.anonymous(), match_id) is None
    assert code not in httpx.get(f"{ada.url}/matches/{match_id}/record.json", verify=False).text

    updates = "subscription($id: ID!) { matchUpdates(matchId: $id) { invitationCode } }"
    with (
        ada.subscription(updates, id=match_id) as host,
        bob.subscription(updates, id=match_id) as stranger,
    ):
        for _ in range(2):
            assert next(host) == {"invitationCode": code}
            assert next(stranger) == {"invitationCode": None}
            ada.must("addBot", matchId=match_id, level="EASY")

    bob.must("acceptInvitation", invitationCode=code)
    assert code_for(bob, match_id) == code
    ada.must("removePlayer", matchId=match_id, playerId=bob.id)
    assert code_for(bob, match_id) is None
    assert refusal_code(bob, "acceptInvitation", invitationCode=code) == "FORBIDDEN"


@pytest.mark.parametrize(
    "pasted",
    [
        "https://ciub.example/play/#/matches/{id}?invitation={code}",
        "Come and play: <https://ciub.example/#/matches/{id}?invitation={code}>.\n",
        "https://mail.example/out?to=https%3A%2F%2Fciub.example%2F%23%2Fm%3Finvitation%3D{code}&x=1",
        "https://ciub.example/#/matches/{id}?invitation={code:.7}\r\n{rest}",
        " “{upper}” ",
        "Code: {code:.7} - {rest}",
    ],
)
def test_an_invitation_is_accepted_as_people_paste_it(sqlite_server, pasted):
    ada, bob, cy = map(sqlite_server.register, ("Ada", "Bob", "Cy"))
    id = ada.must("createMatch", private=True)["id"]
    code = ada.match(id, "invitationCode")["invitationCode"]
    text = pasted.format(id=id, code=code, upper=code.upper(), rest=code[7:])
    assert bob.must("acceptInvitation", invitationCode=text)["id"] == id
    assert len(cy.must("joinMatch", matchId=id, invitationCode=text)["players"]) == 3


def test_a_link_without_a_code_leads_only_to_a_public_table(sqlite_server):
    ada, bob = map(sqlite_server.register, ("Ada", "Bob"))
    for private, expected in ((False, None), (True, "FORBIDDEN")):
        link = f"https://ciub.example/#/matches/{ada.must('createMatch', private=private)['id']}"
        assert refusal_code(bob, "acceptInvitation", invitationCode=link) == expected
