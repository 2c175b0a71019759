import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.adapters.config_file.edit import previous_copy
from kettleon.adapters.home_assistant.tokens import find_token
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
    config.with_name("home.db.logins").write_text("{}")
    assert "chown -R kettleon:kettleon /etc/kettleon /var/lib/kettleon\n" in install(config).output
    folder = config.parent / "root/etc/kettleon"
    installed = load_config(folder / "config.yaml")
    assert installed.database == Path("/var/lib/kettleon/home.db")
    assert installed.home_assistant.token_file.read_text() == "secret\n"
    assert installed.web.password_file == folder / "password_file"
    assert "# beside this file" in (folder / "config.yaml").read_text()
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    assert modes == {"token": 0o600, "config.yaml": 0o600, "password_file": 0o600}
    assert (config.parent / "root/var/lib/kettleon/home.db.logins").read_text() == "{}"
    Store(config.parent / "root/var/lib/kettleon/home.db").close()


def test_installing_again_keeps_an_edited_config(config):
    install(config)
    installed = config.parent / "root/etc/kettleon/config.yaml"
    assert install(config).status == 0
    installed.write_text(installed.read_text() + "pets: [cat]\n")
    assert "--force" in install(config).errors
    assert kettleon("install-service", "--config", installed, "--root", config.parent / "root").status == 0
    assert "cat" in installed.read_text()
    assert install(config, "--force").status == 0
    assert ("cat" in installed.read_text(), "cat" in previous_copy(installed).read_text()) == (False, True)


def test_the_installed_config_is_taken_however_its_paths_were_written(config):
    install(config)
    installed = config.parent / "root/etc/kettleon/config.yaml"
    installed.with_name("password").write_text("a new one")
    edited = installed.read_text().replace(": password_file", ": password")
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

    for name in ("_check_machine", "_write_home", "_write_units", "_write_setup_address"):
        monkeypatch.setattr(install_service, name, lambda *_: None)
    monkeypatch.setattr(install_service.subprocess, "run", run)
    assert "`systemctl restart kettleon.service` failed" in kettleon("install-service", "--config", config).errors
    assert steps[0] == ["systemd-sysusers", "kettleon.conf"]


def test_with_no_config_it_starts_set_up_and_later_keeps_what_that_wrote(tmp_path):
    drop_in = tmp_path / "etc/systemd/system/kettleon@mum.service.d/set-up.conf"
    options = ("install-service", "--root", tmp_path, "--name", "mum", "--port", "8100")
    assert "journalctl -u kettleon@mum.service" in kettleon(*options).output
    assert 'Environment="KETTLEON_HOST=0.0.0.0" KETTLEON_PORT=8100' in drop_in.read_text()
    assert list((tmp_path / "etc/kettleon-mum").iterdir()) == []
    if shutil.which("systemd-analyze"):
        analyse("verify", "--recursive-errors=no", drop_in.parent.with_suffix(""))
    (tmp_path / "etc/kettleon-mum/config.yaml").write_text(CONFIG)
    assert kettleon(*options).status == 0
    assert ((tmp_path / "etc/kettleon-mum/config.yaml").read_text(), drop_in.exists()) == (CONFIG, False)


def test_a_mistyped_config_does_not_start_set_up(tmp_path):
    assert "cannot read the config" in install(tmp_path / "confg.yaml").errors
    assert list(tmp_path.iterdir()) == []


def test_it_shows_the_link_of_this_start(monkeypatch):
    said = {"show": "abc\n", "_SYSTEMD_INVOCATION_ID=abc": "INFO Set Kettleon up at http://pi:8099/join?t=1\nmore"}

    def run(step, **_):
        return subprocess.CompletedProcess(step, 0, "".join(said.get(word, "") for word in step))

    for name in ("_check_machine", "_write_home", "_write_units", "_write_setup_address"):
        monkeypatch.setattr(install_service, name, lambda *_: None)
    monkeypatch.setattr(install_service.subprocess, "run", run)
    output = kettleon("install-service", "--name", "untaken").output
    assert output.endswith("watches nothing yet.\nSet Kettleon up at http://pi:8099/join?t=1\n")


def test_an_install_whose_token_only_systemd_passed_is_upgraded(tmp_path):
    folder = tmp_path / "etc/kettleon"
    folder.mkdir(parents=True)
    (folder / "config.yaml").write_text(CONFIG.replace(", token_file: my.token", ""))
    (folder / "token").write_text("secret")
    assert kettleon("install-service", "--root", tmp_path).status == 0
    assert find_token(load_config(folder / "config.yaml").home_assistant) == "secret"
    assert "ReadWritePaths=/etc/kettleon\n" in (tmp_path / "etc/systemd/system/kettleon.service").read_text()


def test_a_token_from_the_page_wins_over_a_credential(config, monkeypatch):
    config.with_name("token").write_text("old")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(config.parent))
    settings = load_config(config).home_assistant
    assert find_token(settings) == "secret"
    settings.token_file.unlink()
    assert find_token(settings) == "old"


def test_each_certificate_keeps_a_file_of_its_own(config):
    for name in ("ours", "theirs"):
        config.with_name(name).write_text(name)
    text = CONFIG.replace("my.token", "my.token, ca_file: ours")
    config.write_text(text + "mqtt: {url: 'mqtts://127.0.0.1', id: elm, ca_file: theirs}\n")
    assert install(config).status == 0
    folder = config.parent / "root/etc/kettleon"
    installed = load_config(folder / "config.yaml")
    files = [installed.home_assistant.ca_file, installed.mqtt[0].ca_file]
    assert [(file.parent, file.read_text()) for file in files] == [(folder, "ours"), (folder, "theirs")]


def test_root_does_not_write_through_a_link_in_the_services_folder(config):
    install(config)
    token, other = config.parent / "root/etc/kettleon/token", config.with_name("other")
    other.write_text("untouched")
    token.unlink()
    token.symlink_to(other)
    assert "is a link" in install(config).errors
    assert other.read_text() == "untouched"
