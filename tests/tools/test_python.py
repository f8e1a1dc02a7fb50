import asyncio

import pytest

from naysay.checks import sandbox
from naysay.config.models import Sandbox, Settings
from naysay.providers.base import Host
from naysay.session.values import Source
from naysay.tools.base import ToolContext
from naysay.tools.python import Code, PythonTools, RunPython
from support.sessions import until
from support.tools import TABLE, needs_sandbox


def context(attended=False, **limits):
    sources = [Source("crashes.csv", TABLE, "abc", form="table")]
    return ToolContext(Settings(sandbox=Sandbox(**limits)), sources, Host(attended=attended))


@needs_sandbox
async def test_pandas_numpy_and_scipy_work_on_the_sources():
    code = """\
import numpy as np, pandas as pd
from scipy import stats
data = pd.read_csv("crashes.csv")
print(np.linalg.det(np.eye(200) @ np.eye(200)))
stats.ttest_rel(data.before, data.after).statistic.round(3)"""
    result = await RunPython(context()).run(Code(code=code))
    assert (result.status, result.output, result.data) == ("ok", "1.0\n3.0", {"crashes.csv": "abc"})


@needs_sandbox
@pytest.mark.parametrize(
    ("code", "status", "ending"),
    [
        ("print(False)", "ok", "False"),
        ("x = 1", "ok", "(It printed nothing.)"),
        ("print('so far')\n{}['arm']", "error", "KeyError: 'arm'"),
        ("while True: pass", "error", ("1 s of CPU", "3 s")),
        ("while True: print('x' * 999)", "error", "1 MB of output"),
        ("import numpy; numpy.ones(2**28)", "error", "512 MB of memory"),
    ],
)
async def test_it_returns_the_output_or_the_error(code, status, ending):
    result = await RunPython(context(cpu_seconds=1)).run(Code(code=code))
    assert result.status == status
    assert result.output.endswith(ending)


@needs_sandbox
async def test_cancelling_a_run_ends_its_process(monkeypatch):
    processes, popen = [], sandbox.subprocess.Popen
    monkeypatch.setattr(
        sandbox.subprocess,
        "Popen",
        lambda *given, **keys: processes.append(popen(*given, **keys)) or processes[-1],
    )
    task = asyncio.create_task(
        RunPython(context(cpu_seconds=100)).run(Code(code="import time; time.sleep(200)"))
    )
    await until(lambda: processes)
    task.cancel()
    await until(lambda: processes[-1].returncode is not None)


async def test_with_no_sandbox_it_is_offered_only_on_screen_and_each_run_asks(monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: False)
    headless = await PythonTools().open(context())
    assert (headless.tools, list(headless.unavailable)) == ((), ["run_python"])
    (tool,) = (await PythonTools().open(context(attended=True))).tools
    assert "print(1)" in tool.approval(Code(code="print(1)"), "A").detail
