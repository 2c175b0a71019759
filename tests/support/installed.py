"""`kettleon run` as a family starts it, and its forms as a browser sends them."""

import re
import subprocess
import sys
from contextlib import contextmanager
from html.parser import HTMLParser
from types import SimpleNamespace

from support.waiting import wait_until


@contextmanager
def started(config, *options, environment=None):
    """Has `.process`, `.said()`, which is all its output, and `.awaits(pattern)`."""
    output = config.with_name("output.log")
    command = [sys.executable, "-m", "kettleon.cli", "run", "--config", config, *map(str, options)]

    def awaits(pattern):
        assert wait_until(lambda: re.search(pattern, output.read_text()) or process.poll() is not None, 120, every=0.1)
        found = re.search(pattern, output.read_text())
        assert found, output.read_text()
        return found[found.lastindex or 0]

    with output.open("w") as log, subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process:
        try:
            yield SimpleNamespace(process=process, said=output.read_text, awaits=awaits)
        finally:
            process.kill()


class Tab(HTMLParser):
    """An open page. It has the `.fields` of its first form that posts settings, and the `.errors` beside them."""

    def __init__(self, client, reply):
        super().__init__()
        self.client, self.reply, self.fields, self.errors = client, reply, {}, {}
        self._forms, self._name, self._is_error = 0, None, False
        self.feed(reply.text)

    @property
    def text(self):
        return re.sub(r"<[^>]*>", "", self.reply.text).replace("&#39;", "'")

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._is_error = given.get("class") == "error"
        self._forms += tag == "form" and given.get("action", "").startswith("settings")
        if self._forms == 1 and tag in ("input", "select"):
            self._name = given["name"]
            values = self.fields.setdefault(self._name, [])
            if tag == "input" and (given["type"] != "checkbox" or "checked" in given):
                values.append(given["value"])
        elif self._forms == 1 and tag == "option" and ("selected" in given or not self.fields[self._name]):
            self.fields[self._name] = [given["value"]]

    def handle_data(self, data):
        if self._is_error and data.strip():
            self.errors[self._name] = data

    def send(self, changes=(), **more):
        address = self.reply.url.copy_remove_param("said")
        origin = {"Origin": str(self.client.base_url).rstrip("/")}
        return Tab(self.client, self.client.post(address, data=self.fields | dict(changes) | more, headers=origin))


def open_tab(client, page=None, **query):
    return Tab(client, client.get("settings", params={**({"page": page} if page else {}), **query}))


def log_in(client, link, name="Anna"):
    origin = {"Origin": str(client.base_url).rstrip("/")}
    return Tab(client, client.post(link, data={"name": name}, headers=origin))
