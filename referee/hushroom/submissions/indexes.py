"""The user's package-index settings, which are all that an install is told of this machine."""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from hushroom.submissions.unusable import Unusable

_NETWORK_VARIABLES = re.compile(
    r"(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS",
    re.IGNORECASE,
)
_NETWORK_FILES = (
    "/etc/resolv.conf",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/etc/pki",
    "/etc/ca-certificates",
)
_PIP_SETTING = re.compile(
    r"(?:global|install|:env:)\.((?:extra-)?index-url|no-index|find-links|trusted-host|proxy"
    r"|(?:client-)?cert|constraint|(?:default-)?timeout|retries)=(.*)"
)
_NPM_SETTING = re.compile(
    r"\s*((?:@[\w.-]+:)?registry|//.*|ca(?:file)?|(?:https-|no)?proxy|strict-ssl|nodedir)\s*=.*"
)


@cache
def pip_command() -> tuple[str, ...]:
    if find_spec("pip"):
        return (sys.executable, "-m", "pip")
    # An environment made by uv has no pip, but Python bundles one.
    for wheel in Path(sysconfig.get_path("stdlib")).glob("ensurepip/_bundled/pip-*.whl"):
        return (sys.executable, str(wheel / "pip"))
    raise Unusable("Its requirements need pip. Run `python -m ensurepip` for Hushroom's Python.")


@cache
def pip_variables() -> dict[str, str]:
    variables = network_variables()
    lines = _output_of(*pip_command(), "config", "list").splitlines()
    # The environment's settings come last, because they win.
    for line in sorted(lines, key=lambda line: line.startswith(":env:")):
        if setting := _PIP_SETTING.fullmatch(line):
            variables["PIP_" + setting[1].upper().replace("-", "_")] = ast.literal_eval(setting[2])
    return variables


@cache
def npm_settings() -> str:
    """The lines of an .npmrc."""
    files = _output_of("npm", "config", "get", "globalconfig", "userconfig").splitlines()
    paths = [Path(line.partition("=")[2]) for line in files if "=" in line]
    lines = [line for path in paths if path.is_file() for line in path.read_text().splitlines()]
    for name, value in os.environ.items():
        if name.lower().startswith("npm_config_"):
            lines.append(f"{name[11:].lower().replace('_', '-')}={value}")
    return "\n".join(os.path.expandvars(line) for line in lines if _NPM_SETTING.fullmatch(line))


def network_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if _NETWORK_VARIABLES.fullmatch(name)}


def files_named_in(settings: Iterable[str]) -> list[Path]:
    """Certificates, local indexes and the like, with what any connection needs."""
    paths = [*_NETWORK_FILES]
    for word in re.split(r"[\s=\"']+", " ".join(settings)):
        if word.startswith("file:///"):
            index = Path(word.removeprefix("file://"))
            # An index's pages link to files beside it.
            paths.append(str(index.parent if index.name == "simple" else index))
        elif re.match(r"/[^/]", word):
            paths.append(word)
    return [Path(path) for path in dict.fromkeys(paths) if os.path.exists(path)]


def _output_of(program: str, *arguments: str) -> str:
    command = shutil.which(program) or program, *arguments  # on Windows, npm is npm.cmd
    return subprocess.run(command, capture_output=True, text=True, cwd="/").stdout
