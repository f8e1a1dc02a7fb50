"""Finding the solution in a reply's code blocks, without its examples, tests and abandoned attempts."""

import ast
import re
import textwrap

from naysay.checks.syntax import parsed

_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)\s*+([\w+#-]*+)[^`]*")
_OPENS_LATE = re.compile(r"[^`]*(```)(python3?|py)\s*", re.IGNORECASE)
_PYTHON = ("", "py", "py3", "python", "python3")


def code_blocks(text: str) -> list[tuple[str, str]]:
    """Each fenced block's language and code. One that is never closed runs to the end."""
    blocks: list[tuple[str, list[str]]] = []
    opening = ""
    for line in text.split("\n"):
        fence = _FENCE.fullmatch(line)
        if not opening:
            if fence := fence or _OPENS_LATE.fullmatch(line):
                opening = fence[1]
                blocks.append((fence[2].lower(), []))
        elif fence and not fence[2] and fence[1].startswith(opening):
            opening = ""
        elif line.rstrip().endswith(opening) and line.count(opening) == 1 and "#" not in line:
            blocks[-1][1].append(line.rstrip().removesuffix(opening))
            opening = ""
        else:
            blocks[-1][1].append(line)
    found = ((language, textwrap.dedent("\n".join(lines)).strip()) for language, lines in blocks)
    return [(language, code) for language, code in found if code]


def code_of(text: str) -> str | None:
    """The last Python block that defines something, preceded by the helpers from earlier blocks."""
    blocks = [code for language, code in code_blocks(text) if language in _PYTHON]
    trees = [(block, tree) for block in blocks if (tree := parsed(block))]
    while trees and not _functions(trees[-1][1]):
        trees.pop()
    if not trees:
        # A script, or a function that does not parse.
        setting_up = [block for block in blocks if re.search(r"^(def|class|import|from) ", block, re.M)]
        return "\n\n".join(setting_up or blocks[-1:]) or None
    *earlier, (last, tree) = trees
    replaced = _functions(tree)
    # A block that neither defines nor sets anything is a line under discussion.
    earlier = [(block, each) for block, each in earlier if _functions(each) or _is_setup(each)]
    kept = [
        _source(block, node)
        for block, each in earlier
        for node in each.body
        if _function(node) not in replaced and not _is_example(node, replaced)
    ]
    return "\n\n".join([*kept, last])


def has_function(text: str) -> bool:
    """Whether the text's code defines a function or class, and does not merely quote a line or a test."""
    code = code_of(text) or text
    tree = parsed(code)
    return bool(_functions(tree) if tree else re.search(r"^(def|class) ", code, re.M))


def _functions(tree: ast.Module) -> set[str]:
    return {name for node in tree.body if (name := _function(node))}


def _function(node: ast.stmt) -> str | None:
    """The name that a statement gives to a function or class which is no test."""
    match node:
        case (
            ast.FunctionDef(name=name)
            | ast.AsyncFunctionDef(name=name)
            | ast.ClassDef(name=name)
            | ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda())
        ) if not re.match(r"test(_|$)|Test", name):
            return name
    return None


def _is_setup(tree: ast.Module) -> bool:
    """Whether the code holds only imports and constants."""
    return all(
        isinstance(node, ast.Import | ast.ImportFrom) or re.match(r"_?[A-Z][A-Z\d_]*$", _assigned(node))
        for node in tree.body
    )


def _assigned(node: ast.stmt) -> str:
    return getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else ""


def _is_example(node: ast.stmt, functions: set[str]) -> bool:
    """Whether a statement is an assertion, or an example that uses one of `functions`."""
    named = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    return not _function(node) and (isinstance(node, ast.Assert) or not functions.isdisjoint(named))


def _source(block: str, node: ast.stmt) -> str:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return "\n".join(block.split("\n")[first - 1 : node.end_lineno])
