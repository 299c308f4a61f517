"""Judging a final answer: its words, and then its mathematics as whichever kind of object was asked for."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from typing import TYPE_CHECKING

from sympy import S, Symbol

from exact_lsq.check import agreement, chains
from exact_lsq.check.amounts import judge_amount
from exact_lsq.check.phrases import SAYS
from exact_lsq.check.questions import Amount, Judgement, SolutionSet, Subspace, Witness
from exact_lsq.check.said import Chain, Said, is_name
from exact_lsq.check.sets import judge_set
from exact_lsq.check.setting import Setting
from exact_lsq.check.subspaces import judge_subspace
from exact_lsq.check.witnesses import judge_witness
from exact_lsq.document import Line
from exact_lsq.errors import InputError
from exact_lsq.read.arithmetic import Value
from exact_lsq.read.array import Array

if TYPE_CHECKING:
    from exact_lsq.topics.result import Result


def judge_answer(result: Result, part: str | None, said: Said) -> Judgement:
    result = result.about(result.problem.holding(said.irrationals))
    return judge(Setting(result, result.question(part)), said)


def judge(setting: Setting, said: Said) -> Judgement:
    if not said.claims and not said.chains:
        raise InputError("no answer was found in it")
    said = _without_reasons(
        setting, _with_whole_space(setting, _with_number_words(setting, _with_counts(setting, said)))
    )
    words = [", ".join(SAYS.get(claim, claim) for claim in said.claims)] * bool(said.claims)
    said, remark_fault = chains.without_remarks(setting, said)
    said, chain_fault = chains.best_forms(setting.field, said)
    judgement = by_words = _judge_words(setting, said)
    read_as: Line = (*words,)
    if said.chains:
        by_maths = _judge_mathematics(setting, said)
        read_as = (*words, *["; "] * bool(words), *by_maths.read_as)
        # An example beside the right words takes nothing from them.
        is_example = by_words.verdict == "correct" and by_maths.verdict in {"incomplete", "rounded"}
        judgement = by_words if by_words.verdict == "wrong" or is_example else by_maths
        judgement = replace(judgement, mistake=by_maths.mistake)
    elif not said.claims:
        raise InputError("the quantity that was asked for is not among those given")
    if judgement.verdict in {"correct", "rounded"}:
        chains.check_label(setting, said)
    if (fault := remark_fault or chain_fault) and judgement.verdict != "wrong":
        judgement = Judgement("wrong", (), fault)
    return replace(judgement, read_as=read_as)


def _with_counts(setting: Setting, said: Said) -> Said:
    word = {"0": "zero", "1": "one"}.get(said.typed.strip(" .\n"))
    return replace(said, claims=(word,), chains=()) if word and setting.question.is_count else said


def _with_number_words(setting: Setting, said: Said) -> Said:
    """Where it cannot be a number of solutions, "zero" is the number 0 or the zero vector."""
    question = setting.question
    if said.chains or len(said.claims) != 1 or question.is_count:
        return said
    (claim,) = said.claims
    is_bare = re.search(r"(?i)\bzero\b(?! solutions)", said.typed) and not question.claims.get("zero")
    is_zero = (claim == "zero" and is_bare) or "zero vector" in said.typed.lower()
    if is_zero or (claim in {"one", "trivial"} and claim not in question.claims):
        return replace(said, claims=(), chains=(Chain((S.One if claim == "one" else S.Zero,)),))
    return said


def _without_reasons(setting: Setting, said: Said) -> Said:
    """Set aside what only supports the words: 0 = 3, or c₁ = c₂ = 0, or (2, 4) = 2(1, 2)."""
    question = setting.question
    if "zero" in said.claims:
        return replace(said, chains=tuple(chain for chain in said.chains if not chain.is_contradiction))
    if "trivial" not in question.claims:
        return said
    names = {value for value in said.values if is_name(value)} if all(map(_is_scalar, said.values)) else set()
    sets_all_to_zero = len(names) >= setting.result.problem.p and {*said.values} - names == {S.Zero}
    if sets_all_to_zero and all(chain.values[-1] == 0 for chain in said.chains):
        return replace(said, claims=said.claims or ("trivial",), chains=())
    kept = tuple(chain for chain in said.chains if not chains.is_true_of_vectors(chain))
    if not kept and not said.claims:
        raise InputError("write the relation with the vectors' names, such as v2 = 2v1")
    return replace(said, chains=kept)


def _is_scalar(value: Value) -> bool:
    return not isinstance(value, Array)


def _with_whole_space(setting: Setting, said: Said) -> Said:
    """ℝ³ is the set of all (t₁, t₂, t₃)."""
    target = setting.question.target
    if "everything" not in said.claims or said.chains or not isinstance(target, SolutionSet | Subspace):
        return said
    stated = re.search(r"R\W*?(\d\d?)", unicodedata.normalize("NFKC", said.typed))
    size = (
        int(stated[1]) if stated else target.system.width if isinstance(target, SolutionSet) else target.basis.shape[0]
    )
    vector = Array([[Symbol(f"t{j + 1}") for j in range(max(1, size))]], "tuple")
    return replace(said, claims=tuple(c for c in said.claims if c != "everything"), chains=(Chain((vector,)),))


def _judge_words(setting: Setting, said: Said) -> Judgement:
    question, voice = setting.question, setting.voice
    if not said.claims:
        return Judgement("incomplete")
    if strangers := [claim for claim in said.claims if claim not in question.claims]:
        raise InputError(f"“{SAYS.get(strangers[0], strangers[0])}” does not answer this question")
    mistakes = [question.word_mistakes[claim] for claim in said.claims if claim in question.word_mistakes]
    if mistakes and not said.chains:
        return Judgement("wrong", (), question.why(voice), (), mistakes[0])
    if false := [claim for claim in said.claims if not question.claims[claim]]:
        hint = (f"“{SAYS.get(false[0], false[0]).capitalize()}” is not right. Row reduce again, and count the pivots.",)
        return Judgement("wrong", (), question.why(voice) or hint, hint)
    if question.words_suffice and not set(said.claims) <= question.vague_claims:
        return Judgement("correct")
    return Judgement("incomplete", (), voice.line(f"That is true, but the question asks for {question.about}."))


def _judge_mathematics(setting: Setting, said: Said) -> Judgement:
    match setting.question.target:
        case SolutionSet() as target:
            return judge_set(setting, said, target)
        case Amount() as target:
            return judge_amount(setting, said, target)
        case Subspace() as target:
            return judge_subspace(setting, said, target)
        case Witness() as target:
            return judge_witness(setting, said, target)
    value = setting.only_value(said)
    if _is_scalar(value) and re.search(r"[a-z]_?\d\s*=", said.text):
        raise InputError("a value was given for only some of the weights")
    agreement.column(setting.field, value.entries if isinstance(value, Array) else [value])
    feedback, hint = setting.question.why(setting.voice), ("Check first whether it exists.",)
    return Judgement("wrong", (agreement.shown_value(value),), feedback or ("It does not exist here.",), hint)
