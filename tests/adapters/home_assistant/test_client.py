"""The same checks against the stand-in and the real Home Assistant, which keeps the stand-in honest."""

import logging
import shutil
import ssl
import subprocess
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from kettleon.adapters.home_assistant import queries
from kettleon.adapters.home_assistant.client import (
    HomeAssistant,
    HomeAssistantError,
    NotAnsweringError,
    RefusedError,
    TokenRejectedError,
    socket_address,
)
from kettleon.adapters.home_assistant.tokens import find_token
from kettleon.home.settings import HomeAssistantSettings
from support.fake_home_assistant import FakeHomeAssistant
from support.ha_up import RealHomeAssistant
from support.waiting import wait_until

DOOR = "binary_sensor.front_door"


@pytest.fixture(scope="module", params=["fake", pytest.param("real", marks=pytest.mark.home_assistant)])
def server(request, tmp_path_factory):
    with RealHomeAssistant(tmp_path_factory.mktemp("ha")) if request.param == "real" else FakeHomeAssistant() as server:
        if request.param == "fake":
            server.add(DOOR)
        yield server


def client(server, token=None, **options):
    return HomeAssistant(HomeAssistantSettings(url=server.url), token or server.token, **options)


def toggle(server, connection):
    """Opens and shuts the door, and returns the live reports of it."""
    connection.wanted = lambda event: event["data"]["entity_id"] == DOOR
    connection.command("subscribe_events", event_type="state_changed")
    reports = []
    for state in ("on", "off"):
        server.set(DOOR, state)
        connection.wait()
        reports += map(queries.report_of_change, connection.events())
    return reports


def test_a_change_has_the_same_time_live_and_in_history(server):
    start = queries.to_microsecond(time.time())
    with client(server).connect() as connection:
        live = toggle(server, connection)
        wait_until(lambda: len(queries.history(connection, [DOOR], start, time.time() + 1)) == 3, every=0.5)
        first, *changes = queries.history(connection, [DOOR, "binary_sensor.absent"], start, time.time() + 1)
    assert [report.state for report in live] == ["on", "off"]
    assert changes == live
    assert (first.time, first.state) == (start, "off")


def test_movements_and_the_token_stay_out_of_the_log(server, caplog):
    caplog.set_level(logging.DEBUG)
    with client(server).connect() as connection:
        assert toggle(server, connection)
    assert DOOR not in caplog.text
    assert server.token not in caplog.text


def test_a_restart_restamps_every_entity_and_repeats_it_in_history(server):
    before = time.time()
    server.restart()
    with client(server).connect() as connection:
        assert min(queries.report_of_state(state).time for state in connection.command("get_states")) > before
        wait_until(lambda: len(queries.history(connection, [DOOR], before, time.time() + 1)) > 1, every=0.5)
        assert queries.history(connection, [DOOR], before, time.time() + 1)[-1].state == "off"


def test_the_greeting_tells_home_assistants_clock(server):
    before = time.time()
    with client(server).connect() as connection:
        assert before - 1 <= connection.greeted_at <= time.time()


def test_a_wrong_token_is_said_plainly(server):
    with pytest.raises(TokenRejectedError, match="rejected the token"), client(server, "wrong").connect():
        pass


def test_an_ordinary_user_may_read_and_notify_but_not_fire_events(server):
    ordinary = client(server, server.user_token)
    with ordinary.connect() as connection:
        assert not queries.is_admin(connection)
        assert DOOR in queries.registry_ids(connection)
        assert "persistent_notification" in queries.notify_services(connection)
    ordinary.call_service("notify", "persistent_notification", {"message": "Hello"})
    with pytest.raises(RefusedError) as refusal:
        ordinary.fire_event("kettleon_alert", {})
    assert refusal.value.code == "unauthorized"


def test_an_unknown_service_is_an_error(server):
    with pytest.raises(RefusedError, match="not found"):
        client(server).call_service("notify", "nobody", {"message": "Hello"})


def test_states_can_be_written_back(server):
    client(server).set_states({"sensor.kettleon_status": ("fine", {"friendly_name": "Zoë's home"})})
    with client(server).connect() as connection:
        state = next(s for s in connection.command("get_states") if s["entity_id"] == "sensor.kettleon_status")
    assert (state["state"], state["attributes"]["friendly_name"]) == ("fine", "Zoë's home")


def test_quiet_is_no_error_but_a_frozen_peer_is(server):
    def gets_as_far_as_the_freeze():
        """On a busy machine the server may really stall for longer than this short patience."""
        with suppress(HomeAssistantError), client(server, quiet=0.4).connect() as connection:
            connection.wait()
            connection.drain()
            server.freeze()
            try:
                with pytest.raises(HomeAssistantError) as raised:
                    connection.drain()
            finally:
                server.thaw()
            return raised

    assert wait_until(gets_as_far_as_the_freeze, 60).type is NotAnsweringError


@pytest.mark.parametrize(
    ("status", "words"), [(200, "check that it runs there"), (302, "redirects"), (404, "HTTP 404")]
)
def test_another_kind_of_server_gets_a_clear_error_and_never_the_token(status, words):
    with FakeHomeAssistant() as elsewhere:

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(status)
                self.send_header("Location", f"{elsewhere.url}/api/websocket")
                self.send_header("Content-Length", "0")
                self.end_headers()

        with HTTPServer(("127.0.0.1", 0), Handler) as other:
            Thread(target=other.handle_request).start()
            settings = HomeAssistantSettings(url=f"http://127.0.0.1:{other.server_port}")
            with pytest.raises(HomeAssistantError, match=words), HomeAssistant(settings, "secret").connect():
                pass
        assert elsewhere.paths == []


def test_an_app_uses_the_supervisors_socket_and_token(monkeypatch):
    monkeypatch.setenv("SUPERVISOR_TOKEN", "from-the-supervisor")
    assert socket_address("http://supervisor/core") == "http://supervisor/core/websocket"
    assert find_token(HomeAssistantSettings(url="http://supervisor/core")) == "from-the-supervisor"


def test_a_rejected_token_is_not_offered_again_soon():
    with FakeHomeAssistant() as server:
        rejected = client(server, "wrong")
        for _ in range(3):
            with pytest.raises(TokenRejectedError):
                rejected.call_service("notify", "mobile_app_phone", {})
        assert server.failed_logins == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_an_own_certificate_is_refused_unless_the_config_names_it(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=home -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with FakeHomeAssistant(tls=context) as server:
        with pytest.raises(HomeAssistantError, match="ca_file"):
            client(server).call_service("notify", "mobile_app_phone", {})
        with pytest.raises(HomeAssistantError, match="ca_file"):
            client(server).set_states({"sensor.a": ("1", {})})
        trusting = HomeAssistant(HomeAssistantSettings(url=server.url, ca_file=certificate), server.token)
        trusting.call_service("notify", "mobile_app_phone", {})
        trusting.set_states({"sensor.a": ("2", {})})
    assert (len(server.service_calls), server.states["sensor.a"]["state"]) == (1, "2")
