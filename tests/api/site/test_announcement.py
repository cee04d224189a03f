from tests.support.accounts import appointed, done, refusal
from tests.support.servers import run_ciub

UPDATES = "subscription { serverUpdates { announcement } }"


def test_it_reaches_another_replicas_visitors_until_it_is_taken_down(database_url, serve):
    here, there = serve(database_url), serve(database_url, work=False)
    moderator = appointed(here)
    with there.anonymous().subscription(UPDATES) as updates:
        assert next(updates) == {"announcement": None}
        ran = run_ciub("announce", " Closed\n", "<b>tonight</b>", "--database", database_url)
        assert ran.stdout == "the announcement is: Closed <b>tonight</b>\n"
        assert next(updates) == {"announcement": "Closed <b>tonight</b>"}
        assert refusal(moderator, "announce", text="x" * 301) == "INVALID_INPUT"
        done(moderator, "announce")
        assert next(updates) == {"announcement": None}

    done(moderator, "announce", text="Again")
    assert "Again" in run_ciub("announce", "--database", database_url).stdout
    assert run_ciub("announce", "--undo", "--database", database_url).returncode == 0
    assert moderator.query("{ server { announcement } }") == {"server": {"announcement": None}}
