"""Build a sheet: pose every variant's problems, and write the sheets, keys, answers table and manifest."""

from __future__ import annotations

import json
import os
import re
import secrets
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from exact_lsq import files, limits, render
from exact_lsq.course import manifest as stored
from exact_lsq.course import papers
from exact_lsq.course.manifest import Item, Manifest, Part, Posed
from exact_lsq.course.spec import ProblemSpec, SheetSpec, read_spec
from exact_lsq.course.tables import csv_bytes
from exact_lsq.document import Document
from exact_lsq.errors import InputError, OutputError, counted, suggestion
from exact_lsq.explain.style import Style
from exact_lsq.generator import posed, problems
from exact_lsq.progress import progress
from exact_lsq.topics import TOPICS

ANSWERS_FILE = "answers.csv"
_OWN_FILE = re.compile(r"(?:sheet|key)-\d+(?:-figure-\d+)?\.\w+|all-sheets\.\w+")


@dataclass(frozen=True)
class Built:
    folder: Path
    manifest: Manifest
    files: tuple[Path, ...]

    def to_dict(self) -> dict[str, Any]:
        about = {"task": "sheet", "seed": self.manifest.seed, "variants": len(self.manifest.variants)}
        return about | {"files": [str(path) for path in self.files]}

    def __str__(self) -> str:
        combined = next(path for path in self.files if path.stem == "all-sheets")
        return (
            f"Built {counted(len(self.manifest.variants), 'variant')} of "
            f"{counted(len(self.manifest.items), 'problem')} "
            f"with seed {self.manifest.seed}.\n"
            f"  To hand out: {self.folder / 'sheets'}, or {combined} to print\n"
            f"  To keep:     {self.folder / 'keys'} and {self.folder / stored.FILE_NAME}\n"
            f"  To fill in:  {self.folder / ANSWERS_FILE}"
        )


def sheet(
    spec: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    variants: int | None = None,
    seed: int | None = None,
    format: str | None = None,
    force: bool = False,
) -> Built:
    """Build the sheet that a TOML file describes. `force` replaces one in `folder` that holds different problems."""
    read, folder = read_spec(Path(spec)), Path(folder)
    chosen = format_named(format or read.format)
    old = stored.load(folder) if (folder / stored.FILE_NAME).exists() and not force else None
    seeds = seed, read.seed, None if old is None else old.seed, secrets.randbelow(10**6)
    seed = next(one for one in seeds if one is not None)
    counts = variants, read.variants, 1 if old is None else len(old.variants)
    manifest = _manifest(read, next(one for one in counts if one is not None), seed)
    if old and not manifest.keeps_problems_of(old):
        raise OutputError(
            f"{folder} holds a sheet with different problems, which students may already have; "
            "choose another folder, or add --force to replace it"
        )
    outputs = (
        _papers(manifest, chosen, folder)
        | _answers_table(manifest, folder)
        | {folder / stored.FILE_NAME: manifest.stored()}
    )
    for name in ("sheets", "keys"):
        files.make_folder(folder / name)
    files.write_files(outputs)
    if force:  # papers of the replaced problems must not lie beside the new ones
        for path in (*folder.glob("sheets/*"), *folder.glob("keys/*"), *folder.glob("all-sheets.*")):
            if path not in outputs and _OWN_FILE.fullmatch(path.name):
                path.unlink()
    return Built(folder, manifest, tuple(outputs))


def format_named(name: str) -> render.Format:
    if name not in render.FORMATS:
        raise InputError(f"there is no format {name!r}. {suggestion(name, render.FORMATS)}")
    return render.FORMATS[name]


def _manifest(spec: SheetSpec, variants: int, seed: int) -> Manifest:
    if variants < 1:
        raise InputError("variants must be 1 or more")
    limits.GENERATED_COUNT.check(variants)
    Style().but(names=spec.notation)
    columns = []
    for number, problem in enumerate(spec.problems, 1):
        try:
            columns.append(_variants_of(problem, variants, f"{seed} {number}"))
        except InputError as error:
            raise type(error)(f"problem {number}: {error}") from None
    items = tuple(Item(one.task, one.wording, tuple(Part(*part) for part in one.parts)) for one in spec.problems)
    return Manifest(
        spec.title,
        spec.course,
        spec.instructions,
        spec.notation,
        seed,
        spec.credit,
        items,
        tuple(zip(*columns, strict=True)),
    )


def _variants_of(problem: ProblemSpec, count: int, seed: str) -> list[Posed]:
    topic = TOPICS[problem.task]
    if problem.request is None:
        solved = [topic.function(*problem.inputs, **problem.options)]
    else:
        solved = list(islice(problems(topic, problem.request, seed), count))
    for result in map(posed, solved):
        for key, _ in problem.parts:
            result.question(key)
        if not result.fits_on_paper():
            raise InputError("it is too large to print whole on a sheet: the limit is 20 rows and 16 columns")
    method = {key: value for key, value in problem.options.items() if key == "method"}
    texts = [text if isinstance(text, str) else None for text in problem.inputs]
    made = [
        Posed(inputs, options | method)
        for inputs, options in (posed(one).arguments(texts, problem.options) for one in solved)
    ]
    # Through JSON, so that what is compared and solved from here on is exactly what is stored.
    return [Posed(*json.loads(json.dumps([one.inputs, one.options], default=str))) for one in made] * (
        count // len(made)
    )


def _papers(manifest: Manifest, format: render.Format, folder: Path) -> dict[Path, bytes]:
    count, extension = len(manifest.variants), format.extensions[0]
    documents: dict[Path, Document] = {}
    data: dict[Path, Any] = {}
    for variant in range(1, count + 1):
        solved = [manifest.solved(variant, index) for index in range(len(manifest.items))]
        name = f"{variant:0{len(str(count))}}{extension}"
        sheet_path, key_path = folder / "sheets" / f"sheet-{name}", folder / "keys" / f"key-{name}"
        if format.name == "json":
            data[sheet_path] = {"variant": variant, "problems": [posed(one).as_problem() for one in solved]}
            data[key_path] = {"variant": variant, "problems": [one.to_dict() for one in solved]}
        else:
            documents[sheet_path] = papers.student_sheet(manifest, variant, solved)
            documents[key_path] = papers.key(manifest, variant, solved, figures=bool(format.figures))
    if data:
        data[folder / f"all-sheets{extension}"] = [
            value for path, value in data.items() if path.parent.name == "sheets"
        ]
        return {path: json.dumps(value).encode() for path, value in data.items()}
    sheets = [document for path, document in documents.items() if path.parent.name == "sheets"]
    return rendered({**documents, folder / f"all-sheets{extension}": papers.combined(manifest.title, sheets)}, format)


def rendered(documents: Mapping[Path, Document], format: render.Format) -> dict[Path, bytes]:
    """TeX runs in processes of its own, so several PDFs can be made at once."""
    with ThreadPoolExecutor(os.cpu_count() if format.name == "pdf" else 1) as pool:
        jobs = [pool.submit(render.files_for, document, format, path) for path, document in documents.items()]
        try:
            return {path: data for job in progress(jobs, "Writing") for path, data in job.result().items()}
        finally:
            pool.shutdown(cancel_futures=True)


def _answers_table(manifest: Manifest, folder: Path) -> dict[Path, bytes]:
    """A table that someone has begun to fill in is left alone."""
    path = folder / ANSWERS_FILE
    header: Sequence[str] = ["student", "name", "variant", *manifest.labels]
    in_use = path.exists() and len(files.read_text(path).strip().split("\n")) > 1
    return {} if in_use else {path: csv_bytes([header])}
