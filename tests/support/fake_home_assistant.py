"""A stand-in for Home Assistant that speaks its real protocol on loopback, on any clock.

It keeps the traps of the real one: a restart restamps every entity, history lags and has more digits than the live
stream, and a refused REST call counts as a failed login. tests/adapters/home_assistant/test_client.py runs the same
checks against both.
"""

import json
import logging
import socket
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from websockets.frames import Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.utils import accept_key

OPEN_EVENTS = ("state_changed", "entity_registry_updated")
VERSION = "2026.12.4"
_SILENT = logging.Logger("fake", logging.CRITICAL)


class Refusal(Exception):  # noqa: N818
    pass


class FakeHomeAssistant:
    token, user_token = "admin-token", "user-token"

    def __init__(self, clock=time.time, time_zone="UTC", tls=None):
        self.clock, self.time_zone = clock, time_zone
        self.states, self.registry, self.areas, self.devices = {}, {}, [], []
        self.rows = []  # the recorder: (time, entity, state)
        self.lag = 0  # how far history is behind
        self.has_history, self.unrecorded = True, set()
        self.notify_services = {"persistent_notification", "mobile_app_phone"}
        self.service_calls, self.fired, self.paths = [], [], []
        self.failed_logins = 0
        self.run_state, self.reachable = "RUNNING", True
        self.lock, self.awake = threading.RLock(), threading.Event()
        self.clients = set()
        self._stamp = 0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"home": self}))
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.awake.set()
        self.set("zone.home", "0")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.thaw()
        self.stop()
        self._server.shutdown()
        self._server.server_close()

    def add(self, entity, state="off", *, area=None, device=None, category=None, **attributes):
        """An entity that is in the registry."""
        self.registry[entity] = {
            "id": f"registry-{len(self.registry)}",
            "area_id": area,
            "device_id": device,
            "entity_category": category,
        }
        self.set(entity, state, **attributes)

    def set(self, entity, state, **attributes):
        """`state=None` removes the entity. Returns the time of the change."""
        with self.lock:
            old, now = self.states.pop(entity, None), self._now()
            changed = not old or old["state"] != state
            if state is not None:
                self.states[entity] = {
                    "entity_id": entity,
                    "state": state,
                    "attributes": {**(old["attributes"] if old else {}), **attributes},
                    "last_changed": _text(now) if changed else old["last_changed"],
                    "last_updated": _text(now),
                }
            if changed and entity not in self.unrecorded:
                self.rows.append((now, entity, state))
            change = {"entity_id": entity, "old_state": old, "new_state": self.states.get(entity)}
            self.fire("state_changed", change, now)
            return datetime.fromtimestamp(now, UTC).timestamp()

    def fire(self, event_type, data, now=None):
        event = {"event_type": event_type, "data": data, "origin": "LOCAL", "time_fired": _text(now or self.clock())}
        with self.lock:
            for client in list(self.clients):
                if event_type in client.subscriptions:
                    client.send({"id": client.subscriptions[event_type], "type": "event", "event": event})

    def rename(self, old, new):
        with self.lock:
            self.registry[new] = self.registry.pop(old)
            self.rows = [(at, new if entity == old else entity, state) for at, entity, state in self.rows]
            self.fire("entity_registry_updated", {"action": "update", "entity_id": new, "old_entity_id": old})
            state = self.states[old]
            self.set(old, None)
            self.set(new, state["state"], **state["attributes"])

    def drop_connections(self):
        with self.lock:
            for client in list(self.clients):
                client.hang_up()

    def stop(self):
        self.reachable = False
        self.drop_connections()

    def restart(self, **first_states):
        """Starts afresh, as after `stop`. Entities that are not in the registry are gone."""
        with self.lock:
            self.stop()
            before, self.states = self.states, {}
            self.set("zone.home", "0")
            for entity in self.registry.keys() & before.keys():
                state = first_states.get(entity.partition(".")[2], before[entity]["state"])
                self.set(entity, state, **before[entity]["attributes"])
            self.reachable = True

    def freeze(self):
        self.awake.clear()

    def thaw(self):
        self.awake.set()

    def answer(self, client, message):
        match message["type"]:
            case "supported_features":
                return None
            case "auth/current_user":
                return {"name": "Kettleon", "is_admin": client.admin}
            case "get_config":
                components = ["config", *(["history", "recorder"] if self.has_history else [])]
                return {
                    "state": self.run_state,
                    "time_zone": self.time_zone,
                    "version": VERSION,
                    "components": components,
                }
            case "get_states":
                return list(self.states.values())
            case "get_services":
                return {"notify": {name: {} for name in {*self.notify_services, "send_message"}}}
            case "config/entity_registry/list":
                return [{"entity_id": entity, **entry} for entity, entry in self.registry.items()]
            case "config/device_registry/list":
                return self.devices
            case "config/area_registry/list":
                return self.areas
            case "history/history_during_period" if self.has_history:
                return self._history(message)
            case "subscribe_events" if client.admin or message["event_type"] in OPEN_EVENTS:
                client.subscriptions[message["event_type"]] = message["id"]
            case "fire_event" if client.admin:
                self.fired.append((message["event_type"], message["event_data"]))
                self.fire(message["event_type"], message["event_data"])
            case "subscribe_events" | "fire_event":
                raise Refusal("unauthorized", "Unauthorized")
            case "call_service":
                domain, service = message["domain"], message["service"]
                if domain == "notify" and service not in {*self.notify_services, "send_message"}:
                    raise Refusal("not_found", f"Service {domain}.{service} not found.")
                self.service_calls.append((domain, service, message["service_data"]))
            case _:
                raise Refusal("unknown_command", "Unknown command.")
        return None

    def _history(self, message):
        start, end = (datetime.fromisoformat(message[key]).timestamp() for key in ("start_time", "end_time"))
        committed, wanted = self.clock() - self.lag + 0.5, set(message["entity_ids"])
        reply = {}
        for at, entity, state in self.rows:
            if entity in wanted and at < min(end, committed):
                if at > start:
                    reply.setdefault(entity, []).append({"s": state, "lu": at})
                elif message["include_start_time_state"]:
                    reply[entity] = [{"s": state, "lu": start}]
        return reply

    def _now(self):
        """Later each time, even on a clock that stands still, and with more digits than the live stream shows."""
        now = self.clock()
        self._stamp = now + 2.4e-7 if abs(now - self._stamp) > 0.4 else max(now, self._stamp + 1.03e-5)
        return self._stamp


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    home: FakeHomeAssistant

    def log_message(self, *_):
        pass

    def date_time_string(self, timestamp=None):
        return formatdate(self.home.clock(), usegmt=True)

    def handle(self):
        with suppress(OSError, json.JSONDecodeError):  # a client that was killed midway
            if self.home.reachable:
                self.home.awake.wait()
                super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {self.home.token}":
            self.home.failed_logins += 1
            return self._reply(401)
        self.home.set(self.path.rpartition("/")[2], body["state"], **body["attributes"])
        return self._reply(200)

    def do_GET(self):
        self.home.paths.append(self.path)
        if self.path != "/api/websocket":
            return self._reply(404)
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", accept_key(self.headers["Sec-WebSocket-Key"]))
        self.end_headers()
        self.close_connection = True
        return _Client(self.home, self.connection).serve()

    def _reply(self, status):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")


