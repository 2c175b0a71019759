"""`kettleon overview` and `kettleon run` as processes, with the manual's broker between them."""

import subprocess
import sys

import httpx
import pytest
import yaml

from kettleon.adapters.config_file import load_as
from kettleon.home.overview import OverviewConfig
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.fake_home_assistant import FakeHomeAssistant
from support.live import HOME
from support.mosquitto import MANUAL, Mosquitto
from support.page import recorded_home
from support.pipeline import rows
from support.receivers import webhook
from support.waiting import wait_until

LEAST = {"timezone": "UTC", "database": "overview.db", "mqtt": {"url": "mqtt://127.0.0.1", "id": "o"}, "homes": ["elm"]}


def test_a_relative_is_told_when_the_home_is_killed(tmp_path):
    def homes():
        try:
            return {home["id"]: home for home in client.get(f"{address}homes.json").json()["homes"]}
        except httpx.TransportError:  # the page is being put up again
            return {}

    path = tmp_path / "overview.yaml"
    with Mosquitto(tmp_path / "broker", guarded=True) as broker, FakeHomeAssistant() as server, webhook() as hook:
        for entity in HOME["sensors"]:
            server.add(entity)
        with Mosquitto(tmp_path / "only for a free port") as spare:
            config = LEAST | {"mqtt": broker.settings("overview"), "web": {"port": spare.port}}
        path.write_text(yaml.safe_dump(config))
        command = [sys.executable, "-m", "kettleon.cli", "overview", "--config", path]
        with (
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process,
            httpx.Client(trust_env=False) as client,
        ):
            try:
                link = process.stdout.readline().split()[-1]
                address = link.partition("join")[0]
                client.post(link, data={"name": "Anna"}, headers={"Origin": address.rstrip("/")})
                with running(write_config(tmp_path, server, HOME | {"mqtt": broker.settings("elm")})) as home:
                    wait_until(lambda: homes()["elm"]["need"] == "fine", 120, every=0.2)
                    notify = {"caregivers": {"anna": {"channels": [f"json://{hook.address}/"]}}}
                    path.write_text(yaml.safe_dump(config | {"notify": notify, "offline_minutes": 0.05}))
                    wait_until(lambda: rows(tmp_path / "overview.db", "SELECT troubles FROM service_row") == [("{}",)])
                    wait_until(lambda: homes().get("elm", {}).get("need") == "fine", every=0.2)
                    home.kill()
                    wait_until(lambda: "It has gone offline" in str(hook.requests), 60)
                assert "has gone offline" in kettleon("alerts", "--db", tmp_path / "overview.db").output
            finally:
                process.terminate()
            log = process.communicate()[1]
    assert process.returncode == 0
    assert not any(words in log for words in ("secret", "Traceback", "token"))


def test_the_manuals_config_loads(tmp_path):
    example = MANUAL.with_name("overview.md").read_text().partition("```yaml")[2].partition("```")[0]
    (path := tmp_path / "overview.yaml").write_text(example)
    assert load_as(path, OverviewConfig).homes


@pytest.mark.parametrize(
    ("mistake", "problem"),
    [
        ({"database": "home.db"}, "is a home's database"),
        ({"homes": []}, "homes: "),
        ({"notify": {"caregivers": {"anna": {"channels": ["notify.phone"]}}}}, "use an Apprise URL"),
        ({"web": {"password_file": "password"}}, "a login of their own"),
        (None, "is missing"),
    ],
)
def test_a_config_that_cannot_work_is_refused(tmp_path, mistake, problem):
    recorded_home(tmp_path)
    (path := tmp_path / "overview.yaml").write_text(yaml.safe_dump(LEAST | mistake) if mistake else "")
    done = kettleon("overview", "--config", path)
    assert (done.status, problem in done.errors) == (1, True), done.errors
