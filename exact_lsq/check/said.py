"""An answer as it was read: its claims, and its mathematics with decimals kept as they were typed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sympy import Expr, Pow, pi

from exact_lsq.check.phrases import Wording, split_words
from exact_lsq.errors import InputError
from exact_lsq.read import syntax
from exact_lsq.read.array import Array
from exact_lsq.read.source import Source, Span
from exact_lsq.read.syntax import Block, Call, Group, Node, Statement, Sum
from exact_lsq.read.tokens import Token
from exact_lsq.read.values import Reader, Value
from exact_lsq.read.vocabulary import GREEK, stem_of

# Names of whole matrices and quantities. Before an equals sign they only say what is being given.
LABELS = {
    "RANK",
    "DET",
    "sse",
    "SSE",
    "rss",
    "RSS",
    "residual",
    "error",
    "proj",
    "projection",
    "yhat",
    "bhat",
    "what",
    "xhat",
}
LABELS |= {"slope", "intercept", "gram", "r_squared", "dim", "INVERSE"}
_SET_BUILDER = re.compile(
    r"(?s)(\s*(?:\w+\s*=\s*)?\$*\s*)((?:\\left\s*)?\\?\{)(.*?)(\||:|\\mid|such that)(.*?)((?:\\right\s*)?\\?\})([\s.$,]*)"
)


@dataclass(frozen=True)
class Chain:
    """One statement: what it is called, if anything, and the values it is said to equal."""

    labels: tuple[Sum, ...]
    values: tuple[Value, ...]
    first: Sum | None = None  # the side before the first equals sign


@dataclass(frozen=True)
class Said:
    typed: str
    reader: Reader
    claims: tuple[str, ...]
    free: tuple[str, ...]
    chains: tuple[Chain, ...]

    @property
    def text(self) -> str:
        return self.reader.source.text

    @property
    def irrationals(self) -> list[Expr]:
        entries = [
            entry
            for chain in self.chains
            for value in chain.values
            for entry in entries_of(value)
            if not entry.is_Rational
        ]
        return [
            atom for entry in entries for atom in entry.atoms(Pow, type(pi)) if atom is pi or not atom.exp.is_Integer
        ]


def entries_of(value: Value) -> list[Expr]:
    return value.entries if isinstance(value, Array) else [value]


def parsed(
    text: str, symbols: Mapping[str, Value], names: Sequence[str], in_model: bool
) -> tuple[Reader, Wording, Block]:
    """`symbols` gives the problem's parameters their meaning; `names` are other words that belong to the problem."""
    known = [name for name in names if len(name) > 1 and not re.fullmatch(r"[A-Za-z]\d+", name)]
    wording = split_words(syntax.masked(text, known))
    rest = _opened_set(wording.rest).replace(":=", " =").replace(":", ",")
    rest = re.sub(r"\([\s,]*\)", lambda found: " " * len(found[0]), rest)  # all that is left of "(t real)"
    rest = re.sub(r"(?<![A-Za-z\\])(?i:det|rank|inverse)(?=\s*(?:=|,?\s*\d))", lambda found: found[0].upper(), rest)
    rest = re.sub(r"(?<=RANK)(\s*)[ ,](?=\s*\d)", r"\1=", rest)  # "the rank is 2"
    if known:
        rest = "".join(old if "\ue000" <= new <= "\uf000" else new for old, new in zip(text, rest, strict=True))
    reader = Reader(Source(rest), symbols, keeps_decimals=True, in_model=in_model)
    return reader, wording, _trimmed(syntax.parse(reader.source, known))


def read_said(text: str, symbols: Mapping[str, Value], names: Sequence[str], in_model: bool) -> Said:
    reader, wording, block = parsed(text, symbols, names, in_model)
    for token in tokens_in(block):
        stem = stem_of(token.value)
        is_known = len(stem) == 1 or stem in GREEK or token.value in {*LABELS, *names, *symbols}
        if token.type == "NAME" and not is_known and not _is_product(stem, symbols):
            raise Source(text).error(token, f"the word {stem!r} was not understood")
    return Said(text, reader, wording.claims, wording.free, tuple(_chains(block, reader)))


