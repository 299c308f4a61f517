"""The built sheet as it is stored. It holds the problems themselves, so marking never needs the generator."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from exact_lsq import files
from exact_lsq.errors import InputError
from exact_lsq.topics import topic_named

if TYPE_CHECKING:
    from exact_lsq.topics.cases import Cases
    from exact_lsq.topics.result import Result

FILE_NAME, FORMAT, VERSION = "manifest.json", "exact-lsq sheet", 1


@dataclass(frozen=True)
class Part:
    key: str | None  # None is the task's main answer
    points: Fraction


@dataclass(frozen=True)
class Item:
    """One numbered problem of the sheet, the same in every variant but for its numbers."""

    task: str
    wording: str
    parts: tuple[Part, ...]

    def labels(self, number: int) -> list[str]:
        """Q1, or Q2a and Q2b."""
        return [f"Q{number}{ascii_lowercase[k] * (len(self.parts) > 1)}" for k in range(len(self.parts))]


@dataclass(frozen=True)
class Posed:
    """What to call the task's function with. Every number is an exact string."""

    inputs: list[Any]
    options: dict[str, Any]


@dataclass(frozen=True)
class Manifest:
    title: str
    course: str
    instructions: str
    notation: str | None
    seed: int
    credit: Mapping[str, Fraction]
    items: tuple[Item, ...]
    variants: tuple[tuple[Posed, ...], ...]

    @property
    def labels(self) -> list[str]:
        return [label for number, item in enumerate(self.items, 1) for label in item.labels(number)]

    @property
    def total(self) -> Fraction:
        return sum((part.points for item in self.items for part in item.parts), Fraction(0))

    def solved(self, variant: int, index: int) -> Result | Cases:
        posed = self.variants[variant - 1][index]
        return topic_named(self.items[index].task).function(*posed.inputs, **posed.options, names=self.notation)

    def keeps_problems_of(self, old: Manifest) -> bool:
        """Are answers to the old sheet still answers to this one? More variants, or other points, are no threat."""
        asked = [[(item.task, [part.key for part in item.parts]) for item in one.items] for one in (self, old)]
        return asked[0] == asked[1] and self.variants[: len(old.variants)] == old.variants

    def stored(self) -> bytes:
        head = {"format": FORMAT, "version": VERSION, **asdict(self)}
        variants = ",\n".join(f"  {json.dumps(variant)}" for variant in head.pop("variants"))
        lines = [f" {json.dumps(key)}: {json.dumps(value, default=str)}," for key, value in head.items()]
        return "\n".join(["{", *lines, ' "variants": [', variants, " ]", "}\n"]).encode()


def load(folder: Path) -> Manifest:
    path = folder if folder.name == FILE_NAME else folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not a built sheet: there is no file {FILE_NAME} in it")
    text = files.read_text(path)
    try:
        table = json.loads(text)
        if table["format"] == FORMAT and table["version"] > VERSION:
            raise InputError(f"{path} is in format version {table['version']}, which needs a newer exact-lsq")
        items = [
            Item(i["task"], i["wording"], tuple(Part(p["key"], Fraction(p["points"])) for p in i["parts"]))
            for i in table["items"]
        ]
        variants = [
            tuple(Posed(**posed) for _, posed in zip(items, variant, strict=True)) for variant in table["variants"]
        ]
        credit = {key: Fraction(table["credit"][key]) for key in ("rounded", "incomplete", "follow_through")}
        about = (table[key] for key in ("title", "course", "instructions", "notation", "seed"))
        return Manifest(*about, credit, tuple(items), tuple(variants))  # type: ignore[call-arg]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, ZeroDivisionError) as error:
        raise InputError(
            f"{path} is damaged ({type(error).__name__}: {error}); restore it, or build it again with its seed"
        ) from None
