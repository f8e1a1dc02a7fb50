import pytest

from naysay.errors import UsageError
from naysay.sources import place_of, read_source, read_sources
from support.office import image_of
from support.pdfs import pdf_of


@pytest.mark.parametrize(
    "command",
    [
        r"\input{parts/results}",
        r"\input{parts/results.tex}",
        r"\include{./parts/results}",
        r"\input parts/results",
        r"\subfile{parts/results}",
        r"\import{parts/}{results}",
    ],
)
def test_an_included_file_is_read_in_place_and_cited_by_its_own_lines(saved, command):
    saved("parts/results.tex", "% private\n\nFares fell.\n")
    source = read_source(saved("main.tex", f"Before. % TODO ask Kim\n{command}\nAfter.\n"))
    assert source.text.split() == ["Before.", "Fares", "fell.", "After."]
    assert place_of(source, source.text.index("Fares")) == "parts/results.tex, line 3"
    assert place_of(source, source.text.index("After")) == "main.tex, line 3"


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (r"5\% rose % secret", r"5\% rose"),
        (r"row \\% secret", "row \\\\"),
        ("a\n\\begin{comment}\nsecret\n\\end{comment}\nb", "a\nb"),
        (r"a \iffalse secret \ifx\a\b x \fi secret \else b", "a  b"),
        ("a\n\\end{document}\nsecret", "a\n\\end{document}"),
        ("a % \\input{/etc/passwd}", "a"),
        (r"\url{http://x.org/a%20b} c", r"\url{http://x.org/a%20b} c"),
        (r"\verb|50% \input{x}| c", r"\verb|50% \input{x}| c"),
        ("\\begin{lstlisting}\n7 % 2\n\\end{lstlisting}", "\\begin{lstlisting}\n7 % 2\n\\end{lstlisting}"),
    ],
)
def test_comments_go_and_percent_signs_stay(saved, written, kept):
    assert read_source(saved("main.tex", written)).text.strip() == kept


def test_macros_the_bibliography_and_figures_are_kept(saved):
    saved("mine.sty", r"\newcommand{\riders}{1200}")
    saved("refs.bib", "% private\n@comment{private}\n@article{doe20,\n  title = {Ferries}}\n")
    saved("figs/a.png", image_of())
    saved("figs/b.pdf", pdf_of("An axis"))
    main = (
        r"\usepackage{amsmath,mine}\graphicspath{{figs/}} \includegraphics[width=3cm]{a}\includegraphics{b}"
    )
    source = read_source(saved("main.tex", main + r"\includegraphics{c}\input{gone}\bibliography{refs}"))
    assert r"{\riders}{1200}" in source.text and "private" not in source.text
    assert place_of(source, source.text.index("Ferries")) == "refs.bib, line 4"
    assert [(image.name, image.media_type) for image in source.images] == [
        ("a", "image/png"),
        ("b", "image/png"),
    ]
    assert "gone (main.tex, line 1)" in source.notes[0] and "(not found): c." in source.notes[1]


def test_a_circular_input_is_refused(saved):
    saved("a.tex", "\n\\input{main}")
    with pytest.raises(UsageError, match=r"a.tex, line 2: .*circular \(main.tex → a.tex → main.tex\)"):
        read_source(saved("main.tex", r"\input{a}"))


def test_inputs_that_multiply_are_refused(saved):
    for level in range(12):
        saved(f"l{level}.tex", f"\\input{{l{level + 1}}}" * 4)
    with pytest.raises(UsageError, match="past the limit"):
        read_source(saved("main.tex", r"\input{l0}"))


@pytest.mark.parametrize("target", ["../secret", "{root}/secret.tex", "link", ".env", "../missing"])
def test_an_input_outside_the_project_is_refused(saved, tmp_path, target):
    saved("paper/.env", "KEY=1")
    (tmp_path / "paper/link.tex").symlink_to(saved("secret.tex", "secret"))
    with pytest.raises(UsageError, match=r"main.tex, line 1: .* outside the project"):
        read_source(saved("paper/main.tex", f"\\input{{{target.format(root=tmp_path)}}}"))


def test_a_figure_or_bibliography_outside_the_project_is_not_read(saved):
    saved("a.png", image_of())
    saved("refs.bib", "@book{secret, title={x}}")
    source = read_source(saved("paper/main.tex", r"\includegraphics{../a}\bibliography{../refs}"))
    assert not source.images and "secret" not in source.text and len(source.notes) == 2


def test_in_a_folder_a_project_may_reach_the_whole_folder_and_is_read_once(saved, tmp_path):
    saved("tables/one.tex", "Fares fell.")
    saved("paper/main.pdf", pdf_of("Fares fell, in print."))
    saved("paper/main.tex", "\\documentclass{article}\\input{../tables/one}")
    [source] = read_sources(tmp_path)
    assert place_of(source, source.text.index("Fares")) == "../tables/one.tex, line 1"
