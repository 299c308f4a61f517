"""Judging a final answer: its words, and then its mathematics as whichever kind of object was asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sympy import Expr, ImmutableMatrix, S, Symbol, sqrt

from exact_lsq import maths
from exact_lsq.algebra.field import columns_of
from exact_lsq.algebra.system import System, rank_of
from exact_lsq.check import agreement, flats
from exact_lsq.check.flats import Flat
from exact_lsq.check.formulas import Translator
from exact_lsq.check.phrases import SAYS
from exact_lsq.check.questions import Amount, Judgement, Question, Slip, SolutionSet, Subspace, Witness
from exact_lsq.check.said import Chain, Said, entries_of, read_said
from exact_lsq.check.sets import Truth, judge_set
from exact_lsq.document import Line
from exact_lsq.errors import InputError, counted
from exact_lsq.explain.voice import Voice
from exact_lsq.formula import Undefined
from exact_lsq.read.array import Array
from exact_lsq.read.linear import coefficients
from exact_lsq.read.scalars import Typed, exact
from exact_lsq.read.values import Value
from exact_lsq.read.written import as_array

if TYPE_CHECKING:
    from exact_lsq.topics.result import Result


def vocabulary(result: Result, text: str) -> tuple[dict[str, Value], Sequence[str], bool]:
    """The names that a problem gives a meaning, and whether a model's functions may be used."""
    parameters = {symbol.name: symbol for symbol in result.field.parameters}
    products = {a + b: parameters[a] * parameters[b] for a in parameters for b in parameters if len(a + b) == 2}
    symbols: dict[str, Value] = {name: Symbol(name) for name in result.names() if name[0].isupper() or name == "e"}
    if re.search(r"(?<![A-Za-z])I(?![A-Za-z])", text) and result.problem.n <= 30:
        symbols.setdefault("I", Array(ImmutableMatrix.eye(result.problem.n).tolist()))
    return symbols | products | parameters, result.names(), result.task == "fit"


def hear(result: Result, text: str) -> Said:
    return read_said(text, *vocabulary(result, text))


def judge(result: Result, part: str | None, said: Said) -> Judgement:
    result = result.about(result.problem.holding(said.irrationals))
    return Judge(result, result.voice(result.style), result.question(part)).judge(said)


