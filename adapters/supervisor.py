"""What the app asks of Home Assistant's Supervisor."""

from __future__ import annotations

import os

import niquests

from ..home.errors import KettleonError

PATIENCE = 20  # seconds; the Supervisor answers only once it has told Home Assistant of the panel


def set_own_options(url: str, **options: bool) -> None:
    """Any app may, with no role."""
    with niquests.Session(timeout=PATIENCE, disable_http2=True, disable_http3=True) as session:
        session.trust_env = False  # the token goes to no proxy
        session.headers["Authorization"] = f"Bearer {os.environ.get('SUPERVISOR_TOKEN', '')}"
        try:
            status = session.post(f"{url}/addons/self/options", json=options, allow_redirects=False).status_code
        except niquests.RequestException:
            raise KettleonError("the Supervisor did not answer") from None
    if status != 200:
        raise KettleonError(f"the Supervisor answered with HTTP {status}")
