"""The formats that are not read, each with its name and the way to convert it."""

from pathlib import Path

from naysay.sources.archive import OLE_SIGNATURE

_AS_WORD = "Save it as .docx or PDF"
_AS_WORKBOOK = "Save it as .xlsx or CSV"
_AS_PDF = "Export it as PDF"
_AS_PNG = "Export it as PNG"
_UNPACK = "Unpack it into a folder"

# The suffixes, the format's name and the advice.
_FORMATS = (
    (".doc .dot", "an old Word document", _AS_WORD),
    (".docm .dotx", "a Word template or a document with macros", _AS_WORD),
    (".odt .fodt", "an OpenDocument text", _AS_WORD),
    (".rtf", "a Rich Text (RTF) document", _AS_WORD),
    (".pages", "an Apple Pages document", "Export it as .docx or PDF"),
    (".gdoc .gsheet", "a link to a Google document", "Download it as .docx or .xlsx"),
    (".lyx", "a LyX document", "Export it as LaTeX"),
    (".epub", "an EPUB book", "Convert it with `pandoc FILE -o draft.docx`"),
    (".ps .dvi", "a PostScript or DVI document", "Convert it with ps2pdf or dvipdf"),
    (".ppt .pptx", "a PowerPoint presentation", _AS_PDF),
    (".odp", "an OpenDocument presentation", _AS_PDF),
    (".mht .mhtml .webarchive", "a web archive", "Save the page as HTML"),
    (".xls .xlsb", "an old or binary Excel spreadsheet", _AS_WORKBOOK),
    (".numbers", "an Apple Numbers spreadsheet", "Export it as .xlsx or CSV"),
    (".sav .zsav .por", "an SPSS data file", "In SPSS, save it as CSV or Stata"),
    (".sas7bdat .xpt", "a SAS data file", "Export it as CSV with PROC EXPORT"),
    (".rds .rdata .rda", "an R data file", "In R, save the table as CSV with write.csv()"),
    (".mat", "a MATLAB data file", "In MATLAB, save the table as CSV with writetable()"),
    (".jasp .omv", "a JASP or jamovi file", "Export its data as CSV"),
    (".parquet .feather .arrow", "a Parquet or Arrow table", "Save it as CSV, as with to_csv() in pandas"),
    (".h5 .hdf5 .nc", "an HDF5 or NetCDF file", "Save the table that you need as CSV"),
    (".pkl .pickle .npy .npz", "a Python pickle or NumPy file", "Load it in Python, and save it as CSV"),
    (".sqlite .sqlite3 .db .mdb .accdb", "a database", "Export the table that you need as CSV"),
    (".svg .eps .emf .wmf .ai", "a vector drawing (SVG, EPS, EMF or the like)", _AS_PNG),
    (".heic .heif .avif .psd", "a HEIC, AVIF or Photoshop image", _AS_PNG),
    (".mp3 .wav .m4a .mp4 .mov", "a sound or video recording", "Make a transcript of it"),
    (".zip", "a zip archive", _UNPACK),
    (".tar .gz .tgz .bz2 .xz .7z .rar .zst", "an archive", _UNPACK),
)
_BY_SUFFIX = {suffix: (name, advice) for suffixes, name, advice in _FORMATS for suffix in suffixes.split()}
_BY_SIGNATURE = {
    b"PK\x03\x04": ("a zip archive or an office file", "Unpack it, or give it its own ending, such as .docx"),
    OLE_SIGNATURE: ("an old office file", "Save it as .docx or .xlsx"),
    b"\x1f\x8b": _BY_SUFFIX[".gz"],
    b"{\\rtf": _BY_SUFFIX[".rtf"],
}


def refusal(path: Path, data: bytes = b"") -> str | None:
    """Why a file with this name, or these first bytes, is not read. It continues "FILE …"."""
    signed = (known for signature, known in _BY_SIGNATURE.items() if data.startswith(signature))
    known = _BY_SUFFIX.get(path.suffix.lower()) or next(signed, None)
    return f"is {known[0]}, which naysay does not read. {known[1]}, and attach that." if known else None
