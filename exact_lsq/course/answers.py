"""A class's answers, as a form or a spreadsheet exports them: a row for each student."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from exact_lsq.course.manifest import Manifest
from exact_lsq.errors import InputError
from exact_lsq.read import sheets

_QUESTION = re.compile(
    r"(?i)\s*(?:q(?:uestion|n)?|problem|exercise|answer|response|p)?\s*[#._]?\s*0?(\d{1,3})"
    r"\s*(?:[._-]?\s*\(?([a-z]\w*)\)?)?(?=$|[\s:.)\]–—-])"
)
_ROLES = {  # the likeliest spelling first
    "student": (
        "student",
        "studentid",
        "studentnumber",
        "studentno",
        "id",
        "idnumber",
        "sid",
        "matriculationnumber",
        "candidate",
        "username",
        "email",
        "emailaddress",
    ),
    "name": ("name", "fullname", "studentname", "yourname", "surname", "lastname"),
    "first name": ("firstname", "givenname", "forename"),
    "variant": ("variant", "version", "variantnumber", "sheet", "sheetnumber", "yourvariant"),
}


@dataclass(frozen=True)
class Submission:
    row: int  # in the file, from 1
    student: str
    name: str
    variant: str  # as typed
    answers: Mapping[str, str]  # by label
    fault: str = ""  # why the row as a whole cannot be trusted


def read_answers(path: Path, manifest: Manifest) -> list[Submission]:
    found = sheets.read_sheets(path, _dialect, keeps_errors=True)
    rows, at = _table(found, manifest, path)
    header = _unnumbered(rows[at])
    questions, roles = _question_columns(header, manifest, path), _role_columns(header, manifest, path)
    filled = [(i + 1, row) for i, row in enumerate(rows) if i > at and any(cell.strip() for cell in row)]
    if not filled:
        raise InputError(f"{path} has a header but no students")
    named = max(j + 1 for j, cell in enumerate(header) if cell.strip())
    width = max(len(header), min(len(row) for _, row in filled))
    return [
        _submission(number, row, roles, questions, is_long=len(row) > width or any(map(str.strip, row[named:])))
        for number, row in filled
    ]


def _table(found: Sequence[sheets.Sheet], manifest: Manifest, path: Path) -> tuple[list[list[str]], int]:
    """The worksheet with the answers, and the index of its header."""

    def known(row: Sequence[str]) -> int:
        return len({_label(cell, manifest) or _role(cell) for cell in _unnumbered(row)} - {None})

    headers = [
        (sheet, max(range(len(sheet.rows[:20])), key=lambda i: known(sheet.rows[i]))) for sheet in found if sheet.rows
    ]
    if not headers:
        raise InputError(f"{path} is empty")
    most = max(known(sheet.rows[at]) for sheet, at in headers)
    (sheet, at), *others = [(sheet, at) for sheet, at in headers if known(sheet.rows[at]) == most]
    if most and (rivals := [other.name for other, i in others if other.rows[i + 1 :]]):
        raise InputError(f"{path} has answers on the worksheets {sheet.name} and {rivals[0]}; put them all on one")
    return sheet.rows, at


def _unnumbered(header: Sequence[str]) -> Sequence[str]:
    """If "1. Your name" is among them, the numbers are the form's own and not the problems'."""
    bare = [re.sub(r"^\s*\d+[.)]\s+", "", cell) for cell in header]
    return bare if any(new != old and _role(new) for new, old in zip(bare, header, strict=True)) else header


def _dialect(text: str) -> tuple[str, str]:
    """Only the header shows the delimiter: answers are full of commas and semicolons of their own."""
    lines = text[:50_000].split("\n")[:20]
    return max(
        lines, key=lambda line: len(re.findall(r"(?i)student|name|variant|\b(?:q|question |problem )\d", line))
    ), ",;\t"


def _label(cell: str, manifest: Manifest) -> str | None:
    """ "Q2a", "2(a)", "Question 2a: the weights" and "Q2 gram" are all one column."""
    found = _QUESTION.match(cell)
    if (
        not found
        or not 0 < int(found[1]) <= len(manifest.items)
        or re.search(r"(?i)\[(?:score|feedback)\]|^\s*(?:points|feedback|\d+(?:st|nd|rd|th))\b", cell)
    ):
        return None
    item, suffix = manifest.items[int(found[1]) - 1], (found[2] or "").lower()
    labels = item.labels(int(found[1]))
    if len(labels) == 1:
        return labels[0]
    return next(
        (label for label, part in zip(labels, item.parts, strict=True) if suffix in (label[-1], part.key or "answer")),
        None,
    )


def _role(cell: str) -> str | None:
    return next((role for role, spellings in _ROLES.items() if _plain(cell) in spellings), None)


def _plain(cell: str) -> str:
    return re.sub(r"[^a-z]", "", cell.lower())


def _question_columns(header: Sequence[str], manifest: Manifest, path: Path) -> dict[str, int]:
    columns: dict[str, int] = {}
    has_responses = any(re.match(r"Response \d", cell) for cell in header)  # then "Question 1" holds the wording
    for j, cell in enumerate(header):
        if has_responses and re.match(r"Question \d", cell):
            continue
        if (label := _label(cell, manifest)) and columns.setdefault(label, j) != j:
            raise InputError(
                f"{path}: the columns {header[columns[label]]!r} and {cell!r} are both for {label}; rename one"
            )
    if missing := [label for label in manifest.labels if label not in columns]:
        raise InputError(
            f"{path} has no column for {', '.join(missing)}; its header should be student, variant, "
            f"{', '.join(manifest.labels)}"
        )
    return columns


def _role_columns(header: Sequence[str], manifest: Manifest, path: Path) -> dict[str, list[int]]:
    """For each role, its columns with the likeliest first."""
    plain = [_plain(cell) for cell in header]
    if "completiontime" in plain:  # Microsoft Forms, whose ID only counts the responses
        plain = ["" if name == "id" else name for name in plain]
    roles = {
        role: [j for spelling in spellings for j, name in enumerate(plain) if name == spelling]
        for role, spellings in _ROLES.items()
    }
    mentions = [j for j, name in enumerate(plain) if "variant" in name and not _label(header[j], manifest)]
    roles["variant"] = roles["variant"] or mentions * (len(mentions) == 1)
    if not roles["student"] and not roles["name"]:
        raise InputError(f"{path} has no column that says who each row is; call one student or name")
    if not roles["variant"] and len(manifest.variants) > 1:
        raise InputError(f"{path} has no column called variant, and the sheet has {len(manifest.variants)} of them")
    return roles


def _submission(
    number: int, row: Sequence[str], roles: Mapping[str, list[int]], questions: Mapping[str, int], *, is_long: bool
) -> Submission:
    def cell(j: int) -> str:
        # A leading apostrophe is how one stops a spreadsheet from making a date or a formula.
        text = row[j].strip().removeprefix("'") if j < len(row) else ""
        return "" if text == "-" else text  # Moodle's mark for no answer

    def first(role: str) -> str:
        return next((text for text in map(cell, roles[role]) if text and text != "anonymous"), "")

    name = first("name") if first("first name") in first("name") else f"{first('first name')} {first('name')}".strip()
    fault = "the row has more cells than the header, so an answer with a comma may have been split" * is_long
    if any(re.search(r"\n[^\n]*[,;\t]\d+[,;\t].*[,;\t]", text) for text in row):
        fault = "a quotation mark seems to be left open, so this row may have swallowed the rows after it"
    answers = {label: cell(j) for label, j in questions.items()}
    return Submission(number, first("student") or name, name, first("variant"), answers, fault)
