"""Sources as files and callers give them: each a path, or a table with a path and how to read it."""

from collections.abc import Callable, Iterable

from naysay.config.models import ReadOptions, SourceSpec


def split_sources(
    sources: Iterable[SourceSpec], absolute: Callable[[str], str]
) -> tuple[list[str], dict[str, ReadOptions]]:
    """The sources' paths, which are all that a plugin's `spec.sources` holds, and their options by path."""
    paths, options = [], {}
    for source in sources:
        paths.append(absolute(source.path))
        if given := source.model_dump(exclude={"path"}, exclude_none=True):
            options[paths[-1]] = ReadOptions(**given)
    return paths, options
