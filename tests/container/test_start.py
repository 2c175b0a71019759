import json
import runpy
import tomllib
from pathlib import Path

import yaml

from kettleon.adapters.config_file import load_config
from kettleon.web.server import check_settings
from support.fake_home_assistant import FakeHomeAssistant

ROOT = Path(__file__).parents[2]
APP = yaml.safe_load((ROOT / "container/app.yaml").read_text())
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_the_first_start_writes_a_config_that_serves_ingress(tmp_path, monkeypatch):
    options = {**APP["options"], "residents": ["Mum", "Dad"], "notify": ["mobile_app_phone"]}
    (tmp_path / "options.json").write_text(json.dumps(options))
    write_first_config = runpy.run_path(str(ROOT / "container/start.py"))["write_first_config"]
    with FakeHomeAssistant() as home_assistant:
        home_assistant.areas.append({"area_id": "kitchen", "name": "Kitchen"})
        home_assistant.add("binary_sensor.kitchen_motion", area="kitchen", device_class="motion")
        monkeypatch.setenv("KETTLEON_TOKEN", home_assistant.token)
        assert write_first_config(tmp_path / "kettleon.yaml", tmp_path, home_assistant.url) == 0
    config = load_config(tmp_path / "kettleon.yaml")
    check_settings(config.web)
    assert (list(config.residents), config.database) == (["mum", "dad"], tmp_path / "home.db")
    assert (config.web.port, str(config.web.ingress_from)) == (APP["ingress_port"], "172.30.32.2")


def test_the_app_and_the_image_keep_up_with_the_package():
    assert APP["version"] == PROJECT["project"]["version"]
    copied = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    assert copied >= set(PROJECT["tool"]["setuptools"]["package-dir"].values())
