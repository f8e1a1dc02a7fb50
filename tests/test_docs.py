"""The manual's examples work, and its links lead somewhere."""

import re
import shlex
import shutil
import sqlite3
from pathlib import Path

import click
import pytest

from naysay.cli.main import cli
from naysay.providers import scripted
from naysay.store.database import Database
from support.examples import load, load_toml_example, without_delay

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHIPPED = sorted(path for path in ROOT.glob("examples/*/*.toml") if path.name != "pyproject.toml")


def examples(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S), 1
        )
    ]


@pytest.mark.parametrize("text", examples("toml"))
def test_a_toml_example_loads(text, tmp_path):
    assert load_toml_example(text, tmp_path)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_shipped_example_loads(path):
    assert load(path)


@pytest.mark.parametrize("text", examples("json"))
def test_a_script_example_loads(text, tmp_path):
    (tmp_path / "script.json").write_text(text)
    assert scripted.load(str(tmp_path / "script.json")).replies


@pytest.mark.parametrize("text", examples("python"))
def test_a_python_example_runs(text, capsys, monkeypatch):
    without_delay(monkeypatch)
    exec(text, {})
    assert bool(capsys.readouterr().out) == ("print(" in text)


@pytest.mark.parametrize("text", examples("sql"))
def test_a_query_runs_on_the_golden_recording(text, tmp_path):
    copy = shutil.copy(ROOT / "tests/store/golden/format-1.db", tmp_path)
    # Opening it brings its views up to this release's.
    with Database(Path(copy)) as database:
        database.query("SELECT 1")
    assert sqlite3.connect(copy).execute(text).description


@pytest.mark.parametrize("text", examples("sh"))
def test_a_shell_example_names_real_commands_flags_and_files(text):
    for line in re.split(r"\n|&&", text):
        words = shlex.split(line, comments=True)
        assert all((ROOT / word).exists() for word in words if word.startswith("examples/"))
        if "naysay" in words[:5] and words[0] in ("naysay", "uv"):
            command, words = cli, words[words.index("naysay") + 1 :]
            while isinstance(command, click.Group) and words and not words[0].startswith("-"):
                command = command.get_command(click.Context(command), words.pop(0))
            flags = {flag for parameter in command.params for flag in parameter.opts}
            assert {word for word in words if re.match(r"--?\w", word)} <= flags


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
