"""A real web server and a real mail server on loopback, which keep what they are sent."""

import json
import socket
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl

from aiosmtpd.controller import Controller

HOST = "127.0.0.1"


@contextmanager
def webhook():
    """Has `.address`, `.requests` of (path, body), their `.headers`, and `.status`, which a test may change."""
    hook = SimpleNamespace(requests=[], headers=[], status=200)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_form = "urlencoded" in self.headers.get("Content-Type", "")
            hook.headers.append(dict(self.headers))
            hook.requests.append((self.path, dict(parse_qsl(body.decode())) if is_form else json.loads(body or "null")))
            self.send_response(hook.status)
            self.end_headers()
            self.wfile.write(self.path.encode())  # as error pages do

        do_GET = do_POST  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        hook.address = f"{HOST}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hook
        finally:
            server.shutdown()


@contextmanager
def mail_server():
    """Has `.url` for Apprise, `.mails`, and `.reply`, which a test may change."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]

    async def receive(_server, _session, envelope):
        if box.reply.startswith("250"):
            box.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return box.reply

    url = f"mailto://{HOST}:{port}?from=kettleon@home.test&to=anna@family.test&mode=insecure"
    box = SimpleNamespace(url=url, mails=[], reply="250 OK", handle_DATA=receive)
    controller = Controller(box, HOST, port, server_hostname="localhost", ready_timeout=60)
    controller.start()
    try:
        yield box
    finally:
        controller.stop()
