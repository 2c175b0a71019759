import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from support.page import recorded_home, site_of

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def database(tmp_path):
    return recorded_home(tmp_path)


@pytest.fixture
def site(database):
    with site_of(database) as site:
        yield site


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need Chromium on PATH"
    expect.set_options(timeout=60_000)  # five seconds is too little on a busy machine
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser):
    with _phone(browser) as page:
        yield page


@pytest.fixture
def other_phone(browser):
    with _phone(browser) as page:
        yield page


@contextmanager
def _phone(browser):
    """A phone. A script error, a dialog or a request to another host fails the test."""
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page, surprises = context.new_page(), []
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("dialog", lambda dialog: (surprises.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or surprises.append(request))
        yield page
    assert not surprises
