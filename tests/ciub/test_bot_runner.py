from tests.support.play import against_bots, await_status


def test_bots_play_a_match_to_its_end(sqlite_server):
    ada = sqlite_server.register("Ada")
    match_id = against_bots(ada, "MEDIUM", "STRONG")
    ada.must("playMove", matchId=match_id, move="resign")
    await_status(ada, match_id, "FINISHED")
    match = ada.match(match_id, "rated finishReason players { isBot }")
    assert match["finishReason"] == "LAST_ROUND_PLAYED"
    assert not match["rated"]
    assert [player["isBot"] for player in match["players"]] == [False, True, True]
