"""Writing commands for the user to paste."""

import re
import shlex
from collections.abc import Iterable, Mapping

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:+-]+")


class Shell:
    """sh, and the shells that are like it."""

    def quote(self, word: str) -> str:
        return shlex.quote(word)

    def join(self, words: Iterable[str]) -> str:
        return " ".join(map(self.quote, words))

    def setting(self, variables: Mapping[str, str]) -> str:
        """What to put before a command, so that it gets these variables."""
        return " ".join(f"{name}={self.quote(value)}" for name, value in variables.items())

    def sha256_of(self, text: str) -> str:
        return f"printf %s {self.quote(text)} | shasum -a 256"


class WindowsShell(Shell):
    """Git Bash, as it stands."""

    def sha256_of(self, text: str) -> str:
        code = "import hashlib, sys; print(hashlib.sha256(sys.argv[1].encode()).hexdigest())"
        return f'py -c "{code}" {self.quote(text)}'


class PowerShell(WindowsShell):
    def quote(self, word: str) -> str:
        return word if _PLAIN_ON_WINDOWS.fullmatch(word) else self._literal(word)

    def setting(self, variables: Mapping[str, str]) -> str:
        return " ".join(f"$env:{name}={self._literal(value)};" for name, value in variables.items())

    def join(self, words: Iterable[str]) -> str:
        line = super().join(words)
        return f"& {line}" if line.startswith("'") else line  # or it would be only a string

    def _literal(self, text: str) -> str:
        doubled = re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text)  # it takes curly quotes too
        return f"'{doubled}'"


class Cmd(WindowsShell):
    def quote(self, word: str) -> str:
        return word if _PLAIN_ON_WINDOWS.fullmatch(word) else '"' + word.replace('"', '""') + '"'

    def setting(self, variables: Mapping[str, str]) -> str:
        return " ".join(f'set "{name}={value}" &&' for name, value in variables.items())
