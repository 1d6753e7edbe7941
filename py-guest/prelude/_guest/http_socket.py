"""What `http.client` has in the place of a socket. It takes a request, and has an HTTP tool make it."""

import base64
import functools
import http.client
import io
import json
from collections.abc import Buffer, Callable

import nocturn

READS = ("GET", "HEAD")
HOP_BY_HOP = {"connection", "content-encoding", "content-length", "keep-alive", "transfer-encoding"}
"""The host has a connection of its own, and hands over a whole, decoded body."""
FINAL_URL = "x-nocturn-url"
"""A header that says where a response came from, since the host has followed any redirects."""


class Denied(nocturn.Error, PermissionError):
    """The gate or the cage has refused a request."""


class Failed(nocturn.Error, ConnectionError):
    """A request was allowed, and did not get an answer."""


class Response(io.RawIOBase):
    """It is fetched when it is first read, which is when a client is ready for an error."""

    def __init__(self, fetch: Callable[[], bytes]) -> None:
        self._content = functools.cache(lambda: io.BytesIO(fetch()))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        return self._content().readinto(buffer)


class HttpSocket:
    def __init__(self, scheme: str, host: str, port: int) -> None:
        self._origin = f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
        self._sent = io.BytesIO()

    def sendall(self, data: bytes) -> None:
        self._sent.write(data)

    def makefile(self, *_modes: object) -> io.BufferedReader:
        """The response to what has been sent."""
        self._sent.seek(0)
        method, target, _ = self._sent.readline().decode("latin-1").split(" ", 2)
        headers = http.client.parse_headers(self._sent)
        is_chunked = headers.get("transfer-encoding", "").lower() == "chunked"
        body = read_chunks(self._sent) if is_chunked else self._sent.read()
        names = {name.lower() for name in headers} - HOP_BY_HOP - {"accept-encoding", "host"}
        sent = {name: ", ".join(headers.get_all(name, [])) for name in sorted(names)}
        # The host names itself. Dropping a library's own name here spares the user a warning that it was not sent.
        if sent.get("user-agent", "").lower().startswith("python-"):
            del sent["user-agent"]
        url = self._origin + target if target.startswith("/") else target
        return io.BufferedReader(Response(lambda: exchange(method, url, sent, body)))

    def settimeout(self, seconds: float | None) -> None:
        """The run's own time limit is the one that holds."""

    def close(self) -> None:
        self._sent = io.BytesIO()


def read_chunks(file: io.BytesIO) -> bytes:
    chunks = []
    while length := int(file.readline().split(b";")[0], 16):
        chunks.append(file.read(length))
        file.readline()
    return b"".join(chunks)


def exchange(method: str, url: str, headers: dict[str, str], body: bytes) -> bytes:
    """The response as it would come over a connection."""
    if method in READS and body:
        raise Failed(f"the sandbox cannot send a body with {method}; use POST, or put it in the query", "invalid_args")
    try:
        if method in READS:
            result = nocturn.call("http_read", url=url, method=method, headers=headers)
        else:
            content = base64.b64encode(body).decode()
            result = nocturn.call(
                "http_write", url=url, method=method, headers=headers, body=content, encoding="base64"
            )
    except nocturn.Error as error:
        raise (Denied if error.code in ("denied", "unknown_tool") else Failed)(str(error), error.code) from None
    response = json.loads(result)
    received = base64.b64decode(response["body"]) if response.get("encoding") == "base64" else response["body"].encode()
    length = response["headers"].get("content-length", len(received)) if method == "HEAD" else len(received)
    fields = {name: value for name, value in response["headers"].items() if name not in HOP_BY_HOP}
    fields |= {"content-length": length, "connection": "close", FINAL_URL: response["url"]}
    lines = [
        f"HTTP/1.1 {response['status']} {response['statusText']}",
        *(f"{name}: {value}" for name, value in fields.items()),
    ]
    head: bytes = "\r\n".join([*lines, "", ""]).encode()
    return head + bytes(received)
