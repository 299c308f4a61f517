"""Grade a class, and write its marks without ever losing a person's edits to them."""

from __future__ import annotations

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exact_lsq import files
from exact_lsq.course import feedback
from exact_lsq.course import manifest as stored
from exact_lsq.course.answers import read_answers
from exact_lsq.course.building import format_named, rendered
from exact_lsq.course.manifest import Manifest
from exact_lsq.course.marking import Marker, Script
from exact_lsq.course.tables import csv_bytes
from exact_lsq.errors import InputError, OutputError, counted

RECORD_FORMAT, RECORD_VERSION = "exact-lsq marks", 1


@dataclass(frozen=True)
class Graded:
    manifest: Manifest
    scripts: tuple[Script, ...]
    marks: Path

    def beside(self, ending: str) -> Path:
        return self.marks.with_name(f"{self.marks.stem}-{ending}")

    def to_dict(self) -> dict[str, Any]:
        by_question = zip(*(script.scores for script in self.scripts), strict=True)
        mistakes = {scores[0].label: dict(feedback.mistake_counts(scores)) for scores in by_question}
        return {
            "task": "grade",
            "out_of": str(self.manifest.total),
            "students": [*map(_as_dict, self.scripts)],
            "mistakes": mistakes,
        }

    def __str__(self) -> str:
        provisional = sum(script.is_provisional for script in self.scripts)
        lines = [f"Marked {counted(len(self.scripts), 'row')}.", f"  Marks:    {self.marks}"]
        lines += [f"  Feedback: {self.beside('feedback')}", f"  Summary:  {self.beside('summary')}.*"]
        lines += [
            f"Provisional totals: {provisional}. What needs a person is listed in {self.beside('review.csv')}"
        ] * bool(provisional)
        return "\n".join(lines)


def _as_dict(script: Script) -> dict[str, Any]:
    answers = {
        s.label: {
            "status": s.status,
            "points": None if s.points is None else str(s.points),
            "feedback": s.marked.feedback if s.marked else s.reason,
        }
        for s in script.scores
    }
    who = {"student": script.submission.student, "name": script.submission.name, "variant": script.variant}
    return who | {
        "total": str(script.total),
        "provisional": script.is_provisional,
        "doubts": script.doubts,
        "answers": answers,
    }


def grade(
    folder: str | os.PathLike[str],
    answers: str | os.PathLike[str],
    marks: str | os.PathLike[str],
    *,
    format: str | None = None,
    force: bool = False,
) -> Graded:
    """Mark `answers` against the sheet built in `folder`. `force` overwrites marks that someone has edited."""
    manifest, answers, marks = stored.load(Path(folder)), Path(answers), Path(marks)
    if marks.suffix.lower() != ".csv":
        raise OutputError(f"the marks are written as CSV, so {marks} should end in .csv")
    chosen = format_named(format or "html")
    graded = Graded(manifest, tuple(Marker(manifest).scripts(read_answers(answers, manifest))), marks)
    tables = {
        marks: csv_bytes(feedback.marks_rows(manifest, graded.scripts)),
        graded.beside("review.csv"): csv_bytes(feedback.review_rows(graded.scripts)),
    }
    paths = [graded.beside("feedback") / f"{name}{chosen.extensions[0]}" for name in _file_names(graded.scripts)]
    summary = graded.beside(f"summary{chosen.extensions[0]}")
    if chosen.name == "json":
        papers = {
            path: json.dumps(data, indent=1).encode()
            for path, data in zip([*paths, summary], [*map(_as_dict, graded.scripts), graded.to_dict()], strict=True)
        }
    else:
        documents = {
            path: feedback.student_feedback(manifest, script)
            for path, script in zip(paths, graded.scripts, strict=True)
        }
        papers = rendered(documents | {summary: feedback.class_summary(manifest, graded.scripts)}, chosen)
    _write(tables | papers, graded, answers, force=force)
    return graded


def _file_names(scripts: Sequence[Script]) -> list[str]:
    """Nothing but letters, digits and hyphens of a student's own text reaches a path."""
    names: dict[str, str] = {}
    for script in scripts:
        ascii_only = unicodedata.normalize("NFKD", script.submission.student).encode("ascii", "ignore").decode()
        name = "student-" + re.sub(r"[^A-Za-z0-9]+", "-", ascii_only).strip("-")[:60]
        while name.lower() in names or name == "student-":
            name = f"{name.rstrip('-')}-row-{script.submission.row}"
        names[name.lower()] = name
    return list(names.values())


def _write(outputs: dict[Path, bytes], graded: Graded, answers: Path, *, force: bool) -> None:
    """A record of what was written last time tells our own files from those that a person has changed."""
    base, record_path = graded.marks.parent, graded.beside("record.json")
    written = _recorded(record_path)
    for path, data in outputs.items():
        if path.exists() and path.samefile(answers):
            raise OutputError(f"{path} holds the answers, and writing there would destroy them")
        if (
            not force
            and path.is_file()
            and _digest(files.read_bytes(path)) not in (written.get(_key(path, base)), _digest(data))
        ):
            raise OutputError(
                f"{path} has been edited, or was not written by grade; choose another name, or add --force "
                f"to overwrite it"
            )
    digests = {_key(path, base): _digest(data) for path, data in outputs.items()}
    record = json.dumps({"format": RECORD_FORMAT, "version": RECORD_VERSION, "files": digests}, indent=1).encode()
    files.make_folder(graded.beside("feedback"))
    files.write_files(outputs | {record_path: record})
    for path in (
        *graded.beside("feedback").iterdir(),
        *base.glob("*-summary.*"),
    ):  # ours, unchanged, and now out of date
        if path not in outputs and path.is_file() and written.get(_key(path, base)) == _digest(files.read_bytes(path)):
            path.unlink()


def _recorded(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(files.read_text(path))["files"])
    except (InputError, ValueError, KeyError, TypeError):  # with no record, nothing counts as ours
        return {}


def _key(path: Path, base: Path) -> str:
    return path.relative_to(base).as_posix()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
