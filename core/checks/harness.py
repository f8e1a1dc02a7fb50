"""Runs inside the sandbox, under any Python 3.8 or later. It is passed as text and imports nothing of ours.

It reads its job from stdin, and reports on stderr in lines that start with the job's secret mark. A pass
is a report made after the last test, so code that leaves early, with whatever status, makes none.
"""

from __future__ import annotations

import ast
import contextlib
import json
import linecache
import os
import sys
import traceback
import types
from typing import Any


class CountAssertions(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        return [ast.parse("__asserted__.add(1)").body[0], node]


def limit(job: dict[str, Any]) -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, soft, hard in (
        (resource.RLIMIT_CPU, job["cpu_seconds"], job["cpu_seconds"] + 1),
        (resource.RLIMIT_AS, job["memory_bytes"], job["memory_bytes"]),
        (resource.RLIMIT_FSIZE, job["file_bytes"], job["file_bytes"]),
        (resource.RLIMIT_NOFILE, 128, 128),
        (resource.RLIMIT_CORE, 0, 0),
    ):
        # Refused where a lower limit is already in force, and for memory on macOS.
        with contextlib.suppress(ValueError):
            resource.setrlimit(kind, (soft, hard))


def parse(text: str, name: str) -> ast.Module:
    linecache.cache[name] = (len(text), None, text.splitlines(True), name)
    return ast.parse(text, name)


def run_code(text: str, scope: dict[str, Any], echo: bool) -> None:
    """Run the code. With `echo`, print a closing expression's value, as a notebook does."""
    tree = parse(text, "code.py")
    last = tree.body[-1] if echo and tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, "code.py", "exec"), scope)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), "code.py", "eval"), scope)
        if value is not None:
            print(value)


def run_tests(text: str, scope: dict[str, Any]) -> bool:
    """Run assertions, `test_…` functions and `unittest` cases. Return whether anything was asserted."""
    tree = parse(text, "tests.py")
    scope.update(__asserted__=set(), __name__="__main__")
    if "unittest" in text:
        import unittest

        vars(unittest)["main"] = lambda *args, **options: None
    exec(compile(CountAssertions().visit(tree), "tests.py", "exec"), scope)
    for node in tree.body:
        defined = scope.get(getattr(node, "name", ""))
        if isinstance(defined, types.FunctionType):
            if defined.__name__.startswith("test") and not defined.__code__.co_argcount:
                defined()
        elif isinstance(defined, type):
            for name in [name for name in dir(defined) if name.startswith("test")]:
                if hasattr(defined, "debug"):
                    defined(name).debug()
                    scope["__asserted__"].add(1)
                else:
                    getattr(defined(), name)()
    counted = any(isinstance(node, ast.Assert) for node in ast.walk(tree))
    return bool(scope["__asserted__"]) or not counted


def describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [frame for frame in frames if frame.filename in ("code.py", "tests.py")][-8:]
    summary = traceback.format_exception_only(type(error), error)
    sys.stderr.write("".join(traceback.format_list(frames) + summary)[-4000:])
    if isinstance(error, AssertionError) and frames:
        return f"{frames[-1].line} failed" + (f": {error}" if str(error) else "")
    return summary[-1].strip()


def main() -> None:
    job = json.loads(sys.stdin.buffer.read())
    channel, mark = os.dup(2), job.pop("mark")
    unread = {os.path.realpath(name): name for name in job["data"]}

    def report(kind: str, text: str = "") -> None:
        os.write(channel, f"\n{mark}{json.dumps([kind, text[:500]])}\n".encode())

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and unread and not isinstance(arguments[0], int):
            name = unread.pop(os.path.realpath(os.fsdecode(arguments[0])), None)
            if name:
                report("read", name)

    limit(job)
    sys.path += job["libraries"]
    module = sys.modules["solution"] = types.ModuleType("solution" if job["tests"] else "__main__")
    vars(module).update(exit=sys.exit, quit=sys.exit)
    sys.addaudithook(watch)
    report("started")
    testing = False
    try:
        run_code(job["code"], vars(module), echo=not job["tests"])
        testing = bool(job["tests"])
        ending = "completed" if not testing or run_tests(job["tests"], vars(module)) else "untested"
        report(ending)
    except SystemExit as error:
        report("exited" if job["tests"] or error.code else "completed", f"SystemExit: {error.code}")
    except MemoryError:
        vars(module).clear()
        report("memory")
    except BaseException as error:
        lacks_library = testing and isinstance(error, ModuleNotFoundError)
        report("untested" if lacks_library else "crashed", describe(error))


if __name__ == "__main__":
    main()
