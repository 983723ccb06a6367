"""Reading a team's Python without running it."""

import ast
import re
import warnings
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
