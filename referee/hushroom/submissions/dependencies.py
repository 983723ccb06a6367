"""A team's own packages, for Python and for Node.

They are cached by what was asked for. An install sees only that list, unless the list names the
team's own files, so that no team can change what another is given.

The requirements.txt and package.json at the top must install. Other lists often serve a team's
editor or its experiments, so those must install only as far as the program imports from them.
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
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from hushroom.isolation.janitor import remove_folder
from hushroom.isolation.launch import Program
from hushroom.isolation.workspace import Workspace
from hushroom.submissions import indexes, requirements, toolchains
from hushroom.submissions.files import Files, write_files
from hushroom.submissions.outline import Outline
from hushroom.submissions.step import run_step
from hushroom.submissions.unusable import Unusable
from hushroom.text import decode_text

_NAMES_OWN_FILES = re.compile(
    r"^\s*(-[rcef]|--(requirement|constraint|editable|find-links)|\.)|^[\w./-]+/|\.whl$"
)
_LIBRARIES = ".libraries"
_NPM = ("npm", "install", "--no-audit", "--no-fund", "--no-update-notifier", "--install-links")


def python_libraries(outline: Outline, workspace: Workspace) -> tuple[Path, ...]:
    """A folder to put on PYTHONPATH, if the team needs more than every team has."""
    required = requirements.at_the_top(outline.files)
    others = requirements.elsewhere(outline)
    title = f"Installing its {' and '.join([requirements.FILE_NAME] * bool(required) + [*others])}"
    wished = [line for lines in others.values() for line in lines]
    try:
        return _pip_install(title, required + wished, outline.files, workspace)
    except Unusable as problem:
        if not wished:
            raise
        imports = outline.imports()
        used = [line for line in wished if requirements.module_of(line) in imports]
        for fewer in ([used] if used and used != wished else []) + [[]]:
            with suppress(Unusable):
                libraries = _pip_install(title, required + fewer, outline.files, workspace)
                path = [*map(str, libraries), *sys.path]
                if all(PathFinder.find_spec(name, path) for name in imports):
                    return libraries
        raise problem from None


def _pip_install(
    title: str, wanted: list[str], files: Files, workspace: Workspace
) -> tuple[Path, ...]:
    if not wanted:
        return ()
    local = any(map(_NAMES_OWN_FILES.search, wanted))
    inputs = (files if local else {}) | {requirements.FILE_NAME: "\n".join(wanted).encode()}

    def install(folder: Path) -> None:
        options = ("--target", _LIBRARIES, "--no-input", "--disable-pip-version-check", "--quiet")
        command = (*indexes.pip_command(), "install", *options, "-r", requirements.FILE_NAME)
        variables = indexes.pip_variables() | {"PIP_ROOT_USER_ACTION": "ignore"}
        program = Program("", command, folder, variables=(*variables.items(),))
        run_step(title, program, workspace, indexes.files_named_in(variables.values()))

    return (_cached(inputs, _LIBRARIES, install, workspace),)


def node_modules(outline: Outline, workspace: Workspace) -> dict[str, Path]:
    """What to link as node_modules, by the folder of the bot's that gets the link."""
    installed = {}
    for name in outline.lists_named("package.json"):
        place = name[: -len("package.json")]
        files = {n.removeprefix(place): d for n, d in outline.files.items() if n.startswith(place)}
        package: dict[str, Any] = {}
        try:
            package = _read_package(name, outline.files[name])
            if package["dependencies"]:
                installed[place] = _npm_install(name, package, files, workspace)
        except Unusable:
            if name == "package.json" or any(map(outline.quotes, package.get("dependencies", ()))):
                raise
    return installed


def _read_package(name: str, data: bytes) -> dict[str, Any]:
    try:
        package = json.loads(decode_text(data))
        dependencies = {**package.get("dependencies", {}), **package.get("devDependencies", {})}
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Unusable(f"Its {name} is not valid: {error}.") from None
    return {"dependencies": dependencies, "overrides": package.get("overrides", {})}


def _npm_install(name: str, package: dict[str, Any], files: Files, workspace: Workspace) -> Path:
    if shutil.which("npm") is None:
        raise Unusable(f"Its {name} needs npm. {toolchains.install_hint('npm')}")
    local = any(
        str(source).startswith(("file:", ".")) for source in package["dependencies"].values()
    )
    inputs = {each: data for each, data in files.items() if local or each == "package-lock.json"}
    inputs["package.json"] = json.dumps(package, sort_keys=True).encode()

    def install(folder: Path) -> None:
        settings = indexes.npm_settings()
        (folder / ".npmrc").write_text(settings)
        tools, variables = toolchains.toolchain_for(["node", "npm"]), indexes.network_variables()
        program = Program("", _NPM, folder, tools.reads, tools.path, (), (*variables.items(),))
        network_files = indexes.files_named_in([settings, *variables.values()])
        run_step(f"Installing its {name}", program, workspace, network_files)

    return _cached(inputs, "node_modules", install, workspace)


def _cached(
    inputs: Files, product: str, install: Callable[[Path], None], workspace: Workspace
) -> Path:
    # An install without the sandbox could have been tampered with, so the two never share.
    digests = sorted((name, hashlib.sha256(data).digest()) for name, data in inputs.items())
    identity = (digests, sys.version, platform.machine(), workspace.isolation.name)
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
    cache = cache_folder() or workspace.root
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


def cache_folder() -> Path | None:
    """If there is one that can be written to."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "hushroom")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute() if os.access(f"{folder}/", os.W_OK) else None
