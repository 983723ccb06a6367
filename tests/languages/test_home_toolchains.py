"""Toolchains in the home folder build, with and without the sandbox, and show it nothing else."""

import os
import subprocess

import pytest

from hushroom.games.registry import find_game
from hushroom.isolation.workspace import open_workspace
from hushroom.submissions.build import build
from hushroom.submissions.snapshot import freeze
from tests.support import require, require_sandbox, write

# It finds its library from where it lies, as compilers do.
TOOL = 'cat "$(dirname "$(readlink -f "$0")")/../{}"'


@pytest.fixture(params=["required", "off"])
def sandbox(request):
    if request.param == "required":
        require_sandbox()
    return request.param


def built(sandbox, files, product):
    with open_workspace(sandbox) as workspace:
        files = {name: text.encode() for name, text in files.items()}
        program = build(freeze(files, find_game("escape"), workspace), workspace)
        return (program.folder / product).read_bytes()


def script(path, text):
    write(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return path


def install(prefix, name, library="lib/data"):
    write(prefix / library, f"{name}\n")
    write(prefix / "credentials.toml", "secret")
    return script(prefix / "bin" / name, TOOL.format(library))


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path.parent


def manager(path, versions):
    return script(path, f'[ "$1" = which ] && echo "$HOME/{versions}/bin/$2"')


def test_each_way_of_installing_a_tool(tmp_path, monkeypatch, sandbox):
    home, path = tmp_path / "home", []
    for name, tool, hand_over in (
        ("rbenv", "ruby", f'"{home}/.rbenv/libexec/rbenv" exec "$program"'),
        ("asdf", "lua", 'asdf exec "lua"'),
    ):
        install(home / f".{name}/versions/3", tool)
        path.append(manager(home / f".{name}/libexec/{name}", f".{name}/versions/3").parent)
        path.append(script(home / f".{name}/shims/{tool}", f'exec {hand_over} "$@"').parent)
    install(home / ".mise/installs/1", "deno")
    path.append(link(home / ".mise/shims/deno", manager(home / "bin/mise", ".mise/installs/1")))
    install(home / ".volta/tools/1", "yarn")
    manager(home / ".volta/bin/volta", ".volta/tools/1")
    path.append(link(home / ".volta/bin/yarn", script(home / ".volta/bin/volta-shim", "exit 1")))
    julia = install(home / ".julia/juliaup/1", "julia", "share/julia/base")
    launcher = script(home / ".juliaup/bin/julialauncher", f"echo {julia}")
    path.append(link(home / ".juliaup/bin/julia", launcher))
    path.append(install(home / ".nvm/versions/node/v20", "tsc").parent)
    install(home / ".sdkman/scala/3", "scala")
    path.append(link(home / ".sdkman/scala/current", "3") / "current/bin")
    install(home / ".ghcup/ghc/9", "ghc")
    link(home / ".ghcup/bin/ghc-9", "../ghc/9/bin/ghc")
    path.append(link(home / ".ghcup/bin/ghc", "ghc-9"))
    write(home / "sdk/go/src/data", "go\n")
    write(home / "sdk/go/pkg/tool/compile", "")
    path.append(link(home / "bin/go", script(home / "sdk/go/bin/go", 'cat "$GOROOT/src/data"')))
    write(home / "grades.csv", "secret")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GOROOT", str(home / "sdk/go"))
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, path), "/usr/bin", "/bin"]))

    tools = ["ruby", "lua", "deno", "yarn", "julia", "tsc", "scala", "ghc", "go"]
    files = {
        "bot.toml": 'build = "sh build.sh > out"\nrun = "true"',
        "build.sh": "sh scripts/all.sh\n" + f"grep -rl secret {home} | wc -l",
        "scripts/all.sh": "\n".join(tools),
    }
    *used, secrets = built(sandbox, files, "out").decode().split()
    assert used == tools
    assert (secrets == "0") == (sandbox == "required")


def test_cargo_builds_with_a_toolchain_from_rustup(tmp_path, sandbox):
    require("rustup", "cargo", "make")
    files = {
        "bot.toml": 'build = "make"\nrun = "target/debug/bot"',
        "Makefile": "all:\n\t@cargo build\n",
        "Cargo.toml": '[package]\nname = "bot"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/main.rs": 'fn main() { print!("{}", 6 * 7); }',
    }
    (tmp_path / "bot").write_bytes(built(sandbox, files, "target/debug/bot"))
    (tmp_path / "bot").chmod(0o755)
    assert subprocess.check_output(tmp_path / "bot") == b"42"
