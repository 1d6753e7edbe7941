from types import ModuleType

from _guest.adapters.http_client import connect


def adapt(module: ModuleType) -> None:
    module.HTTPConnection.connect = module.HTTPSConnection.connect = connect
    # The host checks every certificate, whatever a program asks for.
    module.HTTPSConnection.is_verified = True
    module.HTTPConnection.is_connected = False
