"""The `web` section."""

from pathlib import Path

from pydantic import Field, IPvAnyAddress

from .section import Section


class WebSettings(Section):
    enabled: bool = True
    host: str = "127.0.0.1"
    port: int = Field(default=8099, ge=0, le=65535)  # 0 takes any free one
    password_file: Path | None = None
    allowed_hosts: tuple[str, ...] = ()  # further names under which the page is reached
    ingress_from: IPvAnyAddress | None = None  # Home Assistant's Supervisor, which has logged the user in
