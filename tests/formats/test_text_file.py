import pytest

from naysay.errors import UsageError
from naysay.formats.text_file import decode, decode_as

WESTERN = [
    "café costs €3\nor so\n",
    "5 µg at 37 °C\n",
    "name,city\nMüller,Köln\nJosé,São Paulo\n",
    "año,niños\n2020,3\n",
    "area m²,µg/m³,±\n1,2,3\n",
    "“It’s fine” – she said…\n",
    "„Gruß“\n",
    "Größe;Höhe\n1;2\n",
    "El niño compró piñas en España.\n",
]


@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_alike_however_it_was_saved(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("港,乗客数\n横浜,1200\n", "cp932"),
        ("名前,年齢\n田中,30\n", "cp932"),
        ("港口,乘客\n上海,1200\n", "gbk"),
        ("id,name\n1,张伟\n2,王芳\n", "gbk"),
    ],
)
def test_japanese_and_chinese_code_pages_are_read(text, encoding):
    assert decode(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize(
    "data",
    [
        "5 µg at 37 °C ".encode() + b"\xe9",
        "dose,note\n5 µg at 37 °C,caf".encode() + b"\xe9\n",
        "It’s here.\n".encode() + b"Caf\xe9 too.\n",
        "naïve café 5 µg ".encode() + b"\x92s",
        "α = 0.05, β ≥ 0.8\n".encode() + b"caf\xe9\n",
        "港口,乘客\n上海,1200\n".encode() + b"5\xb0C",
        "имя,возраст\nИван,30\n".encode("cp1251"),
        b"\xef\xbb\xbfcaf\xe9 au lait\n",
        "город,число\nМосква,12\n".encode("cp1251"),
    ],
)
def test_garbled_text_is_refused_with_its_line_and_advice(data):
    with pytest.raises(UsageError, match=r"a\.csv.* line \d.*Save it as UTF-8"):
        decode(data, "a.csv")


def test_a_named_encoding_is_obeyed_or_refused():
    assert decode_as("Москва".encode("cp1251"), "a", "cp1251") == ("Москва", "cp1251")
    with pytest.raises(UsageError, match="line 2: it is not UTF-8"):
        decode_as(b"a\ncaf\xe9 x", "a", "utf-8")


def test_a_letter_far_into_a_file_decides_its_encoding():
    assert decode(b"plain text\n" * 40_000 + b"caf\xe9\n", "a").endswith("café\n")


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(UsageError, match=r"a\.bin is a binary file"):
        decode(bytes(range(256)) * 4, "a.bin")
