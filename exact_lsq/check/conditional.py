"""Judging a list of cases. The student's conditions and the true ones cut the values into pieces; each is judged."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sympy import Expr, Pow, pi

from exact_lsq import limits
from exact_lsq.algebra.region import Polynomial, Region
from exact_lsq.check import agreement, final, phrases
from exact_lsq.check.questions import Judgement, Verdict
from exact_lsq.check.said import Said, entries_of
from exact_lsq.document import Line
from exact_lsq.errors import InputError
from exact_lsq.explain import conditions
from exact_lsq.explain.conditions import Condition
from exact_lsq.formula import Mistake
from exact_lsq.read.scalars import exact

if TYPE_CHECKING:
    from exact_lsq.topics.cases import Cases
    from exact_lsq.topics.result import Result

MISSED_VALUE = Mistake(
    "missed_special_value", "The general answer was applied at a special value, where it does not hold."
)
_OTHERWISE = r"otherwise|else|(?:(?:for|in) )?(?:all|any|every) other(?: values?| cases?)?(?: of)?(?: [a-zα-ω]\b)?"
_JOINTS = re.compile(
    rf"(?i)(?<![a-z\\])({_OTHERWISE}|that is when|iff?|when(?:ever)?|for|then|and|or|at|case(?: \d+(?=\s*[:.)]))?)(?![a-z])"
    r"|([;\n]|\\\\|\.(?=\s|$))|([,:&→⇒⟹]|=>|->|\\(?:Rightarrow|implies|to)(?![a-z]))"
)
_UNEQUAL = re.compile(r"≠|!=|=/=|/=|<>|\\neq?(?![a-z])|\\not\s*=")
_SEVERITY: list[Verdict] = ["wrong", "unreadable", "incomplete", "rounded", "correct"]
# A test that an expression is zero (True) or is not (False).
Test = tuple[Expr, bool]


@dataclass
class Clause:
    alternatives: list[list[Test]] = field(default_factory=list)  # any one of them, and in it every test
    is_otherwise: bool = False
    answer: str = ""

    @property
    def has_condition(self) -> bool:
        return bool(self.alternatives) or self.is_otherwise


def _fragments(text: str) -> Iterator[tuple[str, str]]:
    """Pieces of text outside all brackets, each with the word or mark before it. "." ends a sentence."""
    start, joint = 0, "."
    for found in _JOINTS.finditer(text):
        before = re.sub(r"\\begin", "(", re.sub(r"\\end", ")", text[start : found.start()]))
        if sum(map(before.count, "([{")) > sum(map(before.count, ")]}")):
            continue
        yield joint, text[start : found.start()].strip()
        start, joint = found.end(), "." if found[2] else found[0].lower()
    yield joint, text[start:].strip()


def _tests(result: Result, piece: str, last: Expr | None) -> list[Test] | None:
    """What a piece says about the parameters, if that is all it speaks of. A bare value continues `last`."""
    is_zero = not _UNEQUAL.search(piece) and not re.search(r"∉|\\notin", piece)
    piece = re.sub(r"∉|∈|\\notin|\\in(?![a-z])", "=", _UNEQUAL.sub("=", piece))
    signs = re.split(r"±|\\pm|\+/?-", piece)
    try:
        heard = [final.hear(result, sign.join(signs)) for sign in ("+", "-")[: 1 + (len(signs) > 1)]]
    except InputError:
        return None
    parameters, tests = set(result.field.parameters), []
    for said in heard:
        if said.claims or len(said.chains) != 1 or said.chains[0].labels:
            return None
        *lefts, right = [[exact(entry) for entry in entries_of(value)] for value in said.chains[0].values]
        if (not lefts and last is None) or any(len(left) != 1 for left in lefts):
            return None
        found = [(left - value, is_zero) for (left,) in lefts or [[last]] for value in right]
        if (
            not all(test.free_symbols and test.free_symbols <= parameters for test, _ in found)
            or (not lefts
            and (right[1:] or right[0].free_symbols))
        ):
            return None
        said.reader.settle()
        tests += found
    return tests


def read_clauses(result: Result, text: str) -> list[Clause]:
    text = re.sub(r"\\(?:begin|end)\s*\{[dr]?cases\}|\$", " ", phrases.without_text_macros(text))
    text = re.sub(
        r"(?i)\b(?:for (?:all|any|every) (?:real )?(?:values? of )?\w\b(?= ?[≠!\\]))", lambda m: f"for {m[0][-1]}", text
    )
    text = phrases.CLAIM.sub(
        lambda found: f":{found[0]}", phrases.FREE.sub(lambda found: found[0] if "for" not in found[0] else " ", text)
    )
    clauses, last, was_condition, leads = [Clause()], None, False, True
    for joint, piece in _fragments(re.sub(r"(?i)\balways\b", " ", text)):
        is_otherwise = bool(re.fullmatch(_OTHERWISE, joint))
        continues = was_condition and joint in {",", "or", "and"}
        tests = _tests(result, piece, last if continues else None) if piece else None
        clause = clauses[-1]
        if joint == "." and clause.has_condition and clause.answer:
            clauses.append(clause := Clause())
        if is_otherwise or tests:
            if not clause.has_condition:
                leads = not clause.answer
            elif clause.answer and (leads or not (continues or was_condition)):
                clauses.append(clause := Clause())
                leads = True
            clause.is_otherwise = (
                (is_otherwise and not tests and not clause.alternatives) or (clause.is_otherwise and not tests)
            )
            _add(
                clause,
                tests or [],
                joint,
                repeats="=" not in piece
                and not _UNEQUAL.search(piece)
                and "∈" not in piece
                and "∉" not in piece
                and "in" not in piece,
            )
            last = next(iter(tests[0][0].free_symbols)) if tests and len(tests[0][0].free_symbols) == 1 else None
        if piece and not tests:
            if clause.has_condition and clause.answer and not leads:
                clauses.append(clause := Clause())
            clause.answer += f", {piece}" if clause.answer else piece
        was_condition = bool(tests) or (was_condition and not piece and joint != ":")
    clauses = [clause for clause in clauses if clause.answer or clause.has_condition]
    if (
        not clauses
        or not all(clause.answer for clause in clauses)
        or (len(clauses) > 1
        and not all(c.has_condition for c in clauses))
    ):
        raise InputError(
            "write each case as a condition and its answer, such as “k = 1: no solution; otherwise: one solution”"
        )
    return clauses


def states_case(result: Result, text: str) -> bool:
    return any(
        re.fullmatch(_OTHERWISE, joint) or (piece and _tests(result, piece, None)) for joint, piece in _fragments(text)
    )


def _add(clause: Clause, tests: Sequence[Test], joint: str, *, repeats: bool) -> None:
    """ "k = 1, 2" and "k = 1 and k = 2" mean either; "k ≠ 1 or 2" means neither."""
    for k, (test, is_zero) in enumerate(tests):
        current = clause.alternatives[-1] if clause.alternatives else []
        is_zero = current[-1][1] if repeats and current else is_zero
        same = bool(current) and len(test.free_symbols) == 1 and current[-1][0].free_symbols == test.free_symbols
        if same and is_zero and current[-1][1]:
            clause.alternatives.append(
                [*current[:-1], (test, is_zero)] if k or repeats or joint != "or" else [(test, is_zero)]
            )
        elif not current or (joint in {"or", "."} and not k and not (same and not is_zero and not current[-1][1])):
            clause.alternatives.append([(test, is_zero)])
        else:
            shared = [
                one
                for one in clause.alternatives
                if one is current
                or (
                    joint != "or"
                    and one[:-1] == current[:-1]
                    and len(one) == len(current)
                    and one[-1][0].free_symbols == current[-1][0].free_symbols
                )
            ]
            for one in shared:
                one.append((test, is_zero))


def judge_cases(cases: Cases, part: str | None, text: str) -> Judgement:
    clauses = read_clauses(cases.general, text)
    heard = [final.hear(cases.general, clause.answer) for clause in clauses]
    tests = [test for clause in clauses for alternative in clause.alternatives for test, _ in alternative]
    radicals = [a for test in tests for a in test.atoms(Pow, type(pi)) if a is pi or not a.exp.is_Integer]
    problem = cases.general.problem.holding([*radicals, *(atom for said in heard for atom in said.irrationals)])
    if problem is not cases.general.problem:
        cases = type(cases).of(cases.general.about(problem))
    whole, voice = cases.whole, cases.general.voice(cases.style)
    divisors = [
        d for said in heard for d in said.reader.divisors if d.free_symbols and d.free_symbols <= set(whole.parameters)
    ]
    cuts = list(dict.fromkeys(agreement.element(whole, value).numer for value in (*tests, *divisors)))
    pieces = [(region, branch.result) for branch in cases.branches for region in _cut(branch.region, cuts)]
    marks = [_judge_piece(result, region, part, clauses, heard) for region, result in pieces]
    read_as: list[object] = []
    for k, clause in enumerate(clauses):
        own = next((mark.read_as for mark, used in marks if used == [k] and mark.read_as), (clause.answer,))
        read_as += [*["; "] * bool(k), *_spoken(cases, clause), *own]
    worst = min(range(len(marks)), key=lambda k: (_SEVERITY.index(marks[k][0].verdict), len(pieces[k][0].zero)))
    (mark, used), region = marks[worst], pieces[worst][0]
    if mark.verdict == "correct":
        return Judgement("correct", tuple(read_as))  # type: ignore[arg-type]
    general = bool(used) and all(not is_zero for one in clauses[used[0]].alternatives for _, is_zero in one)
    missed = (
        mark.verdict == "wrong"
        and general
        and bool(region.zero)
        and any(m.verdict != "wrong" and u == used for m, u in marks)
    )
    when = voice.line("When {}: ", conditions.spoken(voice, whole, Condition.of(region.pruned(), whole)))
    hint = (
        ("Some special value needs a case of its own. Look for where a pivot is zero.",)
        if missed or not used
        else (*when, *mark.hint)
    )
    return Judgement(
        mark.verdict, tuple(read_as), (*when, *mark.feedback), hint, MISSED_VALUE if missed else mark.mistake
    )  # type: ignore[arg-type]


def _cut(region: Region, polynomials: Sequence[Polynomial]) -> list[Region]:
    regions = [region]
    for f in polynomials:
        regions = [part for one in regions for part in (*one.where([], [f]), *one.where([f]))]
        limits.CASES.check(len(regions))
    return regions


def _judge_piece(
    result: Result, region: Region, part: str | None, clauses: Sequence[Clause], heard: Sequence[Said]
) -> tuple[Judgement, list[int]]:
    def vanishes(value: Expr) -> bool:
        return not region.specialise(region.lift(region.element(value).numer))

    used = [
        k
        for k, c in enumerate(clauses)
        if any(all(vanishes(t) == is_zero for t, is_zero in one) for one in c.alternatives)
    ]
    used = used or [k for k, clause in enumerate(clauses) if not clause.alternatives]
    if not used:
        return Judgement("incomplete", (), *[("no case covers this.",)] * 2), used
    here, marks = result.about(result.problem.within(region)), []
    for k in used:
        own = [d for d in heard[k].reader.divisors if d.free_symbols <= set(region.parameters)]
        if any(map(vanishes, own)):
            marks.append(Judgement("wrong", (), *[("the formula divides by zero.",)] * 2))
        else:
            marks.append(final.judge(here, part, heard[k]))
    verdicts = {mark.verdict for mark in marks}
    if "wrong" in verdicts and len(verdicts) > 1:
        return Judgement("unreadable", (), *[("two cases apply, and they disagree.",)] * 2), used
    best = max(marks, key=lambda mark: _SEVERITY.index(mark.verdict))
    if best.verdict == "wrong" and not region.is_resolved:
        return replace(best, verdict="unreadable"), used
    return best, used


def _spoken(cases: Cases, clause: Clause) -> Line:
    if not clause.alternatives:
        return ("otherwise: ",) * clause.is_otherwise
    whole, voice = cases.whole, cases.general.voice(cases.style)
    lines = []
    for tests in clause.alternatives:
        zero, nonzero = (
            tuple(whole.element(t).numer for t, is_zero in tests if is_zero == wanted) for wanted in (True, False)
        )
        lines.append(conditions.spoken(voice, whole, Condition(zero, nonzero)))
    return (*voice.in_words(lines, "or"), ": ")
