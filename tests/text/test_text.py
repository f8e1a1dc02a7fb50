import pytest

from naysay.errors import UsageError
from naysay.formats.text_file import decode
from naysay.text import printable, storable, words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_alike_however_it_was_saved(encoding):
    assert decode("café costs €3\r\nor so\r\n".encode(encoding), "a.txt") == "café costs €3\nor so\n"


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(UsageError, match=r"a\.bin is a binary file"):
        decode(bytes(range(256)) * 4, "a.bin")


def test_nothing_printable_can_act_on_a_terminal():
    assert printable("a\x1b]52;c;x\x07\x9bb\n") == "a\ufffd]52;c;x\ufffd\ufffdb\n"


def test_a_lone_surrogate_is_replaced():
    assert storable("a\ud800b") == "a\ufffdb"


def test_scripts_without_spaces_give_character_pairs():
    assert words("Tokyo 東京都") == ["tokyo", "東京", "京都"]
