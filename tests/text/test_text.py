from naysay.text import printable, storable, words


def test_nothing_printable_can_act_on_a_terminal():
    assert printable("a\x1b]52;c;x\x07\x9bb\n") == "a\ufffd]52;c;x\ufffd\ufffdb\n"


def test_a_lone_surrogate_is_replaced():
    assert storable("a\ud800b") == "a\ufffdb"


def test_scripts_without_spaces_give_character_pairs():
    assert words("Tokyo 東京都") == ["tokyo", "東京", "京都"]
