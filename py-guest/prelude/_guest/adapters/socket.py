from types import ModuleType

from _guest.adapters import NO_SOCKETS, refusing


def adapt(module: ModuleType) -> None:
    module.socket.__init__ = refusing("socket.socket", NO_SOCKETS)
    for name in ("create_connection", "create_server", "getaddrinfo", "gethostbyaddr", "gethostbyname", "socketpair"):
        setattr(module, name, refusing(f"socket.{name}", NO_SOCKETS))
    module.__dict__.update(gethostname=lambda: "localhost", getfqdn=lambda name="": name or "localhost")
