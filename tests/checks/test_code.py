import socket
import sys

import pytest

from naysay.checks import sandbox
from naysay.checks.run import run_check
from naysay.config.models import Sandbox
from naysay.session.state.items import Check
from naysay.session.values import Source

contained = pytest.mark.skipif(not sandbox.available(), reason="needs bubblewrap")

DATA = Source("crashes.csv", "year,crashes\n2019,120\n2020,90\n", "abc")
READ = "import csv\na, b = [int(row['crashes']) for row in csv.DictReader(open('crashes.csv'))]\n"
ADD = "def add(a, b):\n    return a + b\n"
CASE = "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(add(1, 2), {})\n"


def run(body, tests=None, against="Crashes fell by 25%.", sources=(DATA,), approved=False, **limits):
    check = Check(
        id="K1", kind="code", body=body, tests=tests, against=against, by="A", seq=1, approved=approved
    )
    return run_check(check, sources, Sandbox(**limits), unsafe=False)


@contained
@pytest.mark.parametrize(
    ("body", "tests", "outcome"),
    [
        (ADD, "assert add(1, 2) == 3", "passed"),
        (f"Here it is:\n```python\n{ADD}```", "from solution import add\nassert add(1, 2) == 3", "passed"),
        (ADD + "if __name__ == '__main__':\n    input()", "def test():\n    assert add(1, 2) == 3", "passed"),
        (ADD, CASE.format(3) + "unittest.main()", "passed"),
        (ADD, CASE.format(4), "failed"),
        (ADD, "assert add(1, 2) == 4", "failed"),
        (ADD, "def test():\n    assert add(1, 2) == 4", "failed"),
        ("def add(a, b): return 1 / 0", "assert add(1, 2) == 3", "failed"),
        ("def add(", "assert add(1, 2) == 3", "failed"),
        ("import sys; sys.exit(0)", "assert add(1, 2) == 3", "failed"),
        ("import os\ndef add(a, b): os._exit(0)", "assert add(1, 2) == 3", "failed"),
        (ADD, "assert add(1, 2) ==", "invalid"),
        (ADD, "assert True", "invalid"),
        (ADD, "def check(f):\n    assert f(1, 2) == 4", "invalid"),
        (ADD, "import pytest\nassert add(1, 2) == 3", "invalid"),
    ],
)
def test_code_passes_only_when_its_tests_ran_to_their_end(body, tests, outcome):
    result = run(body, tests)
    assert (result.outcome, result.decisive) == (outcome, outcome != "invalid"), result


@contained
@pytest.mark.parametrize(
    ("body", "claim", "outcome", "decisive"),
    [
        (READ + "print(a, b); print((b - a) / a)", "Crashes fell by 25% in 2020.", "passed", True),
        (READ + "print(f'fall: {(a - b) / a:.1%}')", "Crashes fell by 40%.", "failed", True),
        (READ + "print(2020, (a - b) / a)", "Crashes fell by 40% in 2020.", "failed", True),
        (READ + "print(a, (a - b) / a)", "From 120, crashes fell by 40%.", "passed", False),
        (READ + "print('fell:', b < a)", "Crashes fell.", "passed", True),
        (READ + "print('rows', 2); print(a - b)", "Crashes fell by 40.", "failed", True),
        (READ + "print(f'before {a}, after {b}')", "The gap grew to 4.6 in three months.", "ran", False),
        (READ + "print(a); print(b)", "The gap grew to 4.6.", "ran", False),
        (READ + "print('n', a); print('dtype: int')", "The gap grew to 4.6.", "ran", False),
        (READ + "print(b > a)", "Crashes rose.", "failed", True),
        (READ + "print(a - b)", "Crashes fell.", "passed", False),
        (READ + "print('25%')", "Crashes fell by 25%.", "passed", False),
        (READ + "print(round(a / b, 1))", "The ratio is 1.33.", "invalid", False),
        (READ + "(a - b) / a", "Crashes fell by 25%.", "passed", True),
        (READ + "0.25", "Crashes fell by 25%.", "passed", False),
        (READ, "Crashes fell by 25%.", "invalid", False),
        ("x = 30 / 120; print(x)", "Crashes fell by 25%.", "passed", False),
        ("x = 30 / 120; print(x)", "Crashes fell by 40%.", "failed", False),
    ],
)
def test_the_last_line_computed_from_data_decides(body, claim, outcome, decisive):
    result = run(body, against=claim)
    assert (result.outcome, result.decisive) == (outcome, decisive), result
    assert result.data == ({"crashes.csv": "abc"} if "open" in body else {})


@contained
def test_a_crash_on_data_shows_its_error_and_refutes_nothing():
    result = run(READ + "print({}['deaths'])")
    assert (result.outcome, result.decisive) == ("invalid", False)
    assert "KeyError: 'deaths'" in result.detail
    assert "line 3" in result.output


@contained
def test_reading_the_subject_verifies_nothing():
    subject = Source("crashes.csv", DATA.text, "abc", "subject")
    assert not run(READ + "print((a - b) / a)", sources=[subject]).decisive


@contained
@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("while True: pass", "limit of"),
        ("import time; time.sleep(60)", "limit of 3 s"),
        ("x = bytearray(2**30)", "512 MB of memory"),
        ("while True: print('x' * 9999)", "1 MB of output"),
        ("import os; os.fork()", "PermissionError"),
        ("open('big', 'wb').truncate(2**30)", "too large"),
        ("open('crashes.csv', 'w')", "crashes.csv"),
        ("open('/dev/big', 'w')", "Read-only"),
    ],
)
def test_code_is_held_to_its_limits(body, says):
    result = run(body, cpu_seconds=1)
    assert result.outcome == "invalid"
    assert says in result.detail
    assert len(result.output) < 20_000


@contained
def test_code_reaches_no_file_server_or_variable_of_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_SECRET", "1")
    private = tmp_path / "private.txt"
    private.write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tests = (
            "import os, socket, threading\n"
            f"assert not os.path.exists({str(private)!r})\n"
            "assert 'SOME_SECRET' not in os.environ\n"
            f"assert socket.socket().connect_ex({server.getsockname()}) != 0\n"
            "thread = threading.Thread(target=open('scratch', 'w').close); thread.start(); thread.join()"
        )
        assert run("pass", tests).outcome == "passed"


@contained
def test_the_users_environment_brings_its_packages():
    assert run("import click", "assert click").outcome == "failed"
    assert run("import click", "assert click", python=sys.prefix).outcome == "passed"
    assert run("import click", "assert click", python="/no/such/python").outcome == "not_run"


def test_without_a_sandbox_code_runs_only_once_approved(monkeypatch):
    monkeypatch.setattr(sandbox, "_obstacle", lambda: "Install bubblewrap.")
    refused = run(READ + "print((a - b) / a)")
    assert refused.outcome == "not_run"
    assert "Install bubblewrap" in refused.detail
    assert run(READ + "print((a - b) / a)", approved=True).decisive
