"""A rule such as `file:out/**` lets a folder be made and filled, and says nothing of its own times."""

import os
from types import ModuleType
from typing import Any


def adapt(module: ModuleType) -> None:
    copystat = module.copystat

    def copystat_of_file(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
        if not os.path.isdir(dst):
            copystat(src, dst, follow_symlinks=follow_symlinks)

    module.__dict__["copystat"] = copystat_of_file
