"""A table in text form, such as CSV, as a source."""

from naysay.session.values import Region
from naysay.sources.content import Content, SourceFile
from naysay.sources.table_summary import DIGEST_CHARS, LARGE_TABLE_CHARS, digest_of
from naysay.sources.tables import TableReader

_MOST_REGIONS = 2000


def read_delimited(file: SourceFile) -> list[Content]:
    text, notes = file.decoded()
    content = table_content(TableReader(text, str(file.path), file.options))
    content.notes[:0] = notes
    if content.regions == [Region(0, line=1)]:
        content.regions = []
    return [content]


def table_content(reader: TableReader) -> Content:
    text, jumps = reader.as_csv()
    digest = digest_of(text, DIGEST_CHARS, reader.title) if len(text) > LARGE_TABLE_CHARS else ""
    # Past the most that are kept, no line is cited rather than a wrong one.
    regions = [
        Region(offset, line=line if count < _MOST_REGIONS else 0)
        for count, (offset, line) in enumerate(jumps[: _MOST_REGIONS + 1])
    ]
    return Content(text, "table", list(reader.notes), digest, regions=regions)
