import pytest

from kettleon.store.database import Store
from support.post_office import PostOffice


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        yield store


@pytest.fixture
def office(store):
    return PostOffice(store)
