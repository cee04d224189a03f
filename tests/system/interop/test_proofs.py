from tests.support.merkle import checkpoint
from tests.support.results import counted, fill, player_ids, resigned


def test_jose_and_the_pages_verifier_accept_what_is_signed_and_proved(sqlite_server, node):
    services, signed = sqlite_server.services, [checkpoint(sqlite_server)["signed"]]
    for number in range(11):
        [last] = fill(services.store, [resigned(player_ids(2))])
        signed.append(checkpoint(sqlite_server)["signed"])
        if number == 5:
            services.proofs.signer.keyring.rotate()
    counted(sqlite_server, last)
    assert node("proofs.js", sqlite_server.url, *signed) == "11 12\n"
