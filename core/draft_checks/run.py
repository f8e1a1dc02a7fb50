"""Running every check of a draft. The functions block, so call them in a thread from async code."""

from collections.abc import Callable, Iterable
from pathlib import Path

from naysay.config.models import ReadOptions
from naysay.draft_checks.findings import DraftResult
from naysay.draft_checks.p_values import check_statistics
from naysay.session.values import Source
from naysay.sources import read_sources


def check_files(paths: Iterable[Path], options: ReadOptions | None = None) -> DraftResult:
    """Read files or folders and check them. Raises `UsageError` for one that cannot be read.

    The result's sources only list their figures. For a session, read the files with `read_sources`.
    """
    return check_sources(
        source
        for path in dict.fromkeys(paths)
        for source in read_sources(path, "subject", options, with_pixels=False)
    )


def check_sources(sources: Iterable[Source]) -> DraftResult:
    result = DraftResult(list(sources))
    check_statistics(result)
    return result


def check_literature(
    result: DraftResult, progress: Callable[[int, int], None] = lambda done, total: None
) -> DraftResult:
    """Add the `reference` check to a result. It sends the references to the literature services."""
    from naysay.draft_checks.references import check_references

    check_references(result, progress)
    return result
