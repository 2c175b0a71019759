import time

from support.cli import kettleon
from support.page import recorded_home, site_of


def test_a_first_manager_is_invited_answers_and_is_withdrawn_while_the_page_runs(tmp_path):
    def people(*arguments):
        return kettleon("people", *arguments, "--db", site.store.path)

    with site_of(recorded_home(tmp_path), allowed_hosts=("care.example",)) as site:
        site.now = time.time()
        assert "Nobody has a login" in people().output
        site.post(people("invite", "Anna", "--role", "manage", "--url", site.url).output.split()[-1])
        assert site.get("people").status_code == 200
        assert people().output.splitlines()[-1].split() == ["Anna", "manage", "all", "1", "device"]
        assert people("link", "anna").output.split()[-1].startswith("http://127.0.0.1:8099/join?token=")
        assert "no such login" in people("link", "Ben").errors
        assert "last who can manage" in people("role", "Anna", "view").errors
        assert "last who can manage" in people("withdraw", "Anna").errors
        people("role", "Anna", "view", "--yes")
        assert site.get("people").status_code == 403
        people("withdraw", "Anna")
        assert site.get("").url.path == "/login"


def test_a_mistyped_database_gets_no_link(tmp_path):
    assert "there is no database" in kettleon("people", "invite", "Anna", "--db", tmp_path / "hmoe.db").errors


def test_an_answer_by_command_takes_a_name_and_a_note(tmp_path):
    with site_of(recorded_home(tmp_path)) as site:
        kettleon("alerts", "acknowledge", site.alert(), "--by", "Anna", "--note", "Rang her", "--db", site.store.path)
        assert site.rows("SELECT answered_by, note FROM alerts") == [("Anna", "Rang her")]
        assert "Seen by Anna at" in kettleon("alerts", "--db", site.store.path).output