@dataclass(frozen=True)
class Judge:
    result: Result
    voice: Voice
    question: Question

    def judge(self, said: Said) -> Judgement:
        said = self._count_as_claim(said)
        if not said.claims and not said.chains:
            raise InputError("no answer was found in it")
        words: Line = (", ".join(SAYS.get(claim, claim) for claim in said.claims),) * bool(said.claims)
        if "everything" in said.claims and not said.chains and isinstance(self.question.target, SolutionSet | Subspace):
            said = replace(
                said, claims=tuple(c for c in said.claims if c != "everything"), chains=(self._whole_space(said),)
            )
        by_words = self._words(said)
        if not said.chains:
            return replace(by_words, read_as=words)
        by_maths = self._mathematics(said)
        read_as = (*words, *["; "] * bool(words), *by_maths.read_as)
        if by_words.verdict == "wrong":
            return replace(by_words, read_as=read_as, mistake=by_maths.mistake)
        # An example beside the right words takes nothing from them.
        enough = by_words.verdict == "correct" and by_maths.verdict in {"incomplete", "rounded"}
        return replace(by_words if enough else by_maths, read_as=read_as)

    def _count_as_claim(self, said: Said) -> Said:
        """Asked how many, "0" and "1" are counts."""
        word = {"0": "zero", "1": "one"}.get(said.text.strip(" ."))
        counts = word and self.question.about.startswith("the number of")
        return replace(said, claims=(word or "",), chains=()) if counts else said

    def _whole_space(self, said: Said) -> Chain:
        target = self.question.target
        size = target.system.width if isinstance(target, SolutionSet) else target.basis.shape[0]  # type: ignore[union-attr]
        stated = re.search(r"(?:R\s*\}?|ℝ)\s*(?:\^\s*\{?\s*(\d{1,2})|([²³⁴-⁹]))", said.typed)
        size = size if stated is None else int(stated[1]) if stated[1] else "²³⁴⁵⁶⁷⁸⁹".index(stated[2]) + 2
        return Chain((), (Array([[Symbol(f"t{j + 1}") for j in range(max(1, size))]], "tuple"),))

    def _words(self, said: Said) -> Judgement:
        question, claims = self.question, dict(self.question.claims)
        if "infinite" in claims:
            claims.setdefault("several", claims["infinite"])
        for claim in said.claims:
            if claim not in claims or (claim == "several" and claims["zero"] and not claims[claim]):
                raise InputError(f"“{SAYS.get(claim, claim)}” does not answer this question")
        mistakes = [question.word_mistakes[claim] for claim in said.claims if claim in question.word_mistakes]
        if mistakes and not said.chains:
            return Judgement("wrong", (), question.why(self.voice), (), mistakes[0])
        if false := [claim for claim in said.claims if not claims[claim]]:
            hint = (
                f"“{SAYS.get(false[0], false[0]).capitalize()}” is not right. Row reduce again, and count the pivots.",
            )
            return Judgement("wrong", (), question.why(self.voice) or hint, hint)
        if said.claims and question.words_suffice and not set(said.claims) <= self._vague():
            return Judgement("correct")
        return Judgement(
            "incomplete", (), *[self.voice.line(f"That is true, but the question asks for {question.about}.")] * 2
        )

    def _vague(self) -> set[str]:
        return {"several"} if "inside" in self.question.claims else {"several", "consistent"}

    def _mathematics(self, said: Said) -> Judgement:
        said, side_remark = self._without_remarks(said)
        said, agrees = self.first_values(said)
        judgement = self._object(said)
        if side_remark is not None and judgement.verdict != "wrong":
            return replace(side_remark, read_as=judgement.read_as)
        if not agrees and judgement.verdict != "wrong":
            return Judgement("wrong", judgement.read_as, *[("The two sides of an equals sign are not equal.",)] * 2)
        return judgement

    def _object(self, said: Said) -> Judgement:
        match self.question.target:
            case SolutionSet() as target:
                return self._set(said, target)
            case Amount() as target:
                return self._amount(said, target)
            case Subspace() as target:
                return self._subspace(said, target)
            case Witness() as target:
                return self._witness(said, target)
        read_as = (agreement.shown_value(self._only_value(said)),)
        return Judgement("wrong", read_as, self.question.why(self.voice), ("Check first whether it exists.",))

    def _without_remarks(self, said: Said) -> tuple[Said, Judgement | None]:
        """Set aside other quantities that are given too, as in "ŵ = …, ‖r‖² = …". A wrong one still counts."""
        if len(said.chains) + bool(said.claims) < 2:
            return said, None
        kept, fault, translator = [], None, Translator(self.result, said.reader)
        for chain in said.chains:
            true = self._remarked_value(chain, translator)
            if true is None:
                kept.append(chain)
            elif any(
                agreement.agreement(self.result.field, entries_of(value), true, fewest=1) == "wrong"
                for value in chain.values
                if not _is_name(value)
            ):
                fault = Judgement(
                    "wrong", (), *[(f"The value given for {said.reader.source.at(chain.first)} is not right.",)] * 2
                )
        return replace(said, chains=tuple(kept)), fault

    def _remarked_value(self, chain: Chain, translator: Translator) -> list[Expr] | None:
        if chain.first is None or (
            chain.first.name and not any(isinstance(value, Array) for value in chain.values) and not chain.labels
        ):
            return None
        try:
            formula = translator.formula(chain.first)
            is_asked = formula in translator.asked(self.question) or not translator.is_named(formula)
            return None if is_asked else self.result.values[formula].to_list_flat()
        except (InputError, Undefined):
            return None

    def first_values(self, said: Said) -> tuple[Said, bool]:
        """In "w = exact ≈ decimals", keep the exact value, and say whether the rest agree with it."""
        field, chains, agrees = self.result.field, [], True
        for chain in said.chains:
            numeric = [value for value in chain.values if not flats.variables(field, entries_of(value))]
            alike = numeric if len(numeric) > 1 else [value for value in chain.values[1:] if not _is_name(value)]
            if len(alike) < 2 or (alike is not numeric and not _is_name(chain.values[0])):
                chains.append(chain)
                continue
            best = min(reversed(alike), key=lambda value: any(entry.has(Typed) for entry in entries_of(value)))
            agrees = agrees and all(self._same(value, best) for value in alike if value is not best)
            chains.append(replace(chain, values=(*(v for v in chain.values if all(v is not a for a in alike)), best)))
        return replace(said, chains=tuple(chains)), agrees

    def _same(self, value: Value, best: Value) -> bool:
        field = self.result.field
        free = flats.variables(field, entries_of(value) + entries_of(best))
        typed, true = ([part for entry in entries_of(v) for part in _coefficients(entry, free)] for v in (value, best))
        forwards = agreement.agreement(field, typed, [agreement.element(field, part) for part in true], fewest=0)
        return (
            forwards != "wrong"
            or agreement.agreement(field, true, [agreement.element(field, part) for part in typed], fewest=0) != "wrong"
        )

    def _only_value(self, said: Said) -> Value:
        values = [value for chain in said.chains for value in chain.values]
        values = [value for value in values[:-1] if not _is_name(value)] + values[-1:]
        if len(values) != 1:
            raise InputError("expected one value" + (", but there are several" if values else ""))
        said.reader.settle(flats.variables(self.result.field, list(said.reader.names)))
        return values[0]

    def families(self, size: int) -> Iterator[list[str]]:
        names = self.result.style.names
        own = self.result.problem.unknowns if size == self.result.problem.p else ()
        return flats.name_families(size, own, self.voice.first_index, names[1] if names else "w")

    def flat(self, said: Said, size: int) -> Flat:
        flat = flats.read_flat(said, self.result.field, size, self.families(size))
        if flat.point == [0] and not flat.directions:
            return replace(flat, point=[S.Zero] * size)
        if flat.point is not None and len(flat.point) != size and (flat.directions or _may_be_one_number(said)):
            raise InputError(
                f"expected {counted(size, 'entry', 'entries')}; write decimals with a point, and separate entries by commas"
            )
        return flat

    def _set(self, said: Said, target: SolutionSet) -> Judgement:
        if not said.chains:
            return Judgement(
                "incomplete",
                (),
                *[self.voice.line(f"That is true, but the question asks for {self.question.about}.")] * 2,
            )
        try:
            fitted = flats.model_flat(said, self.result.field, target.model, target.target) if target.model else None
        except flats.OutsideModel:
            text = self.voice.line(
                "It has a term that is not in the model, whose terms are {}.",
                self.voice.in_words([*map(maths.of, target.model)]),
            )
            return Judgement("wrong", (agreement.shown(said.chains[0].values[-1]),), text, text)
        return judge_set(self.voice, self.question, target, fitted or self.flat(said, target.system.width))

    def _amount(self, said: Said, target: Amount) -> Judgement:
        if not said.chains:
            raise InputError("the quantity that was asked for is not among those given")
        field, shape, true = self.result.field, target.value.shape, target.value.to_list_flat()
        if target.kind == "vector" and len(said.chains) > 1:
            flat = self.flat(said, shape[0])
            if flat.point is None or flat.directions:
                raise InputError("expected a value for every entry")
            value: Value = Array([flat.point], "tuple")
        else:
            value = self._only_value(said)
        array = _oriented(value, target, said, lambda entries: agreement.agreement(field, entries, true) != "wrong")
        read_as, fits = (agreement.shown_value(array),), array.shape == shape
        agreement.column(field, array.entries)
        verdict = agreement.agreement(field, array.entries, true) if fits else "wrong"
        if verdict != "wrong":
            exactly = (
                self.voice.equals_tuple(target.value)
                if shape[1] == 1
                else self.voice.equals_matrix(target.value, decimals=False)
            )
            return Judgement(
                verdict,
                read_as,
                self.voice.line("Exactly, it is ${}$.", maths.row(*maths.items_of(exactly)[1:2]))
                * (verdict == "rounded" and shape[1] == 1 and not self.voice.approximate),
            )
        mistake = next((slip.mistake for slip in self.question.slips() if reproduces(self.result, slip, array)), None)
        if not fits:
            wanted = (
                "one number"
                if shape == (1, 1)
                else counted(shape[0], "entry", "entries")
                if shape[1] == 1
                else "a {} × {} matrix".format(*shape)
            )
            return Judgement(
                "wrong",
                read_as,
                *[(f"It has the wrong size: the answer is {'a vector of ' * (shape[1] == 1 < shape[0])}{wanted}.",)]
                * 2,
                mistake,
            )
        return Judgement("wrong", read_as, *off_entry(self.voice, array.entries, target.value), mistake)

    def _subspace(self, said: Said, target: Subspace) -> Judgement:
        field, (size, dimension) = self.result.field, target.basis.shape
        arrays = [value for chain in said.chains for value in chain.values if isinstance(value, Array)]
        named = [value for chain in said.chains for value in chain.values if not isinstance(value, Array)]
        is_list = (
            bool(arrays)
            and all(map(_is_name, named))
            and not flats.variables(field, [e for a in arrays for e in a.entries])
        )
        if is_list:
            vectors = [vector for array in arrays for vector in _vectors_in(array, size)]
            flat = Flat(
                [S.Zero] * len(vectors[0]),
                vectors,
                maths.joined((agreement.shown_value(Array([v])) for v in vectors), maths.COMMA),
            )
        else:
            flat = self.flat(said, size)
        if flat.point is not None and any(len(vector) != size for vector in (flat.point, *flat.directions)):
            return Judgement(
                "wrong", (flat.shown,), *[(f"Each vector should have {counted(size, 'entry', 'entries')}.",)] * 2
            )
        inside = Truth(field, field.zeros(size), target.basis).compare(flat)
        if inside is None:
            return Judgement("wrong", (flat.shown,), *[self._stranger(flat, target)] * 2)
        found = rank_of(inside[1], field)
        if is_list and found < len(flat.directions) and (dimension or (not target.as_set and len(flat.directions) > 1)):
            return Judgement("wrong", (flat.shown,), *[("These vectors are dependent, so they are not a basis.",)] * 2)
        if found < dimension:
            missed = next(v for v in columns_of(target.basis) if rank_of(inside[1].hstack(v), field) > found)
            hint = "All of that is in the space, but it does not fill it."
            return Judgement(
                "incomplete",
                (flat.shown,),
                self.voice.line("{} It misses $v{}$.", hint, self.voice.equals_tuple(missed)),
                (hint,),
            )
        return Judgement("correct" if inside[0] else "rounded", (flat.shown,))

    def _stranger(self, flat: Flat, target: Subspace) -> Line:
        if flat.point is None:
            return ("These equations contradict each other, but the space holds at least 0.",)
        point, directions = flat.exact(self.result.field)
        space = Truth(self.result.field, point - point, target.basis)
        stranger = next(v for v in (point, *columns_of(directions)) if not space.spans(v))
        normals = columns_of(System(self.result.field, target.basis.transpose()).null_basis)
        z = next(z for z in normals if self.result.field.dot(z, stranger))
        text = "$v{}$ is not in the space: $z{}$ is at right angles to all of the space, but not to $v$."
        return self.voice.line(text, self.voice.equals_tuple(stranger), self.voice.equals_tuple(z))

    def _witness(self, said: Said, target: Witness) -> Judgement:
        if not said.chains:
            return Judgement(
                "incomplete",
                (),
                *[self.voice.line(f"That is true, but the question asks for {self.question.about}.")] * 2,
            )
        field = self.result.field
        for flat in self._relations(said, target) or [self.flat(said, target.length)]:
            if flat.point is None or len(flat.point) != target.length:
                return Judgement(
                    "wrong", (flat.shown,), *[(f"It should have {counted(target.length, 'entry', 'entries')}.",)] * 2
                )
            point, directions = flat.exact(field)
            members = [point + v for v in columns_of(directions)] + [point] * (
                not flat.directions or not field.vanishes(point)
            )
            if fault := next(filter(None, (target.fault(self.voice, member) for member in members)), None):
                return (
                    Judgement("rounded", (flat.shown,))
                    if self._rounds_witness(flat, target)
                    else Judgement("wrong", (flat.shown,), fault, fault)
                )
        return Judgement("correct", (flat.shown,))

    def _rounds_witness(self, flat: Flat, target: Witness) -> bool:
        system, field = self.result.system, self.result.field
        point = field.zeros(system.width) if target.combines_to == "zero" else system.solution
        inside = (
            None if point is None or not target.combines_to else Truth(field, point, system.null_basis).compare(flat)
        )
        return inside is not None and not inside[0]

    def _relations(self, said: Said, target: Witness) -> list[Flat]:
        """ "v₄ = v₁ + v₂ − v₃" and "y = 5v₁ + 7v₂" as weights."""
        field, found = self.result.field, []
        stems = [[f"{stem}{j + 1}" for j in range(target.length)] for stem in "vuacx"]
        for chain in said.chains if target.combines_to else ():
            values = [S.Zero if isinstance(v, Array) and not any(v.entries) else v for v in chain.values]
            if any(isinstance(value, Array) for value in values):
                return []
            relation = values[0] - values[-1] if len(values) > 1 else values[0]
            used = {symbol.name for symbol in flats.variables(field, [relation])}
            names = next(
                (
                    n
                    for n in (self.result.problem.vectors, *stems)
                    if (used - {"y", "b"} and used - {"y", "b"} <= set(n)) or (used and used <= set(n))
                ),
                None,
            )
            if names is None:
                return []
            said.reader.settle([*map(Symbol, names)])
            *weights, y, b, constant = coefficients(
                relation, [*map(Symbol, names), Symbol("y"), Symbol("_" if "b" in names else "b")]
            )
            goal = -exact(y + b) if len(values) > 1 or y + b else S(target.combines_to == "y")
            if constant != 0 or (goal == 0) != (target.combines_to == "zero"):
                return []
            weights = [weight / (goal or 1) for weight in weights]
            left = maths.combination([*map(agreement.shown, weights)], self.voice.columns)
            found.append(
                Flat(weights, [], maths.row(left, maths.EQUALS, self.voice.letters["y"] if goal else maths.ZERO))
            )
        return found


