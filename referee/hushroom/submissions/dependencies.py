"""A team's own packages, from its requirements.txt or package.json.

They are cached by what was asked for. An install sees only that list, unless the list names the
team's own files, so that no team can change what another is given.
"""

import hashlib
import json
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from hushroom.isolation.janitor import remove_folder
from hushroom.isolation.launch import Program
from hushroom.isolation.runtime import PROMISED_LIBRARIES
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import indexes, toolchains
from hushroom.submissions.files import Files
from hushroom.submissions.snapshot import write_files
from hushroom.submissions.step import run_step
from hushroom.submissions.unusable import Unusable
from hushroom.userfiles import decode_text

_OURS = re.compile(r"(-e\s.*(egg=|/))?hushroom([-_]sdk)?(?![\w-]).*", re.IGNORECASE)
_NAMES_OWN_FILES = re.compile(r"^\s*(-[rcef]|--(requirement|constraint|editable|find-links)|\.)")
_LIBRARIES = ".libraries"


def python_libraries(files: Files, workspace: Workspace) -> Path | None:
    """A folder to put on PYTHONPATH, if the team needs more than every team has."""
    lines = [line.strip() for line in decode_text(files.get("requirements.txt", b"")).splitlines()]
    wanted = [
        line
        for line in lines
        if line and line[0] != "#" and line.lower() not in PROMISED_LIBRARIES
        if not _OURS.fullmatch(line)
    ]
    if not wanted:
        return None
    local = any(
        _NAMES_OWN_FILES.match(line) or re.search(r"^[\w./-]+/|\.whl$", line) for line in wanted
    )
    inputs = (files if local else {}) | {"requirements.txt": "\n".join(wanted).encode()}

    def install(folder: Path) -> None:
        options = ("--target", _LIBRARIES, "--no-input", "--disable-pip-version-check", "--quiet")
        command = (*indexes.pip_command(), "install", *options, "-r", "requirements.txt")
        variables = indexes.pip_variables() | {"PIP_ROOT_USER_ACTION": "ignore"}
        run_step(
            "Installing its requirements.txt",
            Program("", command, folder),
            workspace,
            variables=variables,
            network_files=indexes.files_named_in(variables.values()),
        )

    return _cached(inputs, _LIBRARIES, install, workspace)


def node_modules(files: Files, workspace: Workspace) -> Path | None:
    try:
        package = json.loads(decode_text(files.get("package.json", b"{}")))
        dependencies = {**package.get("dependencies", {}), **package.get("devDependencies", {})}
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Unusable(f"Its package.json is not valid: {error}.") from None
    if not dependencies:
        return None
    if shutil.which("npm") is None:
        raise Unusable(f"Its package.json needs npm. {toolchains.install_hint('npm')}")
    local = any(str(source).startswith(("file:", ".")) for source in dependencies.values())
    inputs = {name: data for name, data in files.items() if local or name == "package-lock.json"}
    wanted = {"dependencies": dependencies, "overrides": package.get("overrides", {})}
    inputs["package.json"] = json.dumps(wanted, sort_keys=True).encode()

    def install(folder: Path) -> None:
        settings = indexes.npm_settings()
        (folder / ".npmrc").write_text(settings)
        options = ("--no-audit", "--no-fund", "--no-update-notifier", "--install-links")
        path, reads = toolchains.folders_for(["node", "npm"])
        variables = indexes.network_variables()
        run_step(
            "Installing its package.json",
            Program("", ("npm", "install", *options), folder, tuple(reads), tuple(path)),
            workspace,
            variables=variables,
            network_files=indexes.files_named_in([settings, *variables.values()]),
        )

    return _cached(inputs, "node_modules", install, workspace)


def _cached(
    inputs: Files, product: str, install: Callable[[Path], None], workspace: Workspace
) -> Path:
    # An install without the sandbox could have been tampered with, so the two never share.
    identity = (sorted(inputs.items()), sys.version, platform.machine(), workspace.sandboxed)
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
    cache = _cache_folder(workspace)
    if not (cache / key).exists():
        work = Path(tempfile.mkdtemp(dir=workspace.root))
        finished = Path(tempfile.mkdtemp(dir=cache, prefix="unfinished-"))
        try:
            write_files(inputs, work)
            install(work)
            if (work / product).is_symlink():  # it would show the seat whatever it leads to
                raise Unusable(f"Its install replaced {product} with a link.")
            (work / product).mkdir(exist_ok=True)
            shutil.move(work / product, finished / product)
            try:
                finished.rename(cache / key)
            except OSError:
                if not (cache / key).exists():  # else another command has just installed the same
                    raise
        finally:
            remove_folder(str(work))
            remove_folder(str(finished))
    return cache / key / product


def _cache_folder(workspace: Workspace) -> Path:
    folder = (
        Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "hushroom"
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return workspace.root
    return folder if os.access(folder, os.W_OK) else workspace.root
