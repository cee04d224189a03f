import pytest

from domain.refusals import Refused
from infra.oauth.redirects import app_of_redirect


@pytest.mark.parametrize(
    ("uri", "app"),
    [
        ("https://app.example/back?a=1", "https://app.example"),
        ("HTTPS://App.Example:443", "https://app.example"),
        ("https://app.example:8443?x", "https://app.example:8443"),
        ("https://evil.example/@good.example", "https://evil.example"),
        ("https://xn--bcher-kva.example/", "https://xn--bcher-kva.example"),
        ("http://localhost:5173/", "http://localhost"),
        ("http://127.0.0.1:49152/cb", "http://127.0.0.1"),
        ("http://[::1]:80/cb", "http://[::1]"),
        ("com.example.app:/back", "com.example.app:"),
        ("myapp://good.example/back", "myapp:"),
    ],
)
def test_an_app_is_named_by_where_the_player_really_goes(uri, app):
    assert app_of_redirect(uri) == app


@pytest.mark.parametrize(
    "uri",
    [
        "javascript:alert(1)",
        "JaVaScRiPt://app.example/%0aalert(1)",
        " javascript:alert(1)",
        "java\tscript:alert(1)",
        "vbscript:x",
        "data:text/html,x",
        "blob:https://app.example/1",
        "file:///etc/passwd",
        "http://app.example/",
        "http://localhost.app.example/",
        "http://127.0.0.1.app.example/",
        "https://good.example@evil.example/",
        "https://good.example\\@evil.example/",
        "https://good.example%2eevil.example/",
        "https://app.example/#fragment",
        "https://app.example:99999/",
        "https://аpp.example/",
        "https://app.example/\n",
        "https:app.example",
        "//app.example/",
        "/back",
        "",
    ],
)
def test_scripts_plain_http_and_disguises_are_refused(uri):
    with pytest.raises(Refused, match="redirect_uri"):
        app_of_redirect(uri)
