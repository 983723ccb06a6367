"""Reading a team's Python without running it."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice

# A syntax tree takes several hundred times the memory of its source.
_LONGEST_PARSED = 200_000
_IMPORT = re.compile(
    rb"^[ \t]*((?:from +[\w.]{1,200} +)?import +(?:\([^)]{1,2000}\)|[\w., *]{1,200}))", re.MULTILINE
)
_MOST_IMPORTS = 200


def syntax_nodes(source: bytes) -> list[ast.AST]:
    """Empty if it does not parse. The seat will then fail to load it, and say why.

    Of a very long source, only the imports are read.
    """
    if len(source) > _LONGEST_PARSED:
        imports = islice(_IMPORT.finditer(source), _MOST_IMPORTS)
        return [node for statement in imports for node in syntax_nodes(statement[1])]
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def imports_in(source: bytes, package: Sequence[str] = ()) -> Iterator[list[str]]:
    """The dotted names that it may import, in parts. Relative ones start from `package`."""
    for node in syntax_nodes(source):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*package[: max(0, len(package) + 1 - node.level)]] if node.level else []
            base += node.module.split(".") if node.module else []
            yield from filter(None, [base, *([*base, alias.name] for alias in node.names)])
