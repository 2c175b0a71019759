import pytest

from kettleon.adapters.home_assistant.client import HomeAssistant, RefusedError
from kettleon.adapters.home_assistant.queries import users
from kettleon.home.settings import HomeAssistantSettings
from support.ha_up import RealHomeAssistant


@pytest.mark.home_assistant
def test_the_real_home_assistant_tells_an_administrator_who_else_is_one(tmp_path):
    with RealHomeAssistant(tmp_path) as real:
        settings = HomeAssistantSettings(url=real.url)
        with HomeAssistant(settings, real.token).connect() as connection:
            for name, group in (("Zoë", "system-admin"), ("Tom", "system-users"), ("Gone", "system-admin")):
                made = connection.command("config/auth/create", name=name, group_ids=[group])
            connection.command("config/auth/update", user_id=made["user"]["id"], is_active=False)
            found = {user.name: user.is_admin for user in users(connection)}
        with HomeAssistant(settings, real.user_token).connect() as connection, pytest.raises(RefusedError):
            users(connection)
    assert (found["Zoë"], found["Tom"], "Gone" in found) == (True, False, False)
