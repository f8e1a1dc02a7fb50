"""Finding the works that a draft cites: in reference lists, in BibTeX entries, and as DOIs in its text."""

import html
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from naysay.draft_checks.reference_lists import entry_spans
from naysay.literature.identifiers import ARXIV_ID, arxiv_id_of, doi_of
from naysay.session.values import Source

# A PDF may break the line inside a DOI's prefix.
_DOI = re.compile(r"(?<![\w.])(10\.\s?\d{4,9}(?:/|%2[Ff])\s?[^\s\"“”{}?|\\]+)(?=(\n[^\s\"{}]+)?)")
_ARXIV = re.compile(rf"(?:arxiv(?:\.org/(?:abs|pdf)/|[: ]\s?)|\babs/)({ARXIV_ID})", re.I)
# A ratio such as 10.1234/56 is no DOI.
_MENTION = re.compile(r"(?<![\w.])10\.\d{4,9}/(?![\d.]{1,6}(?![\w.-]))\S{1,200}")
# What publishers' addresses add after a DOI.
_PAGE_SUFFIX = re.compile(r"(?:/(?:full|abstract|e?pdf|html|meta)|(?:\.full)?\.pdf|\.full|/)$")


@dataclass(frozen=True)
class CitedWork:
    source: Source
    start: int
    quote: str
    # The reference without markup. Empty for a DOI in running text, which is never sent anywhere.
    text: str = ""
    # Known only for a BibTeX entry.
    title: str = ""
    # The readings of its DOI, likeliest first. There are two where a line may have broken inside it.
    dois: tuple[str, ...] = ()
    arxiv_id: str | None = None


def cited_works(sources: Sequence[Source]) -> list[CitedWork]:
    """A bibliography's entries count only if the draft cites them, unless it cites none of them."""
    works: list[CitedWork] = []
    entries: list[tuple[str, CitedWork]] = []
    keys: set[str] = set()
    for source in sources:
        if source.form in ("text", "pdf"):
            found, prose = _bibtex_entries(source)
            entries += found
            works += _in_prose(source, prose)
            keys |= _citation_keys(prose) if found or source.form == "text" else set()
    cited = [work for key, work in entries if key.casefold() in keys]
    works += cited if cited and "*" not in keys else [work for _, work in entries]
    listed = {doi for work in works if work.text for doi in work.dois}
    unique: dict[tuple[str, tuple[str, ...]], CitedWork] = {}
    for work in works:
        if work.text or not listed & set(work.dois):
            unique.setdefault((work.text, work.dois), work)
    return list(unique.values())


def _citation_keys(prose: str) -> set[str]:
    arguments = re.findall(
        r"\\\w*[cC]ite\w*\*?((?:\s*(?:\[[^\]]{0,200}\]|<[^>]{0,200}>|\{[^{}]*\}))+)", prose
    )
    in_tex = [
        key for each in arguments for keys in re.findall(r"\{(.*?)\}", each, re.S) for key in keys.split(",")
    ]
    return {key.strip().casefold() for key in (*in_tex, *re.findall(r"(?<!\w)@([\w:./-]*\w)", prose))}


def _bibtex_entries(source: Source) -> tuple[list[tuple[str, CitedWork]], str]:
    """Return each entry with its key, and the source's text with the entries blanked."""
    text = source.text
    if not re.search(r"(?m)^[ \t]*@\w+\s*[{(]", text):
        return [], text
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
    entries, kept, at = [], [], 0
    for entry in parse_string(text).entries:
        raw = entry.raw or ""
        if (start := text.find(raw, at)) < 0:
            continue
        kept += [text[at:start], " " * len(raw)]
        at = start + len(raw)
        fields = {field.key.lower(): str(field.value) for field in entry.fields}
        parts = ("author", "year", "date", "title", "journal", "journaltitle", "booktitle")
        written = plain(". ".join(fields[name] for name in parts if name in fields))
        links = "\t".join(fields.get(name, "") for name in ("doi", "url", "note", "journal", "volume"))
        arxiv_id = _arxiv_id(f"{links} arXiv:{fields.get('eprint', '')}")
        title = plain(fields.get("title", ""))
        entries.append((entry.key, CitedWork(source, start, raw, written, title, _dois(links), arxiv_id)))
    return entries, "".join(kept) + text[at:]


def _in_prose(source: Source, prose: str) -> Iterator[CitedWork]:
    wrapped = source.form == "pdf"
    for start, end in entry_spans(prose):
        quote = prose[start:end]
        yield CitedWork(source, start, quote, plain(quote), "", _dois(quote, wrapped), _arxiv_id(quote))
    for mention in _MENTION.finditer(prose):
        if dois := _dois(mention[0]):
            quote = _trimmed(mention[0])
            yield CitedWork(source, mention.start(), quote, dois=dois, arxiv_id=arxiv_id_of(dois[0]))


def _dois(text: str, wrapped: bool = False) -> tuple[str, ...]:
    unescaped = re.sub(r"\{?\\textunderscore\b\s?(?:\{\}|\})?|\{\\_\}", "_", html.unescape(text))
    found = _DOI.search(re.sub(r"\\([_()\[\]<>#&%*.-])", r"\1", unescaped))
    if not found:
        return ()
    readings = [found[1] + found[2], found[1]] if wrapped and found[2] else [found[1]]
    dois = (doi_of(_PAGE_SUFFIX.sub("", _trimmed("".join(each.split())))) for each in readings)
    # bioRxiv's addresses add a version.
    return tuple(dict.fromkeys(re.sub(r"^(10\.1101/[\d.]+)v\d+$", r"\1", doi) for doi in dois if doi))


def _trimmed(doi: str) -> str:
    """Cut at a bracket that the DOI did not open, and drop the sentence's punctuation."""
    depth = 0
    for index, character in enumerate(doi):
        depth += (character in "([<{") - (character in ")]>}")
        if depth < 0:
            doi = doi[:index]
            break
    return doi.rstrip(".,;:*_'’`")


def _arxiv_id(text: str) -> str | None:
    in_doi = next(filter(None, map(arxiv_id_of, _dois(text))), None)
    found = _ARXIV.search(text)
    return in_doi or (arxiv_id_of(found[1]) if found else None)


def plain(reference: str) -> str:
    """Drop a reference's markup, addresses and accents, and join words that a line's end has broken."""
    text = re.sub(
        r"\\(?:bibitem|hypertarget|label)\s*(?:\[[^\]]*\])?\{[^{}]*\}", " ", html.unescape(reference)
    )
    text = re.sub(r"(?:https?://|\bdoi:?\s*(?=10\.))\S+|</?[a-z]+>", "", text, flags=re.I)
    text = re.sub(r"\\[`'^\"~=.]|\\[cvuHk](?=\{)|\\(?=(?:o|l|i|ss|ae|aa)\b)|(?<=[a-z])-\n(?=[a-z])", "", text)
    text = re.sub(r"\\[a-zA-Z]+|[{}*$\\]", "", text.replace("~", " "))
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return " ".join("".join(letters).split())
