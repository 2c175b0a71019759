import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.cli.setup import install_service
from kettleon.store.database import Store
from support.cli import kettleon

UNITS = Path(__file__).parents[2] / "systemd"
CONFIG = """\
database: home.db  # beside this file
home_assistant: {url: "http://127.0.0.1:8123", token_file: my.token}
web:
  password_file: password
sensors:
  binary_sensor.hall: {kind: motion}
"""
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed")


@pytest.fixture
def config(tmp_path):
    for name, text in {"config.yaml": CONFIG, "my.token": "secret\n", "password": "open sesame"}.items():
        (tmp_path / name).write_text(text)
    return tmp_path / "config.yaml"


def install(config, *options):
    return kettleon("install-service", "--config", config, "--root", config.parent / "root", *options)


def analyse(*arguments):
    done = subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@needs_systemd
@pytest.mark.parametrize(("options", "unit"), [((), "kettleon.service"), (("--name", "mum"), "kettleon@mum.service")])
def test_the_installed_unit_is_valid_and_exposed_at_most_2(config, options, unit):
    config.write_text(CONFIG + "storage: {backup_folder: '/media/my stick/100%'}\n")
    assert install(config, *options).status == 0
    path = config.parent / "root/etc/systemd/system" / unit
    assert (path.with_name(f"{unit}.d") / "backups.conf").exists()
    analyse("verify", "--recursive-errors=no", path)
    analyse("security", "--offline=true", "--threshold=20", path)


def test_the_template_differs_from_the_unit_only_in_names():
    def settings(name):
        lines = (UNITS / name).read_text().replace("-%i", "").splitlines()
        return [line for line in lines if not line.startswith(("#", "Description"))]

    assert settings("kettleon.service") == settings("kettleon@.service")


def test_the_config_moves_with_its_secrets_and_its_database(config):
    Store(config.with_name("home.db"), "create").close()
    install(config)
    folder = config.parent / "root/etc/kettleon"
    installed = load_config(folder / "config.yaml")
    assert installed.database == Path("/var/lib/kettleon/home.db")
    assert installed.home_assistant.token_file.read_text() == "secret\n"
    assert installed.web.password_file == folder / "password_file"
    assert "# beside this file" in (folder / "config.yaml").read_text()
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    assert modes == {"token": 0o600, "config.yaml": 0o640, "password_file": 0o640}
    Store(config.parent / "root/var/lib/kettleon/home.db").close()


def test_installing_again_keeps_an_edited_config(config):
    install(config)
    installed = config.parent / "root/etc/kettleon/config.yaml"
    assert install(config).status == 0
    installed.write_text(installed.read_text() + "pets: [cat]\n")
    assert "--force" in install(config).errors
    assert kettleon("install-service", "--config", installed, "--root", config.parent / "root").status == 0
    assert "cat" in installed.read_text()


def test_the_installed_config_is_taken_however_its_paths_were_written(config):
    install(config)
    installed = config.parent / "root/etc/kettleon/config.yaml"
    installed.with_name("password").write_text("a new one")
    edited = installed.read_text().replace('"password_file"', "password")
    installed.write_text(edited + "storage: {backup_folder: /media/stick}\n")
    assert kettleon("install-service", "--config", installed, "--root", config.parent / "root").status == 0
    assert load_config(installed).web.password_file.read_text() == "a new one"


def test_the_backup_folder_is_handed_to_the_service_unless_it_is_someone_elses(config):
    config.write_text(CONFIG + "storage: {backup_folder: /media/stick/kettleon}\n")
    folder = config.parent / "root/media/stick/kettleon"
    folder.mkdir(parents=True)
    for name in ("home-2027-03-01.db", "holiday.jpg"):
        (folder / name).touch()
    assert "in use already" in install(config).errors
    assert not (config.parent / "root/etc").exists()
    (folder / "holiday.jpg").unlink()
    assert "install -d -m 700 -o kettleon -g kettleon /media/stick/kettleon\n" in install(config).output
    assert "in use already" in install(config, "--name", "mum").errors
    (folder / "before-the-upgrade.db").touch()
    assert install(config).status == 0


def test_a_name_that_is_no_plain_word_is_refused(config):
    assert "--name" in install(config, "--name", "../mum").errors
    assert not (config.parent / "root").exists()


def test_a_step_that_fails_is_named(config, monkeypatch):
    steps = []

    def run(step, check):
        steps.append(step[:2])
        return subprocess.CompletedProcess(step, int("restart" in step))

    for name in ("_check_machine", "_write_home", "_write_units"):
        monkeypatch.setattr(install_service, name, lambda *_: None)
    monkeypatch.setattr(install_service.subprocess, "run", run)
    assert "`systemctl restart kettleon.service` failed" in kettleon("install-service", "--config", config).errors
    assert steps[0] == ["systemd-sysusers", "kettleon.conf"]