def _is_product(stem: str, symbols: Mapping[str, Value]) -> bool:
    return len(stem) == 2 and (stem in symbols or stem[0] in "XAP")


def _opened_set(text: str) -> str:
    """{(x, y) : x + y = 1} is the vector (x, y) and the equation."""
    found = _SET_BUILDER.fullmatch(text)
    if not found or found[3].count("{") != found[3].count("}"):
        return text
    return (
        " " * len(found[1] + found[2]) + found[3] + ";".ljust(len(found[4])) + found[5] + " " * len(found[6] + found[7])
    )


def _trimmed(block: Block) -> Block:
    """Without the separators, and the empty brackets, that blanked words leave behind."""
    items: list[Statement | Token] = []
    for item in block:
        if isinstance(item, Statement) or (items and isinstance(items[-1], Statement)):
            items.append(item)
        elif items and item.value != ",":
            items[-1] = item
    return tuple(items[:-1] if items and isinstance(items[-1], Token) else items)


def nodes_in(side: Sum) -> Iterator[Node]:
    pending = [node for term in side.terms for _, node in term.factors]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Call):
            pending += node.arguments
        elif isinstance(node, Group):
            pending += [
                n
                for item in node.block
                if isinstance(item, Statement)
                for s in item.sides
                for t in s.terms
                for _, n in t.factors
            ]


def tokens_in(block: Block) -> Iterator[Token]:
    sides = (side for item in block if isinstance(item, Statement) for side in item.sides)
    return (node for side in sides for node in nodes_in(side) if isinstance(node, Token))


def is_label(side: Sum, reader: Reader) -> bool:
    """A formula in X, a norm or a rank: it names a quantity rather than giving a value."""
    for node in nodes_in(side):
        if isinstance(node, Group) and node.bracket == "‖":
            return True
        if isinstance(node, Call) and node.function in {"rank", "det", "norm", "inverse"}:
            return True
        if isinstance(node, Token) and node.type == "NAME" and node.value not in reader.symbols:
            if (node.value[0] in "XAPR" and len(stem_of(node.value)) <= 2) or node.value in LABELS - {
                "slope",
                "intercept",
            }:
                return True
    return False


def _chains(block: Block, reader: Reader) -> Iterator[Chain]:
    if not block:
        return
    statements = list(syntax.statements(block))
    if not syntax.has_equation(block):
        yield Chain((), (reader.table(block, "", Span(block[0].start, block[-1].end)),))
        return
    first = statements[0]
    if (
        len(first.sides) == 2
        and all(len(s.sides) == 1 for s in statements[1:])
        and first in block
        and _is_bare(first, statements, reader)
    ):
        body = (Statement(first.sides[1:]), *block[block.index(first) + 1 :])  # w = 1, 2 and X^-1 = 1 2; 3 4
        yield Chain(first.sides[:1], (reader.table(body, "", Span(body[0].start, body[-1].end)),), first.sides[0])
        return
    for statement in statements:
        labels = tuple(side for side in statement.sides if is_label(side, reader))
        values = tuple(reader.sum(side, whole=True) for side in statement.sides if side not in labels)
        if not values:
            raise InputError("a formula was given, but no value")
        yield Chain(labels, values, statement.sides[0] if statement.sides[1:] else None)


def _is_bare(first: Statement, statements: Sequence[Statement], reader: Reader) -> bool:
    """A name for a whole vector or matrix, followed by entries with no brackets around them."""
    from exact_lsq.read.entries import holds_array, spaced_entries

    name = first.sides[0].name
    names_whole = is_label(first.sides[0], reader) or name in {"w", "w_hat", "x_hat", "y_hat", "r", "B"}
    return names_whole and (
        len(statements) > 1 or (not holds_array(first.sides[1]) and len(spaced_entries(first.sides[1])) > 1)
    )
