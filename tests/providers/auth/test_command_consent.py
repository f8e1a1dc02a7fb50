import pytest

from naysay.errors import UsageError
from naysay.providers.auth.command_consent import require_consent
from naysay.providers.base import Host


def asking(asked, answer=True):
    async def consent(question):
        asked.append(question)
        return answer

    return Host(consent)


async def test_a_yes_is_remembered_for_that_command_and_environment_alone():
    asked = []
    for command, env in [(["a", "b"], {}), (["a", "b"], {}), (["a b"], {}), (["a", "b"], {"X": "1"})]:
        await require_consent(command, "a server", asking(asked), env)
    assert [question.splitlines()[1].strip() for question in asked] == ["a b", "'a b'", "X=1 a b"]


async def test_a_no_is_an_error_and_is_not_remembered():
    asked = []
    for _ in range(2):
        with pytest.raises(UsageError, match="Nothing was run"):
            await require_consent(["a"], "a server", asking(asked, False))
    assert len(asked) == 2


async def test_a_script_of_the_same_name_in_another_folder_is_asked_about(tmp_path, monkeypatch):
    asked = []
    for folder in (tmp_path / "one", tmp_path / "two"):
        folder.mkdir()
        (folder / "server.py").touch()
        monkeypatch.chdir(folder)
        await require_consent(["python", "server.py"], "a server", asking(asked))
    assert len(asked) == 2


async def test_trust_in_one_imported_session_does_not_reach_others():
    await require_consent(["a"], "a server", Host(trusted=frozenset({"command:a"})))
    with pytest.raises(UsageError):
        await require_consent(["a"], "a server", Host())
