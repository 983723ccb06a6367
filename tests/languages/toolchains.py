"""What each language needs."""

import subprocess

from tests.support import lacking, require

TOOLS = {
    "python": (),
    "java": ("java", "javac"),
    "javascript": ("node", "npm"),
    "c": ("cc", "pkg-config"),
    "shell": ("jq",),
}


def require_language(language):
    require(*TOOLS[language])
    if language == "c" and not (_has("libzmq") and (_has("msgpack-c") or _has("msgpack"))):
        lacking("needs the C libraries of ZeroMQ and msgpack, which are not installed")


def _has(library):
    return subprocess.run(["pkg-config", "--exists", library]).returncode == 0
