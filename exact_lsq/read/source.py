"""A user's text, and errors that point into it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from exact_lsq.errors import InputError, pointing


class Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    text: str

    def error(self, place: Placed, cause: str, kind: type[InputError] = InputError) -> InputError:
        return kind(pointing(self.text, place.start, place.end, cause))

    def at(self, place: Placed) -> str:
        """The text at a place, shortened for quoting."""
        text = " ".join(self.text[place.start : place.end].split())
        return text if len(text) <= 40 else text[:39] + "…"