def _is_name(value: Value) -> bool:
    return not isinstance(value, Array) and value.is_Symbol and not isinstance(value, Typed)


def _coefficients(entry: Expr, free: Sequence[Expr]) -> list[Expr]:
    """Of each monomial, so that a fitted curve can be compared with its rounding too."""
    if len(free) != 1 or not entry.is_polynomial(*free):
        return coefficients(entry, free)
    from exact_lsq.algebra.choose import check_size

    check_size(exact(entry))
    return [entry.expand().coeff(free[0], k) for k in range(25)]


def _may_be_one_number(said: Said) -> bool:
    """0,5 and 1 1/2 were read as two entries, but a person may mean one."""
    return bool(re.search(r"\d,\d|\d +\d+ */|\d \d{3}", said.text)) and not re.search(
        r"\d,[-−]|^[^;]*\d,\d+,\d", said.text
    )


def _oriented(value: Value, target: Amount, said: Said, is_right: object) -> Array:
    """The array that was meant, given the shape that is asked for."""
    array, shape = as_array(value), target.value.shape
    if array.entries == [0]:
        return Array([[S.Zero] * shape[1]] * shape[0])
    if array.is_vector and shape[1] == 1:
        array = array.as_column
    if array.shape != shape and (
        _may_be_one_number(said) or (len(array.entries) == shape[0] * shape[1] and array.is_vector)
    ):
        raise InputError(
            "the entries could be grouped in more than one way; write a matrix as [a, b; c, d] and decimals with a point"
        )
    if array.layout == "vectors" and callable(is_right):
        if is_right(array.entries) and not is_right(array.transposed.entries):
            raise InputError("it is not clear whether these are rows or columns; write a matrix as [a, b; c, d]")
        return array.transposed
    return array


