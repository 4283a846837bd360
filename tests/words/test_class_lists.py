"""Class lists, as teachers have them."""

from io import BytesIO
from unicodedata import normalize

import pytest
from openpyxl import Workbook

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.words.class_list import read_class_list

NAMES = ["Jan Žák", "Šárka Černá", "Eva Marie Dvořáková"]


def read(data):
    return read_class_list(data.encode() if isinstance(data, str) else data, 5000, 40)


def remarks(data):
    return "\n".join(read(data).remarks_in_words(translator("en")))


def workbook(*sheets):
    book, file = Workbook(), BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


REGISTER = (
    "Základní škola Lipová;;;;\nŠkolní rok 2026/27;;;;\n;;;;\n"
    "Č.;Příjmení;Jméno;Rodné číslo;Třída\n1;Žák;Jan;160101/1234;4.A\n"
    "2;Černá;Šárka;165202/2345;4.A\n3;Dvořáková;Eva Marie;165303/3456;4. A\n;Celkem: 3;;;\n"
)
SAVED = {
    "lines": "Jan Žák\n  Šárka   Černá\n\nEva Marie Dvořáková",
    "one line": "Jan Žák, Šárka Černá; Eva Marie Dvořáková,",
    "one line, surname first": "Žák, Jan; Černá, Šárka; Dvořáková, Eva Marie",
    "wrapped": "Jan Žák, Šárka Černá,\nEva Marie Dvořáková",
    "numbered": "Třída 4.A\n1. Jan Žák\n2) Šárka Černá\n3 Eva Marie Dvořáková",
    "bullets": "Kroužek her\n\n- Jan Žák\n• Šárka Černá\n* Eva Marie Dvořáková",
    "surname first": "Žák, Jan\nČerná, Šárka\nDvořáková, Eva Marie",
    "under a heading": "Jméno\nŽák, Jan\nČerná, Šárka\nDvořáková, Eva Marie",
    "quoted": 'No.,Student\n1,"Žák, Jan"\n2,"Černá, Šárka"\n3,"Dvořáková, Eva Marie"',
    "number column": "1;Žák, Jan\n2;Černá, Šárka\n3;Dvořáková, Eva Marie",
    "copied cells": "1\tJan\tŽák\t4.A\n2\tŠárka\tČerná\t4.A\n3\tEva Marie\tDvořáková\t4.A",
    "surnames on the left": "Páťáci\nŽák\tJan\nČerná\tŠárka\nDvořáková\tEva Marie",
    "decomposed accents": normalize("NFD", "Žák,Jan\nČerná,Šárka\nDvořáková,Eva Marie"),
    "first names on the left": "Jan, Žák\nŠárka, Černá\nEva Marie, Dvořáková",
    "addresses": "Jan Žák,j@zs.cz\nŠárka Černá,s@zs.cz\nEva Marie Dvořáková,e@zs.cz",
    "english": "Last name,First name\nŽák,Jan\nČerná,Šárka\nDvořáková,Eva Marie",
    "json": '["Jan Žák", "Šárka Černá", "Eva Marie Dvořáková"]',
    "windows": REGISTER.replace("\n", "\r\n").encode("cp1250"),
    "unicode text": REGISTER.replace(";", "\t").encode("utf-16"),
    "workbook": workbook([line.split(";") for line in REGISTER.splitlines()], [["Notes"]]),
    "unsplit workbook": workbook([[line] for line in REGISTER.splitlines()]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_list_is_read_however_it_was_saved(way):
    assert list(read(SAVED[way]).names) == NAMES


def test_the_report_says_what_was_skipped_and_quotes_no_other_column():
    said = remarks(REGISTER + "4;;;169999/9999;4.A")
    assert "Line 1: skipped “Základní škola Lipová”" in said
    assert "Line 9: skipped a row with no name" in said
    assert "9999" not in said


def test_a_pupil_whose_name_is_like_a_heading_stays():
    assert read("Anna\nŽák\nNick\nPetr").names == ("Anna", "Žák", "Nick", "Petr")


def test_namesakes_stay_two_people_and_long_names_are_shortened():
    long = "Maximiliána Anastázie Bohuslava Nepomucká-Vlčková"
    text = f"Jan Novák\nEva\nOta\nIda\nJAN NOVÁK\n{long}\n{long}\n{'A' * 50}\n{'a b ' * 30}"
    assert read(text).names == (
        "Jan Novák", "Eva", "Ota", "Ida", "JAN NOVÁK (2)", "Maximiliána A. B. Nepomucká-Vlčková",
        "Maximiliána A. B. Nepomucká-Vlčková (2)", "A" * 39 + "…",
    )  # fmt: skip
    assert [each.remark for each in read(text).remarks] == [
        "namesake", "shortened", "namesake", "shortened", "unreadable",
    ]  # fmt: skip


REFUSED = {
    "one person or two": "Novák, Jan",
    "several columns": "Jan Novák;Eva Nováková\nOta Malý;Ida Malá",
    "Line 1 has several": "Jan;chlapec\nEva;dívka",
    "headings “Name”": "Novák,Jan,Praha\nMalá,Ida,Brno",
    "several classes: 4.A, 4.B": "Jméno;Třída\nJan;4.A\nEva;4.B",
    "more than one column": "Jméno;Jméno\nJan;Eva",
    "more cells than the header": "Č.,Jméno\n1,Novák, Jan",
    "there twice": "Jan\nEva\nOta\nJan\nEva\nOta",
    "several sheets": workbook([["Jméno"], ["Jan"]], [["Jméno"], ["Eva"]]),
    "no name": " \n1\n2\n",
    "not a list": b"%PDF-1.7",
    "quotation mark": '"Jan\nEva',
    "larger than 1 MB": b"Jan\n" * 300_000,
    "more than 5000": "\n".join(f"Pupil{number}" for number in range(5001)),
    "5000 entries": "Jan\n" * 200_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unclear_or_huge_list_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause])
