"""Runs a bot in a fork, as a new `python` would have run it."""

import atexit
import builtins
import os
import runpy
import stat
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import NoReturn

_LOADERS = (__name__, "importlib._bootstrap", "importlib._bootstrap_external")
_status = 1


def run(
    template: str,
    folder: str,
    variables: dict[str, str],
    libraries: list[str],
    command: list[str],
    target: int,
) -> NoReturn:
    """`command[target]` is a script, or a module if it follows -m."""
    global _status
    atexit.register(_leave)  # the first, so it runs last
    try:
        os.chdir(folder)
        _copy(template, folder)
        os.environ.update(variables)
        if "numpy.random" in sys.modules:  # `random` reseeds itself in a fork
            sys.modules["numpy.random"].seed(int.from_bytes(os.urandom(4)))
        sys.path[:1] = libraries
        sys.path_importer_cache.pop(folder, None)
        sys.orig_argv, sys.argv = command, command[target:]
        _run_main(folder, command[1:target])
        _status = 0
    except SystemExit as ending:
        _status = (
            ending.code & 255 if isinstance(ending.code, int) else int(ending.code is not None)
        )
        raise
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals.get("__name__") in _LOADERS:
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        _status = 130 if isinstance(error, KeyboardInterrupt) else 1
    sys.exit(_status)


def _run_main(folder: str, options: list[str]) -> None:
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins)
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    name = sys.argv[0]
    script = os.path.join(folder, name)
    if "-P" not in options:
        sys.path.insert(0, folder if "-m" in options else os.path.dirname(os.path.realpath(script)))
    if "-m" in options:
        sys.argv[0] = "-m"
        runpy._run_module_as_main(name)  # type: ignore[attr-defined]  # what `python -m` calls
    else:
        loader = SourceFileLoader("__main__", script)
        vars(main).update(__file__=script, __cached__=None, __loader__=loader)
        exec(loader.get_code("__main__") or "", vars(main))


def _copy(template: str, folder: str) -> None:
    """As `cp -RPp` does. `shutil.copytree` takes several times as long in a new fork."""
    uncopied = [(template, folder)]
    for source, copy in uncopied:
        for name in os.listdir(source):
            old, new = f"{source}/{name}", f"{copy}/{name}"
            facts = os.lstat(old)
            if stat.S_ISLNK(facts.st_mode):
                os.symlink(os.readlink(old), new)
            elif stat.S_ISDIR(facts.st_mode):
                os.mkdir(new)
                uncopied.append((old, new))
            else:
                reading, writing = os.open(old, os.O_RDONLY), os.open(new, os.O_WRONLY | os.O_CREAT)
                while os.sendfile(writing, reading, None, facts.st_size):
                    pass
                os.chmod(writing, facts.st_mode)
                os.utime(writing, ns=(facts.st_atime_ns, facts.st_mtime_ns))
                os.close(reading)
                os.close(writing)


def _leave() -> None:
    """Its threads and exit handlers are done. Taking the interpreter apart would copy it all."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    os._exit(_status)
