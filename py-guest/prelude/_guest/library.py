"""The standard library and the prelude, which are compiled into the guest's memory and appear to be in /lib."""

import marshal
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

FOLDER = "/lib"

_index: dict[str, tuple[int, int]] = {}
_contents = memoryview(b"")


def install() -> None:
    """Serves every later import of the library from the files that pack.py wrote."""
    global _index, _contents
    with open("/index", "rb") as index, open("/contents", "rb", buffering=0) as contents:
        _index = marshal.load(index)
        _contents = memoryview(contents.read())
    sys.path_hooks.insert(0, Finder)
    sys.path_importer_cache.clear()


def read(path: str) -> memoryview | None:
    """The file at `path` under /lib."""
    offset, length = _index.get(path, (0, -1))
    return _contents[offset : offset + length] if length >= 0 else None


def paths() -> list[str]:
    return list(_index)


def adapt(module: ModuleType) -> None:
    """Fits a module that has just run to the sandbox, if there is an adapter of its name."""
    name = module.__name__.replace(".", "_")
    if f"_guest/adapters/{name}.py" in _index:
        import_module(f"_guest.adapters.{name}").adapt(module)


class Loader:
    def __init__(self, path: str) -> None:
        self._path = path

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.get_code(module.__name__), module.__dict__)
        adapt(module)

    def get_code(self, name: str) -> CodeType:
        code: CodeType = marshal.loads(read(self._path) or b"")
        return code

    def get_source(self, name: str) -> None:
        return None


class Finder:
    """Finds the modules in one folder under /lib."""

    def __init__(self, folder: str) -> None:
        if not f"{folder}/".startswith(f"{FOLDER}/"):
            raise ImportError("it is not in the library")
        self._prefix = f"{folder}/".removeprefix(f"{FOLDER}/")

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        stem = self._prefix + name.rpartition(".")[2]
        for path, inner in ((f"{stem}/__init__.py", [f"{FOLDER}/{stem}"]), (f"{stem}.py", None)):
            if path in _index:
                spec = ModuleSpec(name, Loader(path), origin=f"{FOLDER}/{path}")  # type: ignore[arg-type]
                spec.has_location = True
                spec.submodule_search_locations = inner
                return spec
        return None