class _Client:
    def __init__(self, home, connection):
        self.home, self.connection = home, connection
        self.protocol = ServerProtocol(state=State.OPEN, max_size=None, logger=_SILENT)
        self.subscriptions = {}
        self.admin = None

    def serve(self):
        with self.home.lock:
            self.home.clients.add(self)
            self.send({"type": "auth_required", "ha_version": VERSION})
        try:
            while data := self.connection.recv(65536):
                self.home.awake.wait()
                with self.home.lock:
                    self.protocol.receive_data(data)
                    for frame in self.protocol.events_received():
                        if frame.opcode is Opcode.TEXT:
                            self._handle(json.loads(bytes(frame.data)))
        finally:
            self.hang_up()

    def send(self, message):
        if self.protocol.state is State.OPEN:
            self.protocol.send_text(json.dumps(message).encode())
            with suppress(OSError):
                self.connection.sendall(b"".join(self.protocol.data_to_send()))

    def hang_up(self):
        self.home.clients.discard(self)
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def _handle(self, message):
        if self.admin is None:
            self._authenticate(message["access_token"])
        elif message["type"] == "ping":
            self.send({"id": message["id"], "type": "pong"})
        else:
            try:
                outcome = {"success": True, "result": self.home.answer(self, message)}
            except Refusal as refusal:
                outcome = {"success": False, "error": dict(zip(("code", "message"), refusal.args, strict=True))}
            self.send({"id": message["id"], "type": "result", **outcome})

    def _authenticate(self, token):
        if token in (self.home.token, self.home.user_token):
            self.admin = token == self.home.token
            self.send({"type": "auth_ok", "ha_version": VERSION})
        else:
            self.home.failed_logins += 1
            self.send({"type": "auth_invalid", "message": "Invalid access token or password"})
            self.hang_up()


def _text(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()
