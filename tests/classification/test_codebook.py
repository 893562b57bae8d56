import pytest

from purport import InputError, files
from purport.classification import Codebook


def read(tmp_path, content):
    (tmp_path / "book.csv").write_text(content)
    return Codebook.read(tmp_path / "book.csv")


def test_a_book_as_a_spreadsheet_saves_it(tmp_path):
    book = read(
        tmp_path,
        "Codes for May;;;\n;;;\nCode ;DESCRIPTION;Examples;Notes\n01;late parcels;Where is it?;\n"
        ";;It never came.;check\n;;;\nLogin;;I am locked out.;\nlogin ;passwords;;\nPrice;;;\n",
    )
    assert book.labels == {"01": "late parcels", "Login": "passwords", "Price": None}
    assert book.examples == (
        ["Where is it?", "It never came.", "I am locked out."],
        ["01", "01", "Login"],
    )


def test_a_code_typed_in_several_ways_is_one(tmp_path):
    book = read(tmp_path, "code,example\ncafé,a\ncafe\u0301,b\nCafé.,c\n\uff43afé,d\n")
    assert book.examples == (list("abcd"), ["café"] * 4)


def test_a_book_of_codes_alone(tmp_path):
    assert read(tmp_path, "code\nprice\nlate delivery\n").labels == {
        "price": None,
        "late delivery": None,
    }


def test_a_workbook_has_numbers_for_codes(tmp_path):
    table = files.Table({"code": [1, 2.0, None], "example": ["Too dear", None, None]})
    files.write(table, tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=r"Row 3 .* code '2'"):
        Codebook.read(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("code,example\n,Too dear\nprice,Costly\n", "Row 2 .* no code"),
        ("code,description\nprice,too dear\n\n\n,late parcels\n", "Row 5 .* no code"),
        ("code,description\nprice,too dear\n,\nC7,\n", "Row 4 .* 'C7'"),
        ("name,description\nprice,too dear\n", "column named code.*name, description"),
        ("code,description\n", "no codes|no rows"),
    ],
)
def test_an_error_names_its_row(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
