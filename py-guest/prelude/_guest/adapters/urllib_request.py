from types import ModuleType
from typing import Any

from _guest.http_socket import FINAL_URL, Denied, Failed


def adapt(module: ModuleType) -> None:
    do_open = module.AbstractHTTPHandler.do_open

    def open_and_name(*args: object, **named: object) -> Any:
        try:
            response = do_open(*args, **named)
        except (Denied, Failed) as error:
            raise module.URLError(error) from None
        response.url = response.headers[FINAL_URL]
        del response.headers[FINAL_URL]
        return response

    module.AbstractHTTPHandler.do_open = open_and_name
