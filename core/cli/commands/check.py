"""naysay check"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from naysay.cli.options import json_option, print_json
from naysay.text import count_of, one_line, printable

if TYPE_CHECKING:
    from naysay.draft_checks import DraftResult
    from naysay.session.values import Source

EXAMPLES = """\b
Examples:
  naysay check draft.docx --literature
  naysay check paper/main.tex --json | jq '.findings[].place'
  naysay check draft.docx data.xlsx --text | less
"""


@click.command("check", epilog=EXAMPLES)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--text", "with_text", is_flag=True, help="Print all the text that was read.")
@click.option("--encoding", metavar="NAME", help="The text files' encoding, such as cp1250.")
@click.option(
    "--literature",
    is_flag=True,
    help="Also find retracted or misidentified references, by sending them to OpenAlex, Crossref and arXiv.",
)
@json_option
def command(
    files: tuple[Path, ...], with_text: bool, encoding: str | None, literature: bool, as_json: bool
) -> None:
    """Find p values in a draft that do not follow from their tests, with no model or key.

    Exits with 1 if it found something, and with 2 if a file could not be read.
    """
    from naysay.config.models import ReadOptions
    from naysay.draft_checks import check_files
    from naysay.formats.text_file import checked_encoding

    try:
        options = ReadOptions(encoding=checked_encoding(encoding) if encoding else None)
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--encoding") from None
    result = check_files([path.expanduser() for path in files], options)
    if literature:
        _check_literature(result)
    if as_json:
        document = result.as_json()
        if with_text:
            for entry, source in zip(document["sources"], result.sources, strict=True):
                entry["text"] = source.text
        print_json(document)
    else:
        if with_text:
            _print_texts(result.sources)
        # With --text, stdout holds the text alone.
        _print_result(result, err=with_text)
    sys.exit(1 if result.findings else 0)


def _check_literature(result: "DraftResult") -> None:
    from rich.console import Console
    from rich.progress import Progress

    from naysay.draft_checks import check_literature

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Looking up references", total=None)
        check_literature(result, lambda done, total: bar.update(task, completed=done, total=total))


def _print_texts(sources: "list[Source]") -> None:
    for source in sources:
        if len(sources) > 1:
            click.echo(printable(f"==> {source.name} <=="))
        click.echo(printable(source.text.rstrip("\n")) + "\n")


def _print_result(result: "DraftResult", err: bool) -> None:
    from naysay.sources.description import describe

    def say(line: str = "", bold: bool = False) -> None:
        click.secho(printable(line), bold=bold or None, err=err)

    for source in result.sources:
        say(f"Read {source.name}: {describe(source)}.")
        for note in source.notes:
            say(f"  {note}")
    for finding in result.findings:
        say()
        say(f"{finding.place}: {finding.kind}", bold=True)
        say(f"  “{one_line(finding.quote, 300)}”")
        say(f"  {finding.problem}")
        if finding.expected:
            say(f"  Expected: {finding.expected}")
    say()
    for remark in result.remarks:
        say(remark)
    checked = " and ".join(count_of(count, kind) for kind, count in result.checked.items() if count)
    found = count_of(len(result.findings), "problem") if result.findings else "no problem"
    if checked:
        say(f"Checked {checked}, and found {found}.", bold=True)
    elif "reference" in result.checked:
        say("Nothing was checked.")
    else:
        say("Nothing was checked: no t, F, r, z or χ² is reported with its degrees of freedom and its p.")
