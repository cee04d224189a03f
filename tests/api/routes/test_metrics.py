import httpx

from tests.support.servers import run_ciub_process
from tests.support.services import free_port


def test_the_metrics_have_a_port_to_themselves(sqlite_server):
    assert "ciub_moves_total" in sqlite_server.metrics()
    for path in ("/metrics", "/metrics/", "/%6Detrics"):
        assert sqlite_server.get(path).status_code == 404
    claimed = {"Host": httpx.URL(sqlite_server.metrics_url).netloc.decode()}
    assert httpx.get(f"{sqlite_server.url}/metrics", headers=claimed).status_code == 404
    assert httpx.get(sqlite_server.metrics_url.replace("metrics", "graphql")).status_code == 404


def test_that_port_cannot_be_the_players(sqlite_url):
    port = free_port()
    started = run_ciub_process(
        "serve", "--database", sqlite_url, "--port", port, "--metrics-port", port
    )
    assert started.returncode == 1 and f"port {port}" in started.stderr
