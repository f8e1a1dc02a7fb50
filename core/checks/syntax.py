"""Parsing code, apart from the sandbox that runs it, which is slow to import."""

import ast


def parsed(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
