import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import ELSEWHERE, PHONE, Visitor
from tests.support.results import reach
from tests.support.services import chromium


# Playwright keeps an event loop running in this thread, which other modules' tests must not find.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium(),
            args=["--disable-gpu", f"--host-resolver-rules=MAP {ELSEWHERE} 127.0.0.1"],
        )


@pytest.fixture
def visit(browser):
    """Opens a browser window. No page may throw, break its policy or ask another host."""
    visitors = []

    def open_window(server, player=None, **options):
        visitors.append(Visitor(browser, server, player, **options))
        return visitors[-1]

    yield open_window
    for visitor in visitors:
        visitor.page.unroute_all(behavior="ignoreErrors")  # or they would fail the next test
        visitor.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []


@pytest.fixture
def players(sqlite_server):
    return [sqlite_server.register(name) for name in ("Ada", "Brendan")]


@pytest.fixture
def sit(sqlite_server, players, visit):
    """Opens a match for Ada, in a position as wanted."""

    def sit_down(is_wanted, viewport=PHONE, **options):
        match = reach(sqlite_server, players, is_wanted, **options)
        visitor = visit(sqlite_server, players[0], viewport=viewport).open(f"matches/{match.id}")
        visitor.reaches(match.version)
        return visitor, match

    return sit_down
