from hypothesis import given
from hypothesis import strategies as st

from naysay.session.values import Source
from naysay.sources.passages import GAP, Excerpt, best_passages

FILLER = "Nothing of note happened on the road that day. " * 9
TEXT = "\n\n".join([FILLER] * 20 + ["The camera at Elm was moved. " * 14] + [FILLER] * 20)
SOURCE = Source("log.txt", TEXT, "0")


def test_a_source_that_fits_goes_in_whole():
    assert best_passages(SOURCE, "cameras", len(TEXT)) == Excerpt(TEXT, "")


def test_the_best_match_comes_with_the_opening_and_both_are_named():
    excerpt = best_passages(SOURCE, "Were the cameras moved?", 1400)
    assert excerpt.parts == "lines 1–4, 41–42"
    assert excerpt.text.partition(GAP)[2].startswith("The camera at Elm")


def test_a_small_table_that_does_not_fit_keeps_its_columns():
    table = Source("t.csv", "id,name\n" + "1,Elm\n" * 500, "0", form="table")
    assert "500 rows" in (text := best_passages(table, "", 300).text)
    assert "id,name" in text


@given(st.integers(-1, 3000), st.text(max_size=20), st.sampled_from([TEXT, "x" * 5000, "事故\n" * 2000]))
def test_an_excerpt_fits_and_is_the_sources_own_text(chars, query, text):
    excerpt = best_passages(Source("s", text, "0"), query, chars)
    assert len(excerpt.text) <= max(0, chars)
    assert excerpt.parts
    assert all(part in text for part in excerpt.text.split(GAP))
