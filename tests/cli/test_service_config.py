import socket
import time
from types import SimpleNamespace

import pytest
import yaml

from kettleon.daemon import config_in_use
from kettleon.home.alerts import Alert
from kettleon.home.messages import Attempt, Step
from kettleon.store.alerts import raise_alert
from kettleon.store.database import Store
from kettleon.store.outbox import add_attempt
from kettleon.store.status import read_status
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.fake_home_assistant import FakeHomeAssistant
from support.live import HOME
from support.page import client_of
from support.waiting import wait_until


def config_with_page(folder, server, **web):
    path = write_config(folder, server, HOME)
    path.write_text(yaml.safe_dump({**yaml.safe_load(path.read_text()), "web": web}))
    return path


def test_it_watches_while_the_pages_port_is_taken_and_serves_the_page_once_it_is_free(tmp_path):
    def status():
        return server.states.get("sensor.kettleon_status", {})

    with FakeHomeAssistant() as server, socket.create_server(("127.0.0.1", 0)) as other_program:
        for entity in HOME["sensors"]:
            server.add(entity)
        port = other_program.getsockname()[1]
        with running(config_with_page(tmp_path, server, port=port)), client_of(f"http://127.0.0.1:{port}") as client:
            wait_until(lambda: status().get("state") == "failing", 120)
            assert "the page cannot listen" in status()["attributes"]["problems"][0]
            other_program.close()
            wait_until(lambda: "The page works again" in (tmp_path / "service.log").read_text(), 120)
            assert "Mum" in client.get("/").text


def test_a_page_whose_password_file_is_missing_is_refused_at_the_start(tmp_path):
    with FakeHomeAssistant() as server:
        done = kettleon("run", "--config", config_with_page(tmp_path, server, password_file="missing"))
    assert "cannot read" in done.errors
    assert not (tmp_path / "home.db").exists()


@pytest.fixture
def service(tmp_path):
    """`kettleon run`, with ways to edit its config and to see what it makes of that."""

    def edit(**changes):
        path.write_text(yaml.safe_dump({**original, **changes}, sort_keys=False))

    def problems():
        with Store(tmp_path / "home.db", "read") as store, store.reading() as connection:
            return " ".join(read_status(connection, time.time()).problems)

    def log():
        return (tmp_path / "service.log").read_text()

    with FakeHomeAssistant() as server:
        for entity in HOME["sensors"]:
            server.add(entity)
        server.notify_services.add("mobile_app_carl")
        path = write_config(tmp_path, server, HOME)
        original = yaml.safe_load(path.read_text())
        with running(path) as process:
            wait_until(lambda: "sensor.kettleon_status" in server.states, 120)
            yield SimpleNamespace(server=server, path=path, process=process, edit=edit, problems=problems, log=log)


CARL = {"caregivers": {"carl": {"channels": ["notify.mobile_app_carl"]}}}


def test_it_keeps_its_config_through_bad_edits_says_so_and_takes_up_a_good_one(service, tmp_path, monkeypatch):
    service.edit(notify={"caregivers": {"carl": {"chanels": []}}})
    wait_until(lambda: "goes on with the config that it had" in service.problems(), 120)
    assert "chanels" in service.problems()
    assert "chanels" in service.log()
    service.edit(database="other.db")
    wait_until(lambda: "`database` has changed, which needs a restart" in service.problems(), 120)

    monkeypatch.setattr(config_in_use, "TIMEOUT", 120)
    service.edit(notify=CARL)
    assert "The running service is using it" in kettleon("doctor", "--config", service.path).output
    wait_until(lambda: not service.problems(), 120)
    with Store(tmp_path / "home.db") as store, store.writing() as connection:
        raise_alert(connection, Alert(time.time(), "test", "inactivity", "urgent", "Nothing has moved."), True)
    wait_until(lambda: service.server.service_calls, 120)
    assert service.server.service_calls[0][1] == "mobile_app_carl"


def test_doctor_and_a_test_message_vouch_only_for_the_config_that_the_service_uses(service, tmp_path, monkeypatch):
    monkeypatch.setattr(config_in_use, "TIMEOUT", 0)
    draft = tmp_path / "draft.yaml"
    draft.write_text(service.path.read_text().replace("mobile_app_phone", "mobile_app_carl"))
    for command in (["doctor"], ["alerts", "test"]):
        done = kettleon(*command, "--config", draft)
        assert done.status == 1
        assert "using a different config" in done.output + done.errors

    with Store(tmp_path / "home.db") as store, store.writing() as connection:
        add_attempt(connection, Attempt("note", None, time.time(), Step("anna", "notify.mobile_app_phone"), 0, "no"))
    assert "are failing" in service.problems()
    assert kettleon("alerts", "test", "--config", service.path).status == 0
    assert service.problems() == ""

    service.process.kill()
    service.process.wait()
    for command in (["doctor"], ["alerts", "test"]):
        assert "No service is running" in kettleon(*command, "--config", draft).output


def test_a_new_port_and_a_new_token_need_no_restart(service, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    service.edit(web={"port": port})
    wait_until(lambda: f":{port}/" in service.log(), 120)
    with client_of(f"http://127.0.0.1:{port}") as client:
        assert "Mum" in client.get("/").text
    (tmp_path / "token").write_text("mistyped")
    wait_until(lambda: "rejected the token" in service.problems(), 120)
    (tmp_path / "token").write_text(service.server.token)
    wait_until(lambda: not service.problems(), 120)


@pytest.mark.parametrize("slip", ["  notify: [\n", "chanels: 3\n"], ids=["not YAML", "an unknown key"])
def test_status_answers_though_the_config_has_a_mistake(tmp_path, slip):
    Store(tmp_path / "home.db", "create").close()
    (path := tmp_path / "config.yaml").write_text(f'database: "home.db"  # beside it\n{slip}')
    done = kettleon("status", "--config", path)
    assert (done.status, done.output.split(":")[0]) == (0, "RECORDING")
    assert "config.yaml, line" in done.errors
    path.write_text(slip)
    assert "--db" in kettleon("status", "--config", path).errors
