import pytest

from naysay.checks.quotes import check_quote, find_quote
from naysay.session.values import Source

TEXT = (
    "Straße ﬁrst.\n\nThe **eﬀect** of the cam-\neras wasn’t “large” — crashes fell by 125 a year, "
    "or 2.5 percent.\nThe change was -15 in spring. Speed did not fall at the control sites. "
    "速度相机减少了事故数量。"
)


@pytest.mark.parametrize(
    ("quotation", "start"),
    [
        ("the effect of the cameras", "The **"),
        ('wasn\'t "large" - crashes   fell', "wasn’t"),
        ("“Crashes fell by 125.”", "crashes"),
        ("the effect of … crashes fell by", None),
        ("crashes fell by [...] or 2.5 percent", "crashes"),
        ("相机减少了事故数量", "相机"),
        ("change was −15 in spring", "change"),
        ("crashes fell by 12", None),
        ("25 a year, or", None),
        ("a year, or 2", None),
        ("rashes fell by", None),
        ("change was 15 in spring", None),
        ("15 in spring. Speed", None),
        ("of the cameras was", None),
        ("Speed did … fall at the control sites", None),
        ("crashes fell", None),
        ("", None),
    ],
)
def test_a_quotation_is_found_by_its_words_alone(quotation, start):
    assert find_quote(quotation, TEXT) == (start and TEXT.index(start))


def test_the_offset_is_in_the_original_of_a_long_text():
    text = "ﬁller  and\n\nspace " * 2000 + "The needle is here."
    assert find_quote("the needle is here", text) == text.index("The needle")


@pytest.mark.parametrize(
    ("quotation", "claim", "role", "outcome", "decisive", "says"),
    [
        ("crashes fell by 125 a year", "Crashes fell by 125.", "evidence", "passed", True, "r.md, line 4"),
        (
            "crashes fell by 125 a year",
            "Crashes fell by 125.",
            "subject",
            "passed",
            False,
            "verifies nothing",
        ),
        ("crashes fell by 125 a year", "The moon is cheese.", "evidence", "passed", False, "does not bear"),
        ("crashes fell by 125 a year", "Crashes fell by 300.", "evidence", "passed", False, "figure"),
        (
            "did not fall at the control sites",
            "Control sites saw a fall.",
            "evidence",
            "passed",
            False,
            "negated",
        ),
        ("crashes rose by 125 a year", "Crashes rose.", "evidence", "failed", False, "in no source"),
        ("crashes fell by 125 a year", "Crashes rose by 125.", "evidence", "passed", False, "a rise"),
        ("fell by 125 a year, or 2.5 percent", "It fell by 125, or 9%.", "evidence", "passed", False, "9%"),
        ("crashes", "Crashes fell.", "evidence", "invalid", False, "too short"),
    ],
)
def test_only_evidence_that_bears_on_the_claim_verifies(quotation, claim, role, outcome, decisive, says):
    result = check_quote(quotation, claim, [Source("r.md", TEXT, "0", role)])
    assert (result.outcome, result.decisive) == (outcome, decisive)
    assert says in result.detail


def test_evidence_counts_even_when_the_subject_repeats_it():
    sources = [Source("draft.md", TEXT, "0", "subject"), Source("r.md", TEXT, "0")]
    assert check_quote("crashes fell by 125 a year", "Crashes fell.", sources).decisive


def test_with_no_source_a_quotation_is_invalid():
    assert check_quote("crashes fell by 125", "Crashes fell.", []).outcome == "invalid"


@pytest.mark.parametrize(("quotation", "outcome"), [("儿童禁用", "passed"), ("禁用", "invalid")])
def test_a_few_chinese_characters_are_enough_to_check(quotation, outcome):
    label = Source("label.txt", "标签警告十二岁以下儿童禁用。", "hash")
    assert check_quote(quotation, "该药对儿童安全。", [label], for_reader=True).outcome == outcome
