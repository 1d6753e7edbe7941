from types import ModuleType
from typing import Any


def connect(connection: Any) -> None:
    from _guest.http_socket import HttpSocket

    scheme = "https" if connection.default_port == 443 else "http"
    # The host decides on proxies, so a tunnel leads straight to its far end.
    host = connection._tunnel_host or connection.host
    connection.sock = HttpSocket(scheme, host, connection._tunnel_port or connection.port)


def adapt(module: ModuleType) -> None:
    module.HTTPConnection.connect = module.HTTPSConnection.connect = connect
