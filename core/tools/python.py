"""`run_python`: a seat's code, run in the sandbox on the session's sources."""

import asyncio
import math
import threading

from pydantic import BaseModel, Field

from naysay.checks import sandbox
from naysay.checks.code import unfenced
from naysay.limits import MAX_TOOL_OUTPUT_CHARS
from naysay.session.values import HUMAN, ToolResult
from naysay.tools.base import Approval, ModelTool, Opened, ToolContext, Toolset

_RUNS_AT_ONCE = 2
NO_OUTPUT = "(It printed nothing.)"


class Code(BaseModel):
    code: str = Field(min_length=1, description="The Python program.")


class RunPython(ModelTool[Code]):
    name, model = "run_python", Code
    # The sandbox has its own limits, and a run may wait its turn.
    timeout_seconds = math.inf

    def __init__(self, context: ToolContext) -> None:
        self._context, self._slots = context, asyncio.Semaphore(_RUNS_AT_ONCE)
        limits = context.settings.sandbox
        libraries = "the user's own libraries" if limits.python else "pandas, NumPy and SciPy"
        super().__init__(
            f"Run a Python program with {libraries}, and return what it prints, or its error. The attached "
            f"files are in its working folder, as UTF-8 text. It has no network and {limits.cpu_seconds} s "
            f"of CPU, and nothing is kept between runs. "
            f"Output is cut to {MAX_TOOL_OUTPUT_CHARS:,} characters."
        )

    def approval(self, arguments: Code, seat: str) -> Approval | None:
        if sandbox.available():
            return None
        whose = "your" if seat == HUMAN else f"seat {seat}'s"
        warning = f"{sandbox.advice()} Without a sandbox, this code can do whatever you can:"
        return Approval(f"Run {whose} code with no sandbox?", f"{warning}\n\n{arguments.code}")

    async def run(self, arguments: Code) -> ToolResult:
        sources, limits, stop = list(self._context.sources), self._context.settings.sandbox, threading.Event()
        async with self._slots:
            try:
                # Where there is no sandbox, the moderator has approved this run.
                run = await asyncio.to_thread(
                    sandbox.run_code, unfenced(arguments.code), None, sources, limits, True, stop
                )
            finally:
                stop.set()
        data = {source.name: source.sha256 for source in run.read}
        if run.ending == "completed":
            # Warnings go first, so that the last line is the last one printed.
            return ToolResult("ok", _joined(run.stderr, run.stdout) or NO_OUTPUT, data)
        problem = "" if run.ending == "crashed" else f"The code did not finish: {run.problem}"
        return ToolResult("error", _joined(run.stdout, run.stderr, problem), data)


def _joined(*texts: str) -> str:
    return "\n".join(text.strip("\n").rstrip() for text in texts if text.strip())


class PythonTools(Toolset):
    async def open(self, context: ToolContext) -> Opened:
        if context.host.attended or await asyncio.to_thread(sandbox.available):
            return Opened([RunPython(context)])
        return Opened(unavailable={RunPython.name: f"there is no sandbox. {sandbox.advice()}"})
