"""One description for a flag, a keyword of the Python API and a key of a competition file."""

from dataclasses import dataclass, field, fields
from typing import Any

Repeated = dict[str, Any] | list[str] | str | None
"""The type of a flag that is given again for each NAME=VALUES, and is a table in a file."""


@dataclass(frozen=True)
class Setting:
    name: str
    type: Any
    default: Any
    help: str
    minimum: float | None = None
    maximum: float | None = None
    """For a list, the bounds apply to each item."""


def setting(
    default: Any, help: str, minimum: float | None = None, maximum: float | None = None
) -> Any:
    """A dataclass's field that the user can set."""
    facts = {"default": default, "help": help, "minimum": minimum, "maximum": maximum}
    if isinstance(default, list | dict):
        return field(default_factory=default.copy, metadata=facts)
    return field(default=default, metadata=facts)


def settings_of(options: Any) -> tuple[Setting, ...]:
    """Of a dataclass of `setting`s."""
    return tuple(Setting(each.name, each.type, **each.metadata) for each in fields(options))


def flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")
