"""Row operations as students state them: R2 -> R2 - 3R1, R₂ ← R₂/2, R1 <-> R2, or just R2 - 3R1."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from sympy import Symbol

from exact_lsq.algebra.elimination import Rows
from exact_lsq.algebra.field import Element, Field
from exact_lsq.check import agreement
from exact_lsq.check.lines import ROW_NAME
from exact_lsq.errors import InputError
from exact_lsq.read import syntax
from exact_lsq.read.linear import coefficients
from exact_lsq.read.source import Source
from exact_lsq.read.values import Reader

_SWAP = re.compile(
    r"(?i)(?:swap|switch|exchange|interchange)\s*\(?\s*R(\d+)\s*(?:and|with|,|&|<->)?\s*R(\d+)\s*\)?|R(\d+)\s*<->\s*R(\d+)"
)
_SPELLINGS = [
    (r"<-+>|<=>|[↔⇄⇔⟷]|\\(?:long|Long)?[lL]eftrightarrow", "<->"),
    (r"<-+(?!>)|[←⟵]|:=|\\(?:long)?leftarrow|\\gets", "="),
    (r"-+>|=>|[→⟶⇒↦]|\\(?:long)?rightarrow|\\to(?![a-z])|\\mapsto|\\Rightarrow|\\sim|[~∼]", " > "),
    (r"\\(?:xrightarrow|substack|overset|underset|stackrel|text|q?quad)|\\\\|--+", ","),
    (r"(?i)rows\s*(\d+)\s*and\s*(\d+)", r"R\1 and R\2"),
    (r"(?i)\b(?:then|by|using|apply|do|new)\b|[:'′]", " "),
]


@dataclass(frozen=True)
class Stated:
    """One operation. With no row named as its target, each row in it is a possible one."""

    targets: tuple[int, ...]
    weights: tuple[Element, ...] = ()  # none for a swap of the two targets


def read_operations(text: str, field: Field, height: int) -> list[Stated]:
    """The operations in the text around a line's matrices, which may also hold arrows and nothing else."""
    text = ROW_NAME.sub(lambda found: f"R{found[1] or '₀₁₂₃₄₅₆₇₈₉'.index(found[2])}", text)
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    text = _SWAP.sub(lambda found: ", R{} @ R{} ,".format(*filter(None, found.groups())), text)
    text = re.sub(r"(R\d+)\s*([-+*/])=([^,;\n]*)", r"\1 = \1 \2 (\3)", text)
    pieces = (_unwrapped(piece) for piece in re.split(r"[,;\n]|\band\b", text))
    return [_operation(piece, field, height) for piece in pieces if piece]


def _unwrapped(piece: str) -> str:
    """Without the arrows that lead to a matrix, and the brackets that only set an operation apart."""
    while (stripped := piece.strip(" \t>=.")) != piece or _has_spare_bracket(piece):
        piece = stripped if stripped != piece else piece[1:] if _opens_spare(piece) else piece[:-1]
    return piece


def _opens_spare(piece: str) -> bool:
    depths = [sum(map(piece[:k].count, "([{")) - sum(map(piece[:k].count, ")]}")) for k in range(1, len(piece))]
    return (piece[0] in "([{" and all(depth > 0 for depth in depths)) or piece[0] in ")]}"


def _has_spare_bracket(piece: str) -> bool:
    if not piece or len(piece) > 200:
        return False
    return (
        _opens_spare(piece)
        or piece[-1] in "([{"
        or (piece[-1] in ")]}" and sum(map(piece.count, ")]}")) > sum(map(piece.count, "([{")))
    )


def _operation(text: str, field: Field, height: int) -> Stated:
    named = [int(number) - 1 for number in re.findall(r"R(\d+)", text)]
    if not named or not all(0 <= row < height for row in named):
        raise InputError(f"cannot read {text!r} as an operation on {height} rows")
    if "@" in text:
        return Stated((named[0], named[1]))
    sides = [side.strip() for side in re.split(r"[=>]", text)]
    lone = [side for side in sides if re.fullmatch(r"R\d+", side)]
    if len(sides) > 2 or (len(sides) == 2 and not lone):
        raise InputError(f"cannot read {text!r} as a row operation")
    if len(lone) == 2 and lone[0] != lone[1]:
        return Stated((named[0], named[1]))
    formula = sides[-1] if not lone or sides[0] == lone[0] else sides[0]
    reader = Reader(Source(re.sub(r"(?<=[a-z])R", "*R", formula)), {symbol.name: symbol for symbol in field.parameters})
    (statement,) = syntax.statements(syntax.parse(reader.source))
    *weights, constant = coefficients(
        reader.scalar(reader.sum(statement.sides[0]), statement), [Symbol(f"R{i + 1}") for i in range(height)]
    )
    if constant != 0:
        raise InputError(f"cannot read {text!r} as a row operation")
    targets = (int(lone[0][1:]) - 1,) if lone else tuple(dict.fromkeys((named[0], named[-1])))
    return Stated(targets, tuple(agreement.element(field, weight) for weight in weights))


def replays(operations: Sequence[Stated], rows: Rows, field: Field) -> Iterator[tuple[Rows, set[int]]]:
    """What the operations give, and the rows they touch: done in turn or all at once, for each possible target."""
    choices = product(*(operation.targets[: 1 + bool(operation.weights)] for operation in operations))
    for targets, in_turn in product(islice(choices, 8), (True, False)):
        now, touched = list(rows), set()
        for operation, target in zip(operations, targets, strict=True):
            if operation.weights:
                columns = zip(*(now if in_turn else rows), strict=True)
                now[target] = tuple(
                    field.tidy(sum((a * b for a, b in zip(operation.weights, c, strict=False)), field.domain.zero))
                    for c in columns
                )
                touched.add(target)
            else:
                i, j = operation.targets
                now[i], now[j] = now[j], now[i]
                touched |= {i, j}
        yield tuple(now), touched
