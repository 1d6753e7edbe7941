"""Makes the interpreter that the snapshot holds.

Nothing here may call the host, and whatever it reads of the clock or draws at random is the same in every run.
"""

import gc
import importlib
import sys

from _guest import library

PRELOADED = """
    argparse atexit base64 collections contextlib copy csv dataclasses datetime decimal encodings.ascii
    encodings.cp1252 encodings.cp437 encodings.idna encodings.latin_1 encodings.utf_8_sig enum fnmatch functools gc
    glob hashlib io itertools json locale math os pathlib random re shutil string subprocess tempfile textwrap time
    traceback typing urllib.parse warnings zipfile _strptime _guest.compiler _guest.plugin _guest.report _guest.script
    _guest.zone nocturn
"""
"""What most scripts import. Each costs a script that does not nothing but address space."""


def prepare() -> None:
    library.install()
    import os
    import site

    from _guest import imports
    from _guest.adapters import os as os_adapter

    os_adapter.adapt(os)
    for name in PRELOADED.split():
        importlib.import_module(name)
    site.setquit()
    imports.install()
    os.chdir("/mnt")
    sys.modules["tempfile"].__dict__["tempdir"] = "/tmp"
    gc.collect()
    # A collection that looked at these objects would copy every page that they are on.
    gc.freeze()
