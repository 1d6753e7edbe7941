"""Importing a program's own files and the workspace's packages."""

import marshal
import sys
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType

from _guest import compiler, library

PACKAGES = "/packages"

NATIVE_SUFFIXES = [".cpython-313-x86_64-linux-gnu.so", ".abi3.so", ".so"]
"""`nocturn python add` leaves an empty file in the place of each."""


class CachingLoader(SourceFileLoader):
    """Gets its bytecode from the host's cache, and never from a file that a program could have written."""

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        cached = compiler.cached(self.path, source)
        # A file that does not compile fails here, with its own error.
        code: CodeType = marshal.loads(cached) if cached else compile(source, self.path, "exec", dont_inherit=True)
        return code

    def exec_module(self, module: ModuleType) -> None:
        exec(self.get_code(module.__name__), module.__dict__)
        if self.path.startswith(f"{PACKAGES}/"):
            library.adapt(module)


class NativeLoader:
    def __init__(self, name: str, path: str) -> None:
        self._name = name

    def create_module(self, spec: ModuleSpec) -> None:
        raise ModuleNotFoundError(f"{self._name} needs native code, which cannot run in the sandbox")

    def exec_module(self, module: ModuleType) -> None:
        raise AssertionError("no module was made")


def install() -> None:
    files = FileFinder.path_hook((CachingLoader, [".py"]), (NativeLoader, NATIVE_SUFFIXES))  # type: ignore[arg-type]
    sys.path_hooks[:] = [library.Finder, files]
    sys.path_importer_cache.clear()
    sys.path[:] = [library.FOLDER, PACKAGES]


def advice_on(module: str) -> str | None:
    """What to do about a module that was not found."""
    if module.partition(".")[0] in sys.stdlib_module_names:
        return f"The sandbox lacks {module}, which needs native code or a part of the system."
    if "." in module and module.partition(".")[0] in sys.modules:
        return None
    name = module.partition(".")[0]
    rows = (line.split() for line in bytes(library.read("_guest/packages.txt") or b"").decode().splitlines())
    _, package, *flags = next((row for row in rows if row[:1] == [name]), [name, name])
    if flags:
        return f"{package} needs native code, which cannot run in the sandbox."
    return f"If it is a package, add it with: nocturn python add {package}"
