"""Read one source of each kind with an installed naysay, which has no development dependency to lean on.

To cover a new kind, add it to `SAMPLES`. A suffix that has a reader and no sample fails the run.
"""

import sys
import tempfile
from pathlib import Path

from naysay.sources import read_source
from naysay.sources.readers import BY_SUFFIX

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from pdfs import pdf_of

SENTENCE = "Anyone may read this."
TABLE = "site,n\nKöln,3\n"

# By file name: the bytes, and text that must be read from them.
SAMPLES = {
    "utf8.md": ("Café, 東京".encode(), "Café, 東京"),
    "utf16.txt": ("Café au lait".encode("utf-16"), "Café au lait"),
    "cp1252.csv": (TABLE.replace(",", ";").encode("cp1252"), TABLE),
    "cp932.csv": ("港,乗客数\n横浜,1200\n".encode("cp932"), "横浜,1200"),
    "table.tsv": (TABLE.replace(",", "\t").encode(), TABLE),
    "table.tab": (TABLE.replace(",", "\t").encode(), TABLE),
    "table.psv": (TABLE.replace(",", "|").encode(), TABLE),
    "plain.pdf": (pdf_of(SENTENCE), SENTENCE),
    "aes128.pdf": (pdf_of(SENTENCE, password="", algorithm="AES-128"), SENTENCE),
    "aes256.pdf": (pdf_of(SENTENCE, password="", algorithm="AES-256"), SENTENCE),
}

if untried := BY_SUFFIX.keys() - {Path(name).suffix for name in SAMPLES}:
    sys.exit(f"Add a sample for: {', '.join(sorted(untried))}")
with tempfile.TemporaryDirectory() as folder:
    for name, (data, expected) in SAMPLES.items():
        path = Path(folder, name)
        path.write_bytes(data)
        if expected not in (text := read_source(path).text):
            sys.exit(f"{name} was read as {text!r}, which lacks {expected!r}")
print(f"Read {len(SAMPLES)} sources.")
