"""Where the literature services are. Only the real environment can move one, never a file or a log."""

from urllib.parse import urlsplit

from naysay.providers.auth import environment

ADDRESSES = {
    "OpenAlex": "https://api.openalex.org",
    "Crossref": "https://api.crossref.org",
    "arXiv": "https://export.arxiv.org",
}


def variable_of(service: str) -> str:
    return f"{service.upper()}_BASE_URL"


def address_of(service: str) -> str:
    return (environment.exported(variable_of(service)) or ADDRESSES[service]).rstrip("/")


def recipients() -> str:
    """Name the services for the user, with the host of any that has been moved."""
    names = [
        name if address_of(name) == usual else f"{name} (at {urlsplit(address_of(name)).hostname})"
        for name, usual in ADDRESSES.items()
    ]
    return f"{', '.join(names[:-1])} and {names[-1]}"
