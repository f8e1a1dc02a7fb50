"""Comparing an answer with a mathematical key: as text, and by math-verify where that is installed."""

import atexit
import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from naysay.analysis.study.tasks.task import Task
from naysay.errors import UsageError, install_advice
from naysay.text import count_of

_FUNCTIONS = "sqrt|sin|cos|tan|log|ln|exp|pi"
_NOTATION = re.compile(
    rf"\\[A-Za-z]{{2}}|\\\\|[\w)}}]\^|[π√∞°²³]|\b(?:{_FUNCTIONS})\(|\dpi\b"
    r"|^\(-?[\d./]+, ?-?[\d./]+[\d./, -]*[)\]]$"
    r"|(?<![A-Za-z])\d+[xyz]\b|(?:\b|\d)[a-z]\)? ?[-+*/=<>≤≥] ?[-(]?(?:\d|[a-z]\b)"
    r"|[\d)] ?[-+*/=<>] ?\d*[a-z]\b"
)
_SPELLINGS = (
    (r"\\(?:text|textbf|mathrm|mathbf|mbox)\{([^{}]*)\}", r" \1 "),
    (r"\\(?:left|right|displaystyle)(?![a-z])|(?<!\\)\\[()\[\]!,;: ]|\\?\$", ""),
    (r"\\[dt]frac", r"\\frac"),
    (r"\^\{?\\circ\}?|°|\bdegrees?\b", ""),
    (
        r"(?<=\S) +(?:(?:square|cubic) )?(?:[ckm]m|kg|units?|inches|feet|met[er]+s) *(?:\^[23]|[²³])? *$",
        "",
    ),
    (r"(?:√|(?<![\\a-z])sqrt)(?:\(([^()]*)\)|(\d+|[a-z]))", r"\\sqrt{\1\2}"),
    (r"π|(?<![\\A-Za-z])pi\b", r"\\pi "),
    ("∞", r"\\infty "),
    ("≤|<=", r"\\le "),
    ("≥|>=", r"\\ge "),
    (r"\*\*", "^"),
    ("[×·]", "*"),
    ("²", "^2"),
    ("³", "^3"),
    ("−", "-"),
)
_NAMED_VALUE = re.compile(r"(?:[A-Za-z]|\\[a-z]+)(?:_\{?\w+\}?)?(?:\([a-z]\))? *=([^=]+)")
# math-verify gives up after 5 s on each of its three steps. This is for when it does not.
_MOST_SECONDS = 60
_TASKS_NAMED = 8


def is_mathematical(key: str) -> bool:
    """Whether a text key is a formula, as opposed to words, a date or a program's output."""
    key = re.sub(r"\\(?:text|textbf|mbox|begin|end)\{[^{}]*\}", "", key)
    has_words = re.search(rf"(?<![\\A-Za-z])(?!{_FUNCTIONS})[A-Za-z]{{4}}", key)
    return bool(_NOTATION.search(key)) and not has_words


@cache
def installed() -> bool:
    return find_spec("math_verify") is not None


def missing_extra_warning(tasks: Iterable[Task]) -> str | None:
    """Name the tasks that need math-verify, if it is not installed."""
    ids = [t.id for t in tasks if any(key.type == "string" and is_mathematical(key.value) for key in t.keys)]
    if not ids or installed():
        return None
    more = f" and {len(ids) - _TASKS_NAMED:,} more" if len(ids) > _TASKS_NAMED else ""
    return (
        f"The key is mathematical in {count_of(len(ids), 'task')} ({', '.join(ids[:_TASKS_NAMED])}{more}), "
        "and math-verify is not installed, so a right answer in another form will be marked wrong. "
        f"Once it is, finished runs are graded again, at no cost. {install_advice('maths')}"
    )


def same_maths(key: str, answer: str) -> bool:
    """Whether the answer equals the key. Blocks while math-verify works."""
    key, answer = _as_latex(key), _as_latex(answer)
    if ("=" in key) != ("=" in answer):
        # math-verify would take the right side of any equation, such as x + y = 1, for its value.
        key, answer = (found[1] if (found := _NAMED_VALUE.fullmatch(t)) else t for t in (key, answer))
        if "=" in key + answer:
            return False
    return "".join(key.split()) == "".join(answer.split()) or (installed() and _WORKER.equal(key, answer))


def _as_latex(text: str) -> str:
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


class _Worker:
    """math-verify in a process of its own. Its time limits need a main thread, and graders run in others."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        atexit.register(self._stop)

    def equal(self, key: str, answer: str) -> bool:
        with self._lock:
            process = self._process = self._process or self._start()
            assert process.stdin and process.stdout
            timer = threading.Timer(_MOST_SECONDS, process.kill)
            began = time.monotonic()
            timer.start()
            try:
                with suppress(OSError):
                    print(json.dumps([key, answer]), file=process.stdin, flush=True)
                verdict = process.stdout.readline().strip()
                timed_out = time.monotonic() - began >= _MOST_SECONDS
            finally:
                timer.cancel()
            if not verdict:
                self._stop()
                if not timed_out:
                    raise UsageError(f"math-verify stopped before it gave a grade. {install_advice('maths')}")
            return verdict == "True"

    @staticmethod
    def _start() -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("maths_worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            # Ctrl-C is for the study, which lets its runs finish.
            start_new_session=True,
        )

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()


_WORKER = _Worker()
