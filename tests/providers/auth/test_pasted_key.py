import sys

import pytest

from naysay.errors import UsageError
from naysay.providers.auth import environment
from naysay.providers.auth.keys import ApiKey
from naysay.providers.auth.pasted_key import is_key, read_key
from naysay.providers.auth.saved_keys import keys_file, save_key

KEY = "sk-ant-api03-AbC_dEf-0123456789xyz0123456789"


@pytest.mark.parametrize(
    "form",
    [
        "  {}\r\n",
        "“{}”",
        "`{}`",
        "\ufeff{}\u200b",
        "ANTHROPIC_API_KEY={}",
        "export ANTHROPIC_API_KEY = '{}';",
        '$env:ANTHROPIC_API_KEY="{}"',
        '"api_key": "{}",',
        "Authorization: Bearer {}",
        "OPENAI_API_KEY={}",
    ],
)
def test_a_key_is_read_out_of_what_was_copied_with_it(form):
    read = read_key(form.format(KEY))
    assert (read.value, read.provider) == (KEY, "anthropic") and KEY not in repr(read)


def test_a_key_that_was_wrapped_over_two_lines_is_joined():
    assert read_key(f"{KEY[:30]}\n{KEY[30:]}").value == KEY


@pytest.mark.parametrize(
    ("pasted", "provider"),
    [("sk-or-v1-abcdefgh", "openrouter"), ("sk-abcdefghij", None), ("MISTRAL_API_KEY=abcdefghij", "mistral")],
)
def test_the_provider_is_told_only_where_it_is_certain(pasted, provider):
    assert read_key(pasted).provider == provider


@pytest.mark.parametrize("pasted", ["sk-ant-api03-Ab...xyz", "my private words", "clé-secrète", "KEY=", "ab"])
def test_what_is_no_key_is_refused_without_being_repeated(pasted):
    with pytest.raises(UsageError) as refusal:
        read_key(pasted)
    assert pasted not in str(refusal.value)


def test_a_question_about_keys_is_no_key():
    assert is_key(KEY)
    assert not any(map(is_key, ["xai-based models are better?", f"{KEY} is that safe?", "Why: everything"]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_replaces_the_old_key_keeps_other_lines_and_makes_the_file_private(encoding):
    keys_file().parent.mkdir()
    keys_file().write_text("# Work\nexport anthropic_api_key='old'\nGROQ_API_KEY=gsk_1 # é", encoding)
    save_key(ApiKey("ANTHROPIC_API_KEY", KEY))
    assert keys_file().read_text("utf-8") == f"# Work\nGROQ_API_KEY=gsk_1 # é\nANTHROPIC_API_KEY={KEY}\n"
    assert environment.lookup("ANTHROPIC_API_KEY") == KEY
    assert sys.platform == "win32" or keys_file().stat().st_mode & 0o777 == 0o600
