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
    found = sheets.read_sheets(path, _dialect)
    candidates = [(sheet.rows, i) for sheet in found for i in range(min(20, len(sheet.rows)))]
    if not candidates:
        raise InputError(f"{path} is empty")
    rows, header = max(
        candidates, key=lambda c: len({_label(cell, manifest) or _role(cell) for cell in c[0][c[1]]} - {None})
    )
    questions, roles = _question_columns(rows[header], manifest, path), _role_columns(rows[header], manifest, path)
    width = max(j + 1 for j, cell in enumerate(rows[header]) if cell.strip())
    filled = [(i + 1, row) for i, row in enumerate(rows) if i > header and any(cell.strip() for cell in row)]
    if not filled:
        raise InputError(f"{path} has a header but no students")
    return [_submission(number, row, width, roles, questions) for number, row in filled]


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
        or re.search(r"(?i)\[(?:score|feedback)\]|^\s*(?:points|feedback)\b", cell)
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
    for j, cell in enumerate(header):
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


def _role_columns(header: Sequence[str], manifest: Manifest, path: Path) -> dict[str, int]:
    plain = [_plain(cell) for cell in header]
    roles = {
        role: plain.index(found[0])
        for role, spellings in _ROLES.items()
        if (found := [s for s in spellings if s in plain])
    }
    if "student" not in roles and "name" not in roles:
        raise InputError(f"{path} has no column that says who each row is; call one student or name")
    if "variant" not in roles and len(manifest.variants) > 1:
        raise InputError(f"{path} has no column called variant, and the sheet has {len(manifest.variants)} of them")
    return roles


def _submission(
    number: int, row: Sequence[str], width: int, roles: Mapping[str, int], questions: Mapping[str, int]
) -> Submission:
    def cell(j: int | None) -> str:
        # A leading apostrophe is how one stops a spreadsheet from making a date or a formula.
        return "" if j is None or j >= len(row) else row[j].strip().removeprefix("'")

    name = cell(roles.get("name"))
    fault = "the row has more cells than the header, so an answer with a comma may have been split" * any(
        c.strip() for c in row[width:]
    )
    if any(re.search(r"\n[^\n]*[,;\t]\d+[,;\t].*[,;\t]", text) for text in row):
        fault = "a quotation mark seems to be left open, so this row may have swallowed the rows after it"
    student = cell(roles["student"]) if "student" in roles else name
    return Submission(
        number, student, name, cell(roles.get("variant")), {label: cell(j) for label, j in questions.items()}, fault
    )
