"""What one piece of text says: a matrix, some named matrices, or a system of equations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from sympy import Expr, Symbol

from exact_lsq import limits
from exact_lsq.algebra.choose import natural_order
from exact_lsq.errors import InputError, counted
from exact_lsq.read import entries, syntax
from exact_lsq.read.array import Array
from exact_lsq.read.linear import NotLinear, coefficients
from exact_lsq.read.plain import plain_array
from exact_lsq.read.source import Placed, Source, Span
from exact_lsq.read.syntax import Block, Statement, Sum
from exact_lsq.read.values import Reader, Value
from exact_lsq.read.vocabulary import GREEK, USUAL_UNKNOWNS, stem_of


@dataclass(frozen=True)
class Written:
    X: Array
    y: Array | None = None
    decimal: bool = False
    unknowns: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    equations: tuple[tuple[Expr, Expr], ...] = ()
    divisors: tuple[Expr, ...] = ()
    names: frozenset[Expr] = field(default_factory=frozenset)  # symbols that came from text


def read_written(text: str, unknowns: Sequence[str] = ()) -> Written:
    limits.CHARACTERS.check(len(text))
    text = text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if not text.strip():
        raise InputError("the input is empty")
    if plain := plain_array(text):
        return Written(plain, decimal="." in text or "e" in text.lower())
    # np.matrix('1 2; 3 4') holds MATLAB's notation in quotes.
    source = Source(re.sub(r"""(?<=matrix\()['"]([^'"]*)['"](?=\))""", r"[\1]", text))
    _refuse_empty_cells(source)
    reader = Reader(source)
    block = syntax.parse(source, [name for name in unknowns if len(name) > 1 and name.isalpha()])
    written = _interpreted(block, reader, unknowns)
    reader.settle([Symbol(name) for name in written.unknowns])
    _refuse_imaginary(reader, written)
    divisors, names = tuple(reader.divisors), frozenset(reader.names)
    return replace(written, decimal=reader.has_decimals, divisors=divisors, names=names)


def _refuse_empty_cells(source: Source) -> None:
    """In cells pasted from a spreadsheet, a blank would otherwise shift its neighbours left."""
    lines = [found for found in re.finditer(r".+", source.text) if found[0].strip()]
    cells = [found[0].split("\t") for found in lines]
    if len({len(row) for row in cells}) > 1 or re.search(r"[\\=\[]", source.text):
        return
    for j, column in enumerate(zip(*cells, strict=True)):
        blank = [i for i, cell in enumerate(column) if not cell.strip()]
        if 0 < len(blank) < len(column):
            start = lines[blank[0]].start() + len("\t".join(cells[blank[0]][:j]))
            raise source.error(Span(start, start + 1), f"the cell in row {blank[0] + 1}, column {j + 1} is empty")


def _refuse_imaginary(reader: Reader, written: Written) -> None:
    for symbol, place in reader.names.items():
        after_digit = re.match(r"[0-9.]", reader.source.text[place.start - 1 : place.start])
        if symbol.name not in written.unknowns and (
            symbol.name in {"i", "I", "im"} or (symbol.name == "j" and after_digit)
        ):
            cause = f"{symbol} is read as the imaginary unit, and complex entries are not supported"
            raise reader.source.error(place, f"{cause}; for a real parameter, use another letter")


def as_array(value: Value) -> Array:
    return value if isinstance(value, Array) else Array([[value]], "list")


def _interpreted(block: Block, reader: Reader, unknowns: Sequence[str]) -> Written:
    statements = list(syntax.statements(block))
    if not statements:
        raise InputError("the input is empty: it has nothing but comments or layout")
    if not syntax.has_equation(block):
        return Written(as_array(reader.table(block, "", Span(statements[0].start, statements[-1].end))))
    if _defines_matrices(statements):
        return _defined(block, reader)
    return _system(statements, reader, unknowns)


def _defines_matrices(statements: list[Statement]) -> bool:
    first = statements[0].sides
    named = [s.sides for s in statements if len(s.sides) == 2 and s.sides[0].name]
    if any(entries.holds_array(value) and _is_vector_value(value) for _, value in named):
        return True
    # Without brackets, as MATLAB prints them: A = 1 2; 3 4. In `x = 1 1/2` a person means one number.
    if (
        not named
        or len(first) != 2
        or not first[0].name
        or not all(len(s.sides) == 1 or s.sides in named for s in statements)
    ):
        return False
    count = len(entries.spaced_entries(first[1]))
    numeric = all(entries.is_number(t.factors[0][1]) and all(map(_is_plain, t.factors)) for t in first[1].terms)
    lone_fraction = count == 2 and len(first[1].terms[-1].factors) == 3
    more_rows = len(statements) > 1 and len(statements[1].sides) == 1
    return numeric and not lone_fraction and (count > 1 or (more_rows and statements[1].start > statements[0].end + 1))


def _is_plain(factor: tuple[str, syntax.Node]) -> bool:
    return entries.is_number(factor[1])


def _is_vector_value(value: Sum) -> bool:
    """False for `y = 2[x + 1]`, whose square brackets only group."""
    groups = [node for term in value.terms for _, node in term.factors if entries.is_array(node)]
    return value.alone is not None or not all(
        isinstance(node, syntax.Group)
        and node.bracket == "["
        and len(node.block) == 1
        and isinstance(node.block[0], Statement)
        and len(entries.spaced_entries(node.block[0].sides[0])) == 1
        for node in groups
    )


def _defined(block: Block, reader: Reader) -> Written:
    """`A = …, b = …` in either order, or `v1 = …, v2 = …`."""
    bodies: list[tuple[str, list[Statement | syntax.Token]]] = []
    for item in (
        block if any(isinstance(i, Statement) and len(i.sides) > 1 for i in block) else syntax.statements(block)
    ):
        if not isinstance(item, Statement) or len(item.sides) == 1:
            if bodies and not (isinstance(item, Statement) and item.sides[0].name == bodies[-1][0]):
                bodies[-1][1].append(item)
            elif not bodies and isinstance(item, Statement) and not item.sides[0].name:
                raise reader.source.error(item, "this stands before the first name; give it a name, as in A = …")
        elif item.sides[0].name and not item.sides[-1].name:
            bodies.append((item.sides[0].name, [Statement(item.sides[-1:])]))
        elif not re.fullmatch(r"[^\d\[(]*", reader.source.text[item.start : item.end]):  # Ax = b adds nothing
            raise reader.source.error(item, "expected a definition such as A = […] here")
    named: dict[str, Array] = {}
    for name, body in bodies:
        place = Span(body[0].start, body[-1].end)
        array = as_array(reader.table(tuple(body), "", place))
        if name in named and named[name].rows != array.rows:
            raise reader.source.error(place, f"{name} is defined twice")
        named[name] = array
    return _assigned(named)


def _assigned(named: dict[str, Array]) -> Written:
    unknowns: tuple[str, ...] = ()
    for name, array in list(named.items()):
        if len(named) > 2 and stem_of(name) == name and name in "xw" and all(e.is_Symbol for e in array.entries):
            unknowns = tuple(entry.name for entry in named.pop(name).entries)
    if len(named) == 1:
        return Written(*named.values())
    matrices = [name for name, array in named.items() if not array.is_vector]
    matrices = matrices or [name for name in named if name in {"X", "A", "M"}]
    if len(matrices) == 1 and len(named) == 2:
        X = named.pop(matrices[0])
        return Written(X, *named.values(), unknowns=unknowns)
    if matrices:
        raise InputError(f"expected one matrix and one vector, but found {', '.join(named)}")
    indexed = [name for name in named if stem_of(name) != name]
    others = [name for name in named if name not in indexed]
    targets = others if indexed else [name for name in others if name == "y" or (name == "b" and "a" not in named)]
    y = named.pop(targets[0]) if len(targets) == 1 else None
    lengths = {name: len(array.entries) for name, array in named.items()}
    if len(set(lengths.values())) > 1:
        raise InputError("the vectors differ in length: " + ", ".join(f"{k} has {n}" for k, n in lengths.items()))
    return Written(Array.of_columns([array.entries for array in named.values()], "vectors"), y, vectors=tuple(named))


def _system(statements: list[Statement], reader: Reader, chosen: Sequence[str]) -> Written:
    equations = [equation for statement in statements for equation in _equations(statement, reader)]
    limits.ROWS.check(len(equations))
    listed = _listed_unknowns(statements[0], reader) if len(statements) == 1 else []
    unknowns = [Symbol(name) for name in chosen] or listed or _unknowns(equations, reader)
    limits.COLUMNS.check(len(unknowns))
    if not unknowns:
        raise reader.source.error(statements[0], "these equations have no unknowns")
    if missing := [name for name in chosen if Symbol(name) not in reader.names]:
        raise InputError(f"the unknown {missing[0]} is not in the equations")
    rows = []
    for left, right, place in equations:
        try:
            rows.append(_row(left, right, unknowns))
        except NotLinear as error:
            cause = f"the term {error.term} is not linear in the unknowns {', '.join(map(str, unknowns))}"
            raise reader.source.error(place, cause.replace("**", "^")) from None
    if any(divisor.free_symbols & set(unknowns) for divisor in reader.divisors):
        raise InputError("dividing by an unknown is not linear")
    X, y = Array([row[:-1] for row in rows]), Array([[-row[-1]] for row in rows])
    written = () if listed else tuple((left, right) for left, right, _ in equations)
    return Written(X, y, unknowns=tuple(symbol.name for symbol in unknowns), equations=written)


def _row(left: Expr, right: Expr, unknowns: Sequence[Expr]) -> list[Expr]:
    return [a - b for a, b in zip(coefficients(left, unknowns), coefficients(right, unknowns), strict=True)]


def _equations(statement: Statement, reader: Reader) -> list[tuple[Expr, Expr, Placed]]:
    """An equation between vectors is one for each entry."""
    if len(statement.sides) == 1:
        comma = re.fullmatch(r"\d,\d|.", reader.source.text[statement.start - 2 : statement.start + 1] or " ")
        comma = (comma and statement.start > 1) or re.match(r",\d", reader.source.text[statement.end :])
        hint = "; write numbers without commas, such as 1000 or 1.5" if comma else ""
        raise reader.source.error(statement, f"this is not an equation: it has no equals sign{hint}")
    sides = [as_array(reader.sum(side)) for side in statement.sides]
    length = max(len(side.entries) for side in sides)
    vectors = [side.entries * length if side.entries == [0] else side.entries for side in sides]
    if not all(side.is_vector for side in sides) or any(len(vector) != length for vector in vectors):
        sizes = " and ".join(counted(len(side.entries), "entry", "entries") for side in sides)
        raise reader.source.error(statement, f"the sides must be vectors of one length, but they have {sizes}")
    return [(a, b, statement) for left, right in pairwise(vectors) for a, b in zip(left, right, strict=True)]


def _listed_unknowns(statement: Statement, reader: Reader) -> list[Expr]:
    """In "matrix times vector equals vector", the vector of names says what the unknowns are, and their order."""
    for side in statement.sides:
        factors = [node for _, node in side.terms[0].factors]
        if len(side.terms) == 1 and len(factors) > 1 and all(map(entries.is_array, factors[-2:])):
            names = as_array(reader.node(factors[-1])).entries
            if all(name.is_Symbol for name in names) and len(set(names)) == len(names):
                return names
    return []


def _unknowns(equations: list[tuple[Expr, Expr, Placed]], reader: Reader) -> list[Expr]:
    """Every name, unless that makes the equations non-linear: then x, y, z, w and their subscripted forms."""
    names = sorted(reader.names, key=lambda symbol: unknown_order(symbol.name))
    limits.COLUMNS.check(len(names))
    try:
        for left, right, _ in equations:
            _row(left, right, names)
        if not any(divisor.free_symbols for divisor in reader.divisors):
            return names
    except NotLinear:
        pass
    return [symbol for symbol in names if stem_of(symbol.name) in set(USUAL_UNKNOWNS)] or names


def unknown_order(name: str) -> tuple[object, ...]:
    """x, y, z, w come first, and Greek letters in the order of their own alphabet."""
    stem = stem_of(name)
    usual = USUAL_UNKNOWNS.index(stem) if stem in set(USUAL_UNKNOWNS) else len(USUAL_UNKNOWNS)
    return usual, natural_order(GREEK.get(stem, stem).casefold() + name[len(stem) :]), name
