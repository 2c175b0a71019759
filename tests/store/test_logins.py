import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from kettleon.home.errors import InputError
from kettleon.store.logins import Logins, Session

SESSION = Session(began=0, over_https=False)


@pytest.fixture
def logins(tmp_path):
    return Logins.beside(tmp_path / "home.db")


def test_of_many_who_take_one_link_at_once_one_gets_in(logins):
    token = logins.invite("Anna", "view", 0)
    with ThreadPoolExecutor(8) as pool:
        sessions = list(pool.map(lambda nonce: Logins(logins.path).accept(token, nonce, SESSION), "abcdefgh"))
    assert len([session for session in sessions if session]) == 1


def test_a_new_link_ends_the_last_and_a_used_one_is_not_revived(logins):
    first, second = logins.invite("Anna", "view", 0), logins.new_link("anna", 0)
    assert logins.accept(first, "a", SESSION) is None
    assert logins.accept(second, "a", SESSION)
    logins.new_link("Anna", 0, token=second)
    assert logins.accept(second, "b", SESSION) is None


def test_only_the_latest_unnamed_link_works_and_a_manager_who_takes_another_keeps_one_login(logins):
    first, second = logins.invite(None, "manage", 0), logins.invite(None, "manage", 0)
    assert logins.accept(first, "a", SESSION, "Anna") is None
    with pytest.raises(InputError, match="give your name"):
        logins.accept(second, "a", SESSION, " ")
    logins.accept(second, "a", SESSION, "Anna")
    logins.accept(logins.invite(None, "manage", 0), "a", SESSION, "anna")
    assert [(login.name, len(login.sessions)) for login in logins.read().logins] == [("Anna", 2)]
    with pytest.raises(InputError, match="someone else is called Anna"):
        logins.accept(logins.invite(None, "view", 0), "a", SESSION, "Anna")


@pytest.mark.parametrize(("role", "homes"), [("manage", ["elm"]), ("view", [])])
def test_a_limit_that_could_not_hold_or_leaves_nothing_is_refused(logins, role, homes):
    with pytest.raises(InputError, match="home"):
        logins.invite("Anna", role, 0, homes)


def test_the_file_is_private_and_belongs_to_whoever_owns_its_folder(logins):
    if os.geteuid() == 0:  # as with sudo
        os.chown(logins.path.parent, 1234, 1234)
    logins.invite("Anna", "view", 0)
    about = logins.path.stat()
    assert (about.st_mode & 0o777, about.st_uid) == (0o600, logins.path.parent.stat().st_uid)
