import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.checks.arithmetic import check_arithmetic
from naysay.checks.figures import compare, figures_in

TRUE_FIGURES = [
    ("45/120", "Von 120 Booten waren 45 verspätet, also 37,5 %."),
    ("10/80", "Of 80 crossings 10 were late, a share of 12,5%."),
    ("45/120", "Von 120 Booten waren 45 verspätet, also 37,5 Prozent."),
    ("45/120", "Sur 120 bateaux, 45 étaient en retard, soit 37,5\xa0%."),
    ("45/120", r"Von 120 waren 45 verspätet, also $37{,}5\,\%$."),
    ("45/120", "Der Anteil ist 0,375."),
    ("45/120", "Of 120 boats 45 were late (37·5%)."),
    ("45/120", "120 tekneden 45'i gecikti, yani %37,5."),
    ("45/120", "Von 120 Booten waren 45 verspätet, also mehr als 30 %."),
    ("90/120", "Von 120 Booten waren in 3 Wochen 90 verspätet, also drei Viertel."),
    ("90/120", "Of 120 boats 90 were late, or ¾."),
    ("(90-120)/120", "Die Unfälle sanken von 120 auf 90, um 25 %."),
    ("1200 + 950 + 13100", "1.200, 950 und 13.100 Fahrgäste ergeben 15.250."),
    ("2469/2", "Im Mittel sind es 1.234,5 Fahrgäste."),
    ("2469/2", "La moyenne est de 1 234,5 passagers."),
    ("2469/2", "Im Mittel sind es 1'234.5 Fahrgäste."),
    ("2469/2", "Im Mittel sind es 1’234,5 Fahrgäste."),
    ("600000*2", "Es kostet 1.200.000 Euro."),
    ("600000*2", "Es kostet 1,2 Mio. Euro."),
    ("600000*2", "It costs 1 200 000 euros."),
    ("600000*2", "It costs ₹12,00,000."),
    ("4,5 * 3", "Drei Fahrten zu 4,5 km sind 13,5 km."),
    ("(1,5) * 3 = 4,5", "Es sind 4,5 Stunden."),
    ("mean(1,5; 2,5; 3,5)", "Das Mittel ist 2,5."),
    ("round(2/3,2)", "It is 0.67."),
    ("1 200 * 3", "It is 3600."),
    ("12,5 % von 80", "Es sind 10 Boote."),
    ("45/120", "120艘船中有45艘晚点，即37.5%。"),
    ("４５／１２０", "１２０艘船中有４５艘晚点，即３７．５％。"),
    ("45/120", "一百二十艘船中有四十五艘晚点，占百分之三十七点五。"),
    ("45/120", "120艘船中有45艘晚点，占八分之三。"),
    ("45/120", "120艘船中有45艘晚点，超过30%。"),
    ("(90-120)/120", "从120到90，变化为-25%。"),
    ("6000*2", "共有1.2万名乘客。"),
    ("6000*2", "共有1万2000名乘客。"),
    ("6000*2", "共有１２，０００名乘客。"),
    ("60000000*2", "共有一亿二千万名乘客。"),
    ("6*2", "全程12千米。"),
    ("45/120", "تأخر ٤٥ من ١٢٠ قاربًا، أي ٣٧٫٥٪"),
    ("45/120", "१२० में से ४५, यानी ३७.५%"),
    ("3/1200", "3 von 1200 sind 2,5 ‰."),
]


@pytest.mark.parametrize(("body", "claim"), TRUE_FIGURES)
def test_a_true_figure_passes_in_any_notation(body, claim):
    result = check_arithmetic(body, claim)
    assert (result.outcome, result.decisive) == ("passed", True), result


@pytest.mark.parametrize(
    ("body", "claim", "figure"),
    [
        ("45/120", "Von 120 Booten waren 45 verspätet, also 47,5 %.", "47,5 %"),
        ("45/120", "Von 120 Booten waren 45 verspätet, also 37,9 %.", "37,9 %"),
        ("6/120", "Von 120 Booten waren 6 verspätet, also 37,5 %.", "37,5 %"),
        ("1200 + 950", "1.200 und 950 Fahrgäste ergeben 2.250.", "2.250"),
        ("500 * 3", "3 boats of 500 carry 1,200.", "1,200"),
        ("45/120", "１２０艘船中有４５艘晚点，即４７．５％。", "47.5%"),
        ("6000*2", "2艘船各载6000人，共1.5万人。", "1.5万"),
    ],
)
def test_a_figure_that_is_wrong_in_every_notation_fails(body, claim, figure):
    result = check_arithmetic(body, claim)
    assert (result.outcome, result.decisive) == ("failed", True), result
    assert result.detail.endswith(f"not {figure}")


@pytest.mark.parametrize(
    ("body", "claim"),
    [
        ("600 * 2", "2 Boote mit je 600 Plätzen fassen 1.200 Fahrgäste."),
        ("9/8", "9 durch 8 ist 1,125."),
        ("1.200 + 950", "Zusammen sind es 2150."),
        ("50 * 2", "On day 3 100 boats sailed."),
    ],
)
def test_a_figure_that_is_true_in_its_less_likely_reading_passes_and_settles_nothing(body, claim):
    result = check_arithmetic(body, claim)
    assert (result.outcome, result.decisive) == ("passed", False), result


@pytest.mark.parametrize(
    ("body", "claim"),
    [
        ("45/120", "Из 120 лодок опоздали 45, то есть 37,5 процента."),
        ("600000*2", "Cela coûte 1,2 millions."),
        ("600000*2", "It costs 12 lakh."),
        ("(90-120)/120", "Les accidents ont baissé de 120 à 90, soit de 25 %."),
    ],
)
def test_a_figure_whose_words_are_not_read_never_fails(body, claim):
    assert check_arithmetic(body, claim).outcome == "invalid"


def test_output_of_code_is_compared_with_each_reading():
    sure = compare(figures_in("Im Mittel 4,6 Punkte."), figures_in("4.6"))
    unsure = compare(figures_in("Es sind 15.250 Fahrgäste."), figures_in("15250"))
    assert sure.confirmed and not sure.doubted
    assert unsure.confirmed == unsure.doubted != []


@given(
    st.integers(3, 10**9),
    st.integers(0, 4),
    st.sampled_from([",.", ".,", " ,", " .", "'.", "’,", "\xa0,", "\u202f,"]),
    st.sampled_from(["0123456789", "０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩"]),
)
def test_no_true_figure_fails(number, places, marks, digits):
    written = f"{number / 10**places:,.{places}f}".translate(str.maketrans(",.0123456789", marks + digits))
    body = f"({number * 7 + 14}/7 - 2) / {10**places}"
    assert check_arithmetic(body, f"Ergebnis: {written}").outcome == "passed"


@given(*[st.text("0123 ,.'·%，万亿十点分之一二½(;)+", max_size=16)] * 2)
def test_any_notation_gets_an_outcome(body, claim):
    assert check_arithmetic(body, claim).outcome in ("passed", "failed", "invalid")
