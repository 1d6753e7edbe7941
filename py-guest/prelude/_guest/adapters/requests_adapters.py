from types import ModuleType
from typing import Any

from _guest.http_socket import FINAL_URL


def adapt(module: ModuleType) -> None:
    build = module.HTTPAdapter.build_response

    def build_and_name(*args: object) -> Any:
        response = build(*args)
        response.url = response.headers.pop(FINAL_URL, response.url)
        return response

    module.HTTPAdapter.build_response = build_and_name
