import re

import pytest
import yaml

from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.home.settings import HomeAssistantSettings
from support.daemon_process import running, write_config
from support.ha_up import RealHomeAssistant
from support.ha_up.server import SENSORS
from support.page import client_of
from support.waiting import wait_until


@pytest.mark.home_assistant
def test_the_service_lets_the_real_home_assistants_administrators_manage_and_nobody_else(tmp_path):
    home = {"timezone": "UTC", "sensors": {f"binary_sensor.{next(iter(SENSORS))}": {"kind": "motion"}}}
    with RealHomeAssistant(tmp_path / "ha") as real:
        with HomeAssistant(HomeAssistantSettings(url=real.url), real.token).connect() as connection:
            admin, user = (
                connection.command("config/auth/create", name=name, group_ids=[group])["user"]["id"]
                for name, group in (("Zoë", "system-admin"), ("Tom", "system-users"))
            )
        config = write_config(tmp_path, real, home)
        web = {"port": 0, "ingress_from": "127.0.0.1"}
        config.write_text(yaml.safe_dump({**yaml.safe_load(config.read_text()), "web": web}))
        with running(config):
            url = wait_until(lambda: re.search(r"page is at (\S+)", (tmp_path / "service.log").read_text()), 120)[1]
            with client_of(url) as client:
                managed, refused = (client.get("people", headers={"X-Remote-User-Id": id}) for id in (admin, user))
    assert (managed.status_code, refused.status_code) == (200, 403)
    assert "Tom may" in managed.text
