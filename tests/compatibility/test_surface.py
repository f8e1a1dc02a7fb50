"""Everything that the first release offered by name is still offered."""

import inspect
import json
from pathlib import Path

import pytest

from naysay.analysis.study.config.study_file import StudyFile
from naysay.config.user_config import UserConfig
from naysay.providers.scripted import ScriptedReply
from support import surface

FROZEN = json.loads((Path(__file__).with_name("first_release") / "surface.json").read_text())


@pytest.mark.parametrize(
    ("part", "describe"),
    [
        ("names", surface.public_objects),
        ("api_options", surface.api_options),
        ("command_line", surface.command_line),
        ("settings", surface.settings),
    ],
)
def test_nothing_is_gone(part, describe):
    assert sorted(set(FROZEN[part]) - set(describe())) == []


def test_no_view_has_lost_a_column(database, tmp_path):
    assert sorted(set(FROZEN["view_columns"]) - set(surface.view_columns(tmp_path / "naysay.db"))) == []


@pytest.mark.parametrize(
    ("model", "keys"),
    [
        (ScriptedReply, "text record reasoning seat role phase origin"),
        (UserConfig, "seats hub rosters theme keys"),
        (
            StudyFile,
            "tasks limit conditions seed budget_usd parallel match max_samples prompts sandbox "
            "roster seats hub single panel a2acw sweep",
        ),
    ],
)
def test_scripts_user_configs_and_study_files_keep_their_keys(model, keys):
    assert set(keys.split()) <= set(model.model_fields)


@pytest.mark.parametrize("name", FROZEN["signatures"])
def test_a_call_written_for_the_first_release_binds_as_it_did(name):
    public = surface.public_objects()[name]
    if hasattr(public, "model_rebuild"):
        # A model that is built on first use has no real signature until then.
        public.model_rebuild()
    now = inspect.signature(public)
    named = [parameter for parameter in FROZEN["signatures"][name] if not parameter[1].startswith("VAR_")]
    for given in (named, [parameter for parameter in named if parameter[2]]):
        for by_position in ({"POSITIONAL_ONLY"}, {"POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"}):
            positional = [key for key, kind, _ in given if kind in by_position]
            keywords = {key: key for key, kind, _ in given if kind not in by_position}
            assert now.bind(*positional, **keywords).arguments == {key: key for key, *_ in given}
    open_ended = {kind for _, kind, _ in FROZEN["signatures"][name] if kind.startswith("VAR_")}
    assert open_ended <= {parameter.kind.name for parameter in now.parameters.values()}
