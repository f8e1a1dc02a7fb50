"""Small PDFs with a line of text or more on each page."""

import io

import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf_of(*pages, password=None, algorithm=None):
    def table(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = pypdf.PdfWriter()
    font = table(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = table(Font=table(F1=font))
        content = DecodedStreamObject()
        lines = text.replace("\n", ") Tj 0 -14 Td (")
        content.set_data(f"BT /F1 12 Tf 50 700 Td ({lines}) Tj ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm=algorithm)
    writer.write(out := io.BytesIO())
    return out.getvalue()
