import contextvars
import json
import logging
import sys

from infra.telemetry.logging_setup import JsonFormatter, TextFormatter, begin_request


def record(message, **extra):
    try:
        raise OSError("redis://:hunter2@cache/0 is gone")
    except OSError:
        details = {"msg": message, "name": "infra", "levelname": "ERROR", "levelno": logging.ERROR}
        return logging.makeLogRecord({**details, "exc_info": sys.exc_info(), **extra})


def test_a_json_line_has_the_request_id_and_no_password():
    def log():
        begin_request("from-the-proxy")
        return JsonFormatter().format(record("at postgresql://a:hunter2@b/c\nnext", seconds=1.5))

    line = contextvars.copy_context().run(log)

    assert "\n" not in line and "hunter2" not in line
    fields = json.loads(line)
    assert fields["message"] == "at postgresql://a:***@b/c\nnext"
    assert (fields["request_id"], fields["seconds"]) == ("from-the-proxy", 1.5)
    assert "OSError" in fields["exception"]


def test_text_cannot_forge_a_line_or_steer_a_terminal():
    text = TextFormatter().format(record("name\n00:00:00 forged\x1b[2J"))
    assert text.splitlines()[0].endswith(r"error: name\n00:00:00 forged\x1b[2J")
    assert "hunter2" not in text


def test_an_odd_request_id_is_replaced():
    for odd in (None, "", "two\nlines", "x" * 200):
        assert len(contextvars.copy_context().run(begin_request, odd)) == 16
