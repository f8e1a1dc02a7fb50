from naysay.text import printable, storable, sum_of_money, words


def test_nothing_printable_can_act_on_a_terminal():
    assert printable("a\x1b]52;c;x\x07\x9bb\n") == "a\ufffd]52;c;x\ufffd\ufffdb\n"


def test_a_lone_surrogate_is_replaced():
    assert storable("a\ud800b") == "a\ufffdb"


def test_scripts_without_spaces_give_character_pairs():
    assert words("Tokyo 東京都") == ["tokyo", "東京", "京都"]


def test_a_sum_of_money_has_whole_cents_and_loses_no_digit():
    assert [*map(sum_of_money, (5, 100, 0.6, 2.5, 0.001, 1234567))] == [
        "$5",
        "$100",
        "$0.60",
        "$2.50",
        "$0.001",
        "$1234567",
    ]
