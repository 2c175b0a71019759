"""Runs in Home Assistant's own interpreter: the stock entry point, less all that would reach another host.

These hooks are Home Assistant's internals, so check them when raising its version.
"""

import json
import os
import sys
from datetime import timedelta
from pathlib import Path

from homeassistant import __main__ as entry_point
from homeassistant import bootstrap
from homeassistant.components.network import util as network_util

ROLES = {"token": "system-admin", "user_token": "system-users"}

folder = Path(sys.argv[1])
tokens_file = folder / "tokens.json"
tokens = json.loads(tokens_file.read_text()) if tokens_file.exists() else {}
set_up = bootstrap.async_from_config_dict


async def set_up_with_tokens(yaml, hass):
    if hass.config.recovery_mode:  # it loads `cloud`, and may listen on every interface
        print("bad configuration; refusing to enter recovery mode", flush=True)
        os._exit(1)
    if await set_up(yaml, hass) is None:
        return None
    for key, group in ROLES.items():
        if not hass.auth.async_validate_access_token(tokens.get(key, "")):
            user = await hass.auth.async_create_user(group, group_ids=[group])
            refresh = await hass.auth.async_create_refresh_token(
                user, client_name="tests", token_type="long_lived_access_token", access_token_expiration=timedelta(3650)
            )
            tokens[key] = hass.auth.async_create_access_token(refresh)
    await hass.async_add_executor_job(save_tokens)
    return hass


def save_tokens():
    partial = tokens_file.with_suffix(".partial")
    partial.touch(mode=0o600)
    partial.write_text(json.dumps(tokens))
    partial.replace(tokens_file)


# These load whatever the YAML says: analytics, marketplace, frontend and more.
bootstrap.DEFAULT_INTEGRATIONS.clear()
bootstrap.CRITICAL_INTEGRATIONS.clear()
# The original finds the local address by pointing a UDP socket at a public one.
network_util.async_get_source_ip = lambda target_ip: "127.0.0.1"
bootstrap.async_from_config_dict = set_up_with_tokens
sys.argv = ["hass", "--config", str(folder), "--skip-pip", "--log-no-color"]
sys.exit(entry_point.main())
