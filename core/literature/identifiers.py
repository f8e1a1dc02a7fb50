"""Reading a DOI or an arXiv id, however it is written."""

import re
from urllib.parse import unquote

_DOI_PREFIX = re.compile(r"^(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:?\s*)+", re.I)
# A DOI may hold any character, but real ones keep to these. Anything else could be text being sent out.
_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/[\w.\-;:()/<>\[\]+#,&=~*']{1,150}", re.A)
_ARXIV_PREFIX = re.compile(
    r"^(?:(?:https?://)?(?:www\.)?arxiv\.org/(?:abs|pdf)/|arxiv:?\s*|10\.48550/arxiv\.)", re.I
)
ARXIV_ID = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]{2,10}(?:\.[A-Z]{2})?/\d{7}"


def doi_of(written: str) -> str | None:
    """Return the DOI in lower case, or None if the text is not just a DOI."""
    doi = _DOI_PREFIX.sub("", unquote(written.strip())).rstrip(".,;").lower()
    return doi if _DOI.fullmatch(doi) and not {".", ".."} & set(doi.split("/")) else None


def arxiv_id_of(written: str) -> str | None:
    """Return the id without its version, or None if the text is not just an arXiv id or arXiv's DOI."""
    bare = _ARXIV_PREFIX.sub("", doi_of(written) or written.strip())
    found = re.fullmatch(rf"({ARXIV_ID})(?:v\d+)?(?:\.pdf)?", bare, re.A)
    return found[1] if found else None
