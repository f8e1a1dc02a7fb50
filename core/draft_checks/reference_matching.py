"""Whether a reference and a service's record describe the same work, by the words that they share."""

import re

from naysay.draft_checks.cited_works import CitedWork, plain
from naysay.literature.works import Work
from naysay.text import STOP_WORDS, words

_NOTICE_PREFIX = re.compile(r"^\W*(?:retracted|withdrawn)(?: article)?\s*:\s*", re.I)
_ENGLISH = {"the", "of", "and", "for", "with"}
_NOT_TITLE = {
    "journal",
    "proceedings",
    "conference",
    "transactions",
    "press",
    "university",
    "annals",
    "symposium",
}


def _stems(text: str) -> set[str]:
    """Words cut to five letters, so that plurals and British spellings match."""
    return {word[:5] for word in words(plain(text)) if word not in STOP_WORDS and len(word) > 1}


def _share(part: str, whole: str) -> float:
    stems = _stems(part)
    return len(stems & _stems(whole)) / len(stems) if stems else 0.0


def _titles(work: Work) -> list[str]:
    return [_NOTICE_PREFIX.sub("", title) for title in (work.title, *work.other_titles) if title]


def titles_differ(cited: CitedWork, work: Work) -> bool:
    """Whether nothing in the reference shows that it means the work that its identifier names."""
    if not work.title or _has_title(cited, work):
        return False
    if cited.source.form == "pdf":
        # A page's end can part an entry from its title, which then stands after the last DOI.
        before = re.split(r"10\.\d{4,9}/", cited.source.text[max(0, cited.start - 500) : cited.start])[-1]
        if any(_share(title, f"{before} {cited.text}") >= 0.9 for title in _titles(work)):
            return False
    return bool(stated_title(cited, work)) or not has_author_and_year(cited, work)


def _has_title(cited: CitedWork, work: Work) -> bool:
    """Whether the reference gives the work's title, allowing for slips and a subtitle on one side only."""
    titles = _titles(work)
    if any(_share(title, cited.title or cited.text) >= 0.7 for title in titles):
        return True
    stated = stated_title(cited, work)
    # A chapter may be cited by its book's DOI, and a book by a chapter's.
    in_book = any(_share(title, cited.text) == 1 for title in titles)
    return in_book or any(_share(stated, title) >= 0.7 for title in (*titles, work.venue))


def has_author_and_year(cited: CitedWork, work: Work) -> bool:
    years = [int(year) for year in re.findall(r"(?<!\d)\d{4}(?!\d)", cited.text)]
    surname = words(plain(work.authors[0]))[-1:] if work.authors else []
    near = work.year is None or any(abs(year - work.year) <= 1 for year in years)
    return near and bool(surname) and surname[0] in words(cited.text)


def is_same(cited: CitedWork, work: Work) -> bool:
    """The stricter test for a search result, which has no identifier to vouch for it."""
    stated = stated_title(cited, work)
    return has_author_and_year(cited, work) and any(
        _share(title, cited.text) >= 0.9 and (not stated or _share(stated, title) >= 0.8)
        for title in _titles(work)
    )


def stated_title(cited: CitedWork, work: Work) -> str:
    """The title in a reference, or nothing for a style that gives none, as many in physics do."""
    if cited.title:
        return cited.title
    after_year = re.search(r"^[^()]{0,600}?\(\d{4}[a-z]?\)[.,]? ([^\d].{10,}?)[.?!](?: |$)", cited.text)
    phrases = [*([after_year[1]] if after_year else []), *re.split(r"[.?!;]\s|[\"“”]|``|''", cited.text)]
    for phrase in phrases:
        written = [
            word for word in re.findall(r"[^\W\d_]{3,}", phrase) if word not in ("and", "van", "von", "der")
        ]
        names = phrase.count(",") >= 1 and not any(word.islower() for word in written)
        venue = _NOT_TITLE & set(words(phrase)) or _share(phrase, work.venue) >= 0.7
        if len(written) >= 3 and not (names or venue or _share(phrase, " ".join(work.authors)) >= 0.7):
            return str(phrase.strip(" ,"))
    return ""


def may_be_translated(cited: CitedWork, work: Work) -> bool:
    """Whether the author and year agree, and one title reads as English while the other does not."""
    english = [bool(_ENGLISH & set(words(title))) for title in (stated_title(cited, work), work.title)]
    return has_author_and_year(cited, work) and english[0] != english[1]
