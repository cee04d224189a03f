from dataclasses import fields
from ipaddress import ip_network
from pathlib import Path

import pytest

from api.limits.limits import Limits
from infra.errors import SetupError


def test_settings_are_read_as_people_write_them():
    environment = {
        "CIUB_RATE_LIMIT": " OFF\r\n",
        "CIUB_MAX_COST": "1_000",
        "CIUB_MAX_DEPTH": "",
        "CIUB_STALL_SECONDS": '"0.5"',
        "CIUB_CORS_ORIGINS": "https://Club.example:443/, http://localhost:5173,",
        "CIUB_TRUSTED_PROXIES": "10.0.0.1/8 ::1",
    }
    assert Limits.from_environment(environment) == Limits(
        rate_limit=False,
        max_cost=1000,
        stall_seconds=0.5,
        cors_origins=("https://club.example", "http://localhost:5173"),
        trusted_proxies=(ip_network("10.0.0.0/8"), ip_network("::1")),
    )


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("CIUB_RATE_LIMIT", "100"),
        ("CIUB_MAX_DEPTH", "0"),
        ("CIUB_MAX_BODY_BYTES", "100KB"),
        ("CIUB_KEEP_ALIVE_SECONDS", "nan"),
        ("CIUB_CORS_ORIGINS", "club.example"),
        ("CIUB_CORS_ORIGINS", "https://club.example/play"),
        ("CIUB_TRUSTED_PROXIES", "my-proxy"),
    ],
)
def test_a_bad_setting_is_named(setting, value):
    with pytest.raises(SetupError, match=f"{setting} must be .*'{value}'"):
        Limits.from_environment({setting: value})


def test_every_limit_is_documented_with_its_default():
    page = (Path(__file__).parents[3] / "docs" / "limits.md").read_text(encoding="utf-8")
    for field in fields(Limits):
        default = "on" if field.default is True else field.default
        if isinstance(default, tuple):
            default = f"`{', '.join(default)}`" if default else "none"
        assert f"| `CIUB_{field.name.upper()}` | {default} |" in page
