"""Reading a team's Python without running it."""

import ast
import warnings


def syntax_nodes(source: bytes) -> list[ast.AST]:
    """Empty if it does not parse. The seat will then fail to load it, and say why."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
