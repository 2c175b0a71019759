import pytest

from support.page import recorded_home, site_of


@pytest.fixture
def database(tmp_path):
    return recorded_home(tmp_path)


@pytest.fixture
def site(database):
    with site_of(database) as site:
        yield site