def _vectors_in(array: Array, size: int) -> list[list[Expr]]:
    if array.is_vector and (len(array.entries) == size or size > 1):
        return [array.entries]
    by_rows = array.layout != "vectors" and array.shape[0] != size == array.shape[1]
    return [list(row) for row in (array if by_rows else array.transposed).rows]


def reproduces(result: Result, slip: Slip, array: Array) -> bool:
    field, entries = result.field, array.entries
    if slip.is_root:
        root = sqrt(field.expr(slip.value.to_list_flat()[0]))
        return len(entries) == 1 and (
            agreement.rounds(entries[0], root)
            or (agreement.agreement(field, [exact(entries[0]) ** 2], slip.value.to_list_flat()) == "correct"
            and not exact(entries[0]).is_negative)
        )
    fits = array.shape == slip.value.shape or (array.is_vector and slip.value.shape[1] == 1)
    return (
        fits and slip.directions is None and agreement.agreement(field, entries, slip.value.to_list_flat()) != "wrong"
    )


def off_entry(voice: Voice, typed: Sequence[Expr], true: object) -> tuple[Line, Line]:
    """Which entry is wrong: with the right value, and without it."""
    values, shape = true.to_list_flat(), true.shape  # type: ignore[attr-defined]
    k = agreement.first_off(voice.field, typed, values)
    where = agreement.place(k, shape).capitalize()
    coarse = " Give at least two significant digits." * agreement.rounds(
        typed[k], voice.field.expr(values[k]), fewest=0
    )
    right = maths.row(*maths.items_of(voice.equals(values[k]))[1:])
    return voice.line("{} should be ${}$, not ${}$.{}", where, right, agreement.shown(typed[k]), coarse), (
        f"{where} is not right.{coarse}",
    )
