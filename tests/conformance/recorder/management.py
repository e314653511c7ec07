"""Where the broker listens, and the few management API calls the recorder needs."""

import base64
import http.client
import json
import os
from typing import Any
from urllib.parse import quote

Json = dict[str, Any]

HOST = "127.0.0.1"
AMQP_PORT = int(os.environ.get("HOPLAB_AMQP_PORT", "5772"))
STOMP_PORT = int(os.environ.get("HOPLAB_STOMP_PORT", "61713"))
HTTP_PORT = int(os.environ.get("HOPLAB_HTTP_PORT", "15772"))
USER = PASSWORD = "guest"
TIMEOUT = 20.0


class Refused(Exception):
    """The broker answered a request with an AMQP reply code or an HTTP status."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


def request(method: str, *path: str, body: Json | None = None, query: str = "") -> Any:
    encoded = None if body is None else json.dumps(body).encode()
    return send(method, *path, body=encoded, query=query)


def send(method: str, *path: str, body: bytes | None, query: str = "") -> Any:
    token = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
    connection = http.client.HTTPConnection(HOST, HTTP_PORT, timeout=TIMEOUT)
    try:
        connection.request(
            method,
            "/api/" + "/".join(quote(part, safe="") for part in path) + query,
            body,
            {"Authorization": f"Basic {token}", "Content-Type": "application/json"},
        )
        response = connection.getresponse()
        text = response.read()
    finally:
        connection.close()
    if response.status >= 400:
        raise Refused(response.status)
    return json.loads(text) if text else None


def list_queues(vhost: str) -> list[Json]:
    queues: list[Json] = request("GET", "queues", vhost, query="?disable_stats=true")
    return sorted(queues, key=lambda queue: queue["name"])
