"""A stand-in for a browser's push service: HTTPS on loopback, with the keys to read what it is sent."""

import base64
import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import http_ece
import trustme
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class PushService(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.authority = trustme.CA()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert("127.0.0.1").configure_cert(tls)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.status, self.requests, self.paths = 201, [], []
        self.status_by_path, self.retry_after = {}, None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def subscription(self):
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {
            name: base64.urlsafe_b64encode(raw).decode().rstrip("=")
            for name, raw in [("p256dh", point), ("auth", self.secret)]
        }
        return {"endpoint": f"https://127.0.0.1:{self.server_port}/device/1", **keys}

    def claims(self):
        """Those of each push's VAPID token."""
        tokens = (headers["Authorization"].split(".")[1] for headers, _ in self.requests)
        return [json.loads(base64.urlsafe_b64decode(f"{token}==")) for token in tokens]

    def decrypted(self):
        return [
            json.loads(http_ece.decrypt(body, private_key=self.key, auth_secret=self.secret))
            for _, body in self.requests
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.paths.append(self.path)
        self.send_response(self.server.status_by_path.get(self.path, self.server.status))
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass
