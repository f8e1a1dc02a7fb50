"""A Stata data file as a table, with both the codes and the labels of its values."""

import io
import warnings

from naysay.session.values import Region
from naysay.sources.content import Content, SourceFile, refused_if_damaged, some_of
from naysay.sources.table_summary import DIGEST_CHARS, LARGE_TABLE_CHARS, digest_of
from naysay.text import one_line


def read_stata(file: SourceFile) -> list[Content]:
    import pandas
    from pandas.io.stata import StataReader

    with (
        refused_if_damaged(file.path, "a Stata file"),
        warnings.catch_warnings(record=True, action="always") as warned,
        StataReader(io.BytesIO(file.data), convert_categoricals=False) as reader,
    ):
        table, title = reader.read(), reader.data_label
        meanings, label_sets = reader.variable_labels(), reader.value_labels()
        # pandas has no public way to ask which set of labels a variable uses.
        set_names = dict(zip(table.columns, reader._lbllist, strict=True))
        marked = pandas.read_stata(io.BytesIO(file.data), convert_categoricals=False, convert_missing=True)
    notes, labelled = [], []
    if any(issubclass(warning.category, UnicodeWarning) for warning in warned):
        notes.append("Some of its text is not UTF-8, and was read as Latin-1.")
    for name, set_name in set_names.items():
        if labels := label_sets.get(set_name):
            column = f"{name}_label"
            while column in table:
                column += "_"
            table = table.assign(**{column: table[name].map(labels)})
            labelled.append(f"“{column}”")
    if labelled:
        notes.append(f"Values keep their codes, and their labels were added as {some_of(labelled)}.")
    if lettered := [
        f"“{name}”"
        for name in marked
        if marked[name].dtype == object and any(map(_is_lettered, marked[name]))
    ]:
        notes.append(f"Missing values .a to .z were read as empty, like “.”, in {some_of(lettered)}.")
    if described := [f"{name} is “{one_line(meaning, 80)}”" for name, meaning in meanings.items() if meaning]:
        notes.append(f"Variable labels: {some_of(described, 30)}.")
    for name in table.select_dtypes("float"):
        # A column of whole numbers becomes floats as soon as one is missing.
        if ((values := table[name].dropna()) % 1 == 0).all() and (values.abs() < 2**53).all():
            table[name] = table[name].astype("Int64")
    text = table.to_csv(index=False, lineterminator="\n")
    digest = digest_of(text, DIGEST_CHARS, title) if len(text) > LARGE_TABLE_CHARS else ""
    name = file.path.name
    regions = [Region(0, "variable names", name), Region(text.find("\n") + 1, "", name, 1, "row")]
    return [Content(text, "table", notes, digest, regions=regions, name_ending=".csv")]


def _is_lettered(value: object) -> bool:
    return getattr(value, "string", ".") != "."
