"""Installs a home under systemd: its config and token in /etc, its database in /var/lib, and a user who owns both."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...adapters.config_file.edit import ConfigFile, previous_copy
from ...adapters.home_assistant.tokens import find_token
from ...adapters.private_file import replacing, write_private
from ...adapters.settled_sensors import read_settled, write_settled
from ...home.errors import InputError
from ...store.backup import back_up, nightly_backups
from ...store.database import Store
from ...store.lock import pipeline_lock
from ...store.logins import Logins
from ..service_config import service_config

USUAL_COMMAND = "/opt/kettleon/bin/kettleon"  # as the units have it
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")  # from the service, by ProtectHome and PrivateTmp
_UNITS = Path(__file__).parents[2] / "systemd"
_SYSTEM, _DROP_IN = "etc/systemd/system", "backups.conf"
_NAME = re.compile(r"[a-z][a-z0-9]{0,19}")
_LINK = re.compile(r"Set Kettleon up at .*(\nThe link .*)?")
_LOOKS_FOR_LINK = 20  # the journal takes a moment


def install(source: Path | None, name: str | None, force: bool, root: Path | None, host: str, port: int) -> None:
    """With no `source`, it keeps the installed config, or else starts the guided set-up on `host` and `port`."""
    if name is not None and not _NAME.fullmatch(name):
        raise InputError("--name takes up to 20 small letters and digits, such as `mum`")
    command, top = Path(sysconfig.get_path("scripts"), "kettleon"), root or Path("/")
    if root is None:
        _check_machine(command)
    user, unit = (f"kettleon-{name}", f"kettleon@{name}.service") if name else ("kettleon", "kettleon.service")
    installed = top / "etc" / user / "config.yaml"
    try:
        source = source or (installed if installed.exists() else None)
        backups = _write_home(source, installed, unit, force, top)
        _write_units(command, user, unit, backups, top)
        _write_setup_address(top / _SYSTEM / f"{unit}.d/set-up.conf", None if source else (host, port))
    except OSError as error:
        raise InputError(f"cannot install {error.filename}: {error.strerror}") from error
    steps = [
        ["systemd-sysusers", f"{user}.conf"],
        ["chown", "-R", f"{user}:{user}", f"/etc/{user}", f"/var/lib/{user}"],
        *([["install", "-d", "-m", "700", "-o", user, "-g", user, str(backups)]] if backups else []),
        ["systemctl", "daemon-reload"],
        ["systemctl", "enable", unit],
        ["systemctl", "restart", unit],
    ]
    if root:
        steps += [] if source else [["journalctl", "-u", unit]]
        print(f"Wrote the files under {root}. Once they are in place, run:", *map(shlex.join, steps), sep="\n  ")
        return
    for step in steps:
        if subprocess.run(step, check=False).returncode:
            raise InputError(f"`{shlex.join(step)}` failed; `journalctl -u {unit}` may say why")
    if source:
        print(f"{unit} is running. Its config is now {installed}, and its log is in `journalctl -u {unit}`.")
    else:
        link = _setup_link(unit) or f"The link to its set-up is in `journalctl -u {unit}`."
        print(f"{unit} is running, but watches nothing yet.", link, sep="\n")


def _setup_link(unit: str) -> str | None:
    """That of this start: an earlier one's may no longer work."""
    start = _output("systemctl", "show", "--property=InvocationID", "--value", unit).strip()
    for _ in range(_LOOKS_FOR_LINK):
        if line := _LINK.search(_output("journalctl", "--output=cat", f"_SYSTEMD_INVOCATION_ID={start}")):
            return line[0]
        time.sleep(0.25)
    return None


def _output(*command: str) -> str:
    return subprocess.run(command, check=False, capture_output=True, text=True, errors="replace").stdout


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


def _write_home(source: Path | None, installed: Path, unit: str, force: bool, root: Path) -> Path | None:
    """Returns the backup folder, if the config names one."""
    folder, state = installed.parent, root / "var/lib" / installed.parent.name
    # The service may write there, and root must not be led by it to another file.
    if links := [path for place in (folder, state) for path in place.glob("*") if path.is_symlink()]:
        raise InputError(f"{links[0]} is a link; put the file itself in its place")
    config, database, settings = service_config(source) if source else (None, None, None)
    if backups := config and config.storage.backup_folder and config.storage.backup_folder.resolve():
        _check_backup_folder(backups, unit, root)
    for place, mode in ((folder, 0o750), (state, 0o700)):
        place.mkdir(parents=True, exist_ok=True)
        place.chmod(mode)
    if source and installed.exists() and source.samefile(installed):
        _name_token(installed)
    elif source and database and settings:
        _copy_config(source, installed, find_token(settings), backups, force)
        if settled := read_settled(source):
            write_settled(installed, settled)
        _copy_database(database, state / "home.db")
    return backups


def _copy_config(source: Path, installed: Path, token: str, backups: Path | None, force: bool) -> None:
    """With every file that it names, since the service may not be able to see them where they are."""
    given = ConfigFile(source)
    values, contents = given.values(), {"token": f"{token}\n"}
    values["home_assistant"]["token_file"] = "token"
    values["database"] = f"/var/lib/{installed.parent.name}/home.db"
    if backups:
        values["storage"]["backup_folder"] = str(backups)
    for section, key in _named_files(values):
        name = key if key not in contents else f"{key}_{len(contents)}"
        contents[name], section[key] = section[key].read_text(encoding="utf-8"), name
    with replacing(installed) as draft:
        moved = ConfigFile(draft, given.text)
        moved.save(values)
        if installed.exists() and (old := installed.read_bytes()) != draft.read_bytes():
            if not force:
                raise InputError(f"{installed} exists and differs; leave out --config to keep it, or add --force")
            write_private(previous_copy(installed), [old.decode(errors="replace")])
        for name, content in contents.items():
            write_private(installed.with_name(name), [content])


def _named_files(values: Any) -> Iterator[tuple[dict[str, Any], str]]:
    """Each section that still names a file of the source's, and the key."""
    for key, value in values.items() if isinstance(values, dict) else enumerate(values):
        if isinstance(value, Path):
            yield values, str(key)
        elif isinstance(value, dict | list):
            yield from _named_files(value)


def _copy_database(database: Path, target: Path) -> None:
    if database.exists() and not target.exists():
        if (logins := Logins.beside(database).path).exists():
            write_private(Logins.beside(target).path, [logins.read_text(encoding="utf-8")])
        with pipeline_lock(database), Store(database, "read") as store:
            back_up(store, target)


def _name_token(installed: Path) -> None:
    """A config need not have named the token that systemd used to pass."""
    file = ConfigFile(installed)
    values = file.values()
    if not values["home_assistant"].get("token_file") and installed.with_name("token").exists():
        values["home_assistant"]["token_file"] = "token"
        file.save(values)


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


def _write_setup_address(drop_in: Path, address: tuple[str, int] | None) -> None:
    if address:
        host, port = address
        _write_shared(drop_in, f"[Service]\nEnvironment={_quoted(f'KETTLEON_HOST={host}')} KETTLEON_PORT={port}\n")
    else:
        drop_in.unlink(missing_ok=True)


def _write_shared(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o644)


def _quoted(path: str) -> str:
    """As systemd.syntax(7) reads it."""
    return json.dumps(path, ensure_ascii=False).replace("%", "%%")
