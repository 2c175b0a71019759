import socket

import yaml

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


def test_a_page_that_others_could_reach_with_no_password_is_refused_at_the_start(tmp_path):
    with FakeHomeAssistant() as server:
        done = kettleon("run", "--config", config_with_page(tmp_path, server, allowed_hosts=["home.test"]))
    assert "needs a password" in done.errors
    assert not (tmp_path / "home.db").exists()
