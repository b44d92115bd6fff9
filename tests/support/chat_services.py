"""Stand-ins for Telegram's Bot API and for Discord's webhooks, on loopback. They answer as those services' docs say."""

import itertools
import json
import re
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

TOKEN = "123456789:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw"
WEBHOOK_SECRET = "3d89bb7572e0fb30d8128367b3b1b44fecd1726de135cbe28a41f8b2f777c37_x-2a"


class _Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []  # each path and body
        self.faults = []  # the answers to the next messages
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A caller was killed."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, body))
        self.server.may_answer.wait()
        status, said, *headers = self.server.answer(self.path, body)
        self.send_response(status)
        for name, value in dict(*headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(said).encode())

    def log_message(self, *arguments):
        pass


def refusal(status, description, **parameters):
    return status, {"ok": False, "error_code": status, "description": description, "parameters": parameters}


class Telegram(_Service):
    def __init__(self, *, holds_polls=False):
        super().__init__()
        self.url, self.holds_polls = f"http://127.0.0.1:{self.server_port}", holds_polls
        self.updates, self.sent, self.ids = [], [], itertools.count(5000)
        self.gone = {}  # by chat, how it refuses
        self.has_a_webhook = self.forgets_confirmations = False
        self.polls, self.conflicts, self.changed = 0, 0, threading.Condition()

    def tell(self, **update):
        with self.changed:
            self.updates.append({"update_id": next(self.ids), **update})
            self.changed.notify_all()

    def say(self, chat_id, text, language="en", **more):
        chat = {"type": "private", "first_name": "Lia"} if chat_id > 0 else {"type": "group", "title": "Família"}
        writer = {"id": abs(chat_id), "is_bot": False, "first_name": "Lia", "language_code": language}
        self.tell(message={"message_id": 1, "from": writer, "chat": {"id": chat_id, **chat}, "text": text, **more})

    def open(self, url, chat_id):
        """As its app does with a link to the bot."""
        to_a_group, code = re.fullmatch(r"https://t\.me/UnoBot\?start(group)?=([\w-]{1,64})", url).groups()
        self.say(chat_id, f"/start{'@UnoBot' if to_a_group else ''} {code}")

    def texts(self, chat_id):
        return [body["text"] for body in self.sent if body["chat_id"] == chat_id]

    def answer(self, path, body):
        token, _, method = path.removeprefix("/bot").partition("/")
        if token != TOKEN:
            return refusal(401, "Unauthorized")
        if method == "deleteWebhook":
            self.has_a_webhook = False
        result = {"getUpdates": self._poll, "sendMessage": self._send, "getMe": self._me}.get(method, bool)(body)
        return result if isinstance(result, tuple) else (200, {"ok": True, "result": result})

    def _me(self, body):
        return {"id": 123456789, "is_bot": True, "first_name": "UNO", "username": "UnoBot"}

    def _poll(self, body):
        if self.has_a_webhook:
            return refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        with self.changed:
            mine = self.polls = self.polls + 1
            self.changed.notify_all()
            if not self.forgets_confirmations and body.get("offset", 0) <= 1 + max(self._ids(), default=0):
                self.updates = [each for each in self.updates if each["update_id"] >= body.get("offset", 0)]
            self.changed.wait_for(lambda: self.updates or self.polls != mine, body["timeout"] * self.holds_polls)
            if self.polls != mine:
                self.conflicts += 1
                return refusal(409, "Conflict: terminated by other getUpdates request")
            return self.updates[:100]

    def _ids(self):
        return [each["update_id"] for each in self.updates]

    def _send(self, body):
        if self.faults or body["chat_id"] in self.gone:
            return self.faults.pop(0) if self.faults else self.gone[body["chat_id"]]
        if not 0 < len(body["text"].encode("utf-16-le")) // 2 <= 4096:
            return refusal(400, "Bad Request: message is too long")
        self.sent.append(body)
        return {"message_id": len(self.sent)}


class Discord(_Service):
    def __init__(self):
        super().__init__()
        self.authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert("127.0.0.1").configure_cert(tls)
        self.socket, self.sent = tls.wrap_socket(self.socket, server_side=True), []
        self.webhook = f"https://127.0.0.1:{self.server_port}/api/webhooks/223704706495545344/{WEBHOOK_SECRET}"

    def texts(self):
        return [body["content"] for body in self.sent]

    def answer(self, path, body):
        if self.faults:
            return self.faults.pop(0)
        if len(body["content"]) > 2000:
            return 400, {"code": 50035, "message": "Invalid Form Body"}
        self.sent.append(body)
        return 200, {"id": str(len(self.sent))}
