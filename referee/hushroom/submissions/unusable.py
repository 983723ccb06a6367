"""The error for a bot that cannot take a seat."""

from hushroom.errors import InputError


class Unusable(InputError):
    """In a competition it excludes one team. Anywhere else it ends the command."""

    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason, output)
        self.reason = reason
        self.output = output

    def __str__(self) -> str:
        return f"{self.reason}\n{self.output.rstrip()}" if self.output else self.reason
