"""Loading the manual's examples and installing the example plugin, of this release or an earlier one."""

import sys
import tomllib

from naysay.analysis.study.config.study_file import load_study_file
from naysay.config.session_spec import build_spec
from naysay.config.user_config import load_user_config
from naysay.engine.launch import checked
from naysay.paths import config_path
from naysay.providers import scripted


def load(path):
    """Check a study or session file as far as can be done with no provider. Return its arms or seats."""
    if "tasks" in tomllib.loads(path.read_text()):
        return load_study_file(path).arms
    spec = build_spec(path)
    spec = build_spec(path, question=spec.question or "Why?", seats=spec.seats or ["manual"] * 2)
    return checked(spec)[0].seats


def load_toml_example(text, folder):
    """Load a user config, study or session, and return something true if it held what it should."""
    table = tomllib.loads(text)
    if table.keys() & {"theme", "rosters"}:
        config_path().parent.mkdir()
        config_path().write_text(text)
        return load_user_config().theme == table.get("theme")
    if "tasks" in table:
        tasks = '{"question": "What is 2 + 2?", "answer": "4"}'
        (folder / table["tasks"]).write_text(tasks if table["tasks"].endswith("l") else f"[{tasks}]")
    (folder / "example.toml").write_text(text)
    return load(folder / "example.toml")


def without_delay(monkeypatch):
    real = scripted.load
    monkeypatch.setattr(scripted, "load", lambda name: real(name).model_copy(update={"delay": 0}))


def install_plugin(plugin, folder, monkeypatch):
    """Write what installing the straw poll would write."""
    declared = tomllib.loads((plugin / "pyproject.toml").read_text())["project"]["entry-points"]
    metadata = folder / "site" / "straw_poll-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: straw-poll\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        f"[naysay.protocols]\npoll = {declared['naysay.protocols']['poll']}\n"
    )
    monkeypatch.syspath_prepend(plugin)
    monkeypatch.syspath_prepend(metadata.parent)
    # Two releases' copies share the name. Setting it first makes the undo remove this copy again.
    monkeypatch.setitem(sys.modules, "straw_poll", None)
    del sys.modules["straw_poll"]
