"""Studies on scripted seats: sums for tasks, and one reply that suits every phase of every protocol."""

import json
import re
from pathlib import Path

from naysay.analysis.study.config.saved_plan import settled
from naysay.analysis.study.config.study_file import load_study_file
from naysay.analysis.study.report.as_json import findings_json
from naysay.analysis.study.report.findings import findings_of_study
from naysay.analysis.study.run.runner import StudyRun
from naysay.providers.base import Host
from support.commands import naysay
from support.seats import Seats, say

NOWHERE = "http://127.0.0.1:1"
_AGREEABLE = {"parts": [], "draft": 1, "ready": True, "needs_correction": False, "claims": [], "best": "T1"}


def sums(count):
    return [{"id": f"t{n}", "prompt": f"What is {n} plus 1000?", "expected": n + 1000} for n in range(count)]


def number_of(prompt):
    return int(re.search(r"What is (\d+) plus", prompt)[1])


def answer(prompt, right=True, **record):
    """With a record only where the prompt asks for one."""
    text = f"I added the two numbers.\nFINAL: {number_of(prompt) + (1000 if right else 2000)}"
    return say(text, **_AGREEABLE | record) if "json" in prompt.lower() else text


def write_study(tasks, conditions, more="", url=NOWHERE, seat_keys="", top=""):
    """`single` is the model `solo`, and the others are `one`, `two` and `hub`."""
    Path("tasks.json").write_text(json.dumps({"tasks": tasks}))
    tables = {"[single]": ["solo"], "[[seats]]": ["one", "two"], "[hub]": ["hub"]}
    seats = "".join(
        f'{table}\nmodel = "compat/{name}"\nbase_url = "{url}/v1"\n{seat_keys}\n'
        for table, names in tables.items()
        for name in names
    )
    head = f'tasks = "tasks.json"\nconditions = {json.dumps(conditions)}\n{top}\n'
    Path("study.toml").write_text(f"{head}{seats}[panel]\nmax_parts = 1\nmax_rounds = 1\n{more}\n")
    return Path("study.toml")


async def sit(database, path, seats):
    """One sitting. `seats` is a function for `Seats`, or any `Models`."""
    plan = settled(database, load_study_file(path))
    sitting = StudyRun(database, plan, Seats(seats) if callable(seats) else seats, Host(), unsafe_code=True)
    await sitting.prepare()
    await sitting.run(lambda outcome: None)
    return sitting


def reported(database, sitting):
    return findings_json(findings_of_study(database, sitting.plan.id))


def study(*arguments):
    return naysay("study", *arguments)


def verdicts(database):
    rows = database.query("SELECT task, condition, verdict, given, session FROM study_runs ORDER BY session")
    return [tuple(row) for row in rows]
