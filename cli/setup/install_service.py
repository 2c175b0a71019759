"""Installs a home under systemd: its config and token in /etc, its database in /var/lib, and a user of its own."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

import yaml

from ...adapters.home_assistant.tokens import find_token
from ...adapters.private_file import write_private
from ...home.errors import InputError
from ...store.backup import back_up, nightly_backups
from ...store.database import Store
from ...store.lock import pipeline_lock
from ..service_config import service_config

USUAL_COMMAND = "/opt/kettleon/bin/kettleon"  # as the units have it
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")  # from the service, by ProtectHome and PrivateTmp
_UNITS = Path(__file__).parents[2] / "systemd"
_SYSTEM, _DROP_IN = "etc/systemd/system", "backups.conf"
_NAME = re.compile(r"[a-z][a-z0-9]{0,19}")


def install(source: Path | None, name: str | None, force: bool, root: Path | None) -> None:
    if name is not None and not _NAME.fullmatch(name):
        raise InputError("--name takes up to 20 small letters and digits, such as `mum`")
    command = Path(sysconfig.get_path("scripts"), "kettleon")
    if root is None:
        _check_machine(command)
    user, unit = (f"kettleon-{name}", f"kettleon@{name}.service") if name else ("kettleon", "kettleon.service")
    try:
        backups = _write_home(source, user, unit, force, root or Path("/"))
        _write_units(command, user, unit, backups, root or Path("/"))
    except OSError as error:
        raise InputError(f"cannot install {error.filename}: {error.strerror}") from error
    steps = [
        ["systemd-sysusers", f"{user}.conf"],
        ["chgrp", "-R", user, f"/etc/{user}"],
        *([["install", "-d", "-m", "700", "-o", user, "-g", user, str(backups)]] if backups else []),
        ["systemctl", "daemon-reload"],
        ["systemctl", "enable", unit],
        ["systemctl", "restart", unit],
    ]
    if root:
        print(f"Wrote the files under {root}. Once they are in place, run:", *map(shlex.join, steps), sep="\n  ")
        return
    for step in steps:
        if subprocess.run(step, check=False).returncode:
            raise InputError(f"`{shlex.join(step)}` failed; `journalctl -u {unit}` may say why")
    print(f"{unit} is running. Its config is now /etc/{user}/config.yaml, and its log is in `journalctl -u {unit}`.")


def _check_machine(command: Path) -> None:
    if not Path("/run/systemd/system").is_dir():
        raise InputError("this machine does not run systemd; start `kettleon run` by whatever it does run")
    if os.geteuid() != 0:
        raise InputError(f"installing a service needs root: run `sudo {command} install-service ...`")
    for path in (command, Path(sys.executable).resolve(), Path(__file__).resolve()):
        if any(path.is_relative_to(hidden) for hidden in _HIDDEN):
            raise InputError(
                f"the service will not be able to see {path}; install Kettleon with the system's Python in a shared"
                " place: `sudo python3 -m venv /opt/kettleon`, then `sudo /opt/kettleon/bin/pip install .`"
            )


def _check_backup_folder(folder: Path, unit: str, root: Path) -> None:
    """It is handed to the service's user, so it must be nobody else's."""
    if any(folder.is_relative_to(hidden) for hidden in _HIDDEN):
        raise InputError(f"the service will not be able to see {folder}; choose a `storage.backup_folder` elsewhere")
    drop_ins = (root / _SYSTEM).glob(f"kettleon*.service.d/{_DROP_IN}")
    holders = {file.parent.stem for file in drop_ins if file.read_text(encoding="utf-8") == _write_access(folder)}
    place = root / folder.relative_to("/")
    if unit not in holders and (holders or set(place.glob("*")) != set(nightly_backups(Path("home.db"), place))):
        raise InputError(f"{folder} is in use already; give `storage.backup_folder` a new folder, for this home alone")


def _write_home(source: Path | None, user: str, unit: str, force: bool, root: Path) -> Path | None:
    """Returns the backup folder, if the config names one."""
    config, database, settings = service_config(source)
    assert source is not None
    if backups := config.storage.backup_folder and config.storage.backup_folder.resolve():
        _check_backup_folder(backups, unit, root)
    token, folder, state = find_token(settings), root / "etc" / user, root / "var/lib" / user
    copied = {"home_assistant.ca_file": settings.ca_file, "web.password_file": config.web.password_file}
    moved = {key: key.rpartition(".")[2] for key in copied}
    moved |= {"home_assistant.token_file": "token", "database": f"/var/lib/{user}/home.db"}
    moved |= {"storage.backup_folder": str(backups)} if backups else {}
    text, installed = with_values(source.read_text(encoding="utf-8-sig"), moved), folder / "config.yaml"
    is_another = installed.exists() and not source.samefile(installed)
    if is_another and installed.read_text(encoding="utf-8") != text and not force:
        raise InputError(f"{installed} exists and differs; edit that one, or add --force to replace it")

    if database.exists() and not (state / "home.db").exists():
        state.mkdir(mode=0o700, parents=True, exist_ok=True)  # systemd hands it to the user
        with pipeline_lock(database), Store(database, "read") as store:
            back_up(store, state / "home.db")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o750)
    write_private(folder / "token", [token, "\n"])  # only root reads it; systemd passes it on as a credential
    contents = {moved[key]: path.read_text(encoding="utf-8") for key, path in copied.items() if path}
    for file, content in {**contents, installed.name: text}.items():
        write_private(folder / file, [content])
        (folder / file).chmod(0o640)
    return backups


def _write_units(command: Path, user: str, unit: str, backups: Path | None, root: Path) -> None:
    template = re.sub(r"@\w+", "@", unit)
    text = (_UNITS / template).read_text(encoding="utf-8")
    _write_shared(root / _SYSTEM / template, text.replace(USUAL_COMMAND, _quoted(str(command))))
    _write_shared(root / "etc/sysusers.d" / f"{user}.conf", f'u {user} - "Kettleon" /var/lib/{user}\n')
    if backups:
        _write_shared(root / _SYSTEM / f"{unit}.d" / _DROP_IN, _write_access(backups))


def _write_access(folder: Path) -> str:
    """With the dash, a disk that is missing does not keep the service from starting."""
    return f"[Service]\nReadWritePaths={_quoted(f'-{folder}')}\n"


def with_values(text: str, values: Mapping[str, str]) -> str:
    """The YAML with those of the dotted keys that it has set anew, and its comments and layout kept."""
    places, top = [], yaml.compose(text, yaml.SafeLoader)
    for keys, value in values.items():
        node = top
        for key in keys.split("."):
            entries = node.value if isinstance(node, yaml.MappingNode) else ()
            node = next((entry for name, entry in entries if name.value == key), None)
        if node is not None and node.value:
            places.append((node.start_mark.index, node.end_mark.index, value))
    for start, end, value in sorted(places, reverse=True):
        text = text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]
    return text


def _write_shared(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o644)


def _quoted(path: str) -> str:
    """As systemd.syntax(7) reads it."""
    return json.dumps(path, ensure_ascii=False).replace("%", "%%")
