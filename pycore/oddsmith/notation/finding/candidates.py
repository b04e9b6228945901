"""The stretches of a text that could be a roll: values, and what joins them across words such as "fire damage"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsmith.notation.finding.tokens import Token

VALUES = {"dice", "number"}
PROSE = {"word", "measure", "critical"}
CONDITION = re.compile(r"\b(?:if|when|whenever|unless|while|against|vs|versus|at the (?:start|end)|on a crit\w*)\b")
UNIT = re.compile(r"f(?:oo|ee)?t|(?:level|round|turn|minute|hour|day|mile|square|target|creature|other)s?")
SIZE_OR_PRICE = re.compile(r"f(?:oo|ee)?t|m|lbs?|kg|[gscpe]p")
OF_AN_ABILITY = re.compile(
    r"(?:points? of )?(?:str|dex|con|int|wis|cha|strength|dexterity|constitution|intelligence|wisdom|charisma)"
    r" (?:damage|drain|bleed)"
)
"""Such a loss is not one of hit points."""
_NEW_SUBJECT = {"a", "an", "the", "and", "or", "by", "it", "is", "has", "takes"}
_LEADS = {"sign", "open", "function", "half"}
_WORDS_FOR_A_KIND = 3
"""As in "persistent fire damage"."""
_LONGEST_CLAUSE = 12
"""Tokens. A look ahead stops there, so that the work stays linear."""


class Candidate(NamedTuple):
    kept: tuple[int, ...]
    """The places of its tokens. Those between them are prose."""
    has_dice: bool
    later_parts: tuple[int, ...]
    """The places of each "plus", "and" or comma that adds more dice."""


def candidates_of(tokens: Sequence[Token]) -> Iterator[Candidate]:
    finder, at = _Finder(tokens), 1
    while at < len(tokens):
        if finder.starts_roll(at):
            candidate = finder.roll_from(at)
            at = candidate.kept[-1]
            yield candidate
        at += 1


def clause_after(tokens: Sequence[Token], at: int) -> str:
    """The words from here to the next punctuation, dice, or word that joins."""
    words = []
    for token in tokens[at : at + _LONGEST_CLAUSE]:
        if token.kind in {"comma", "stop", "joiner", "dice"} or token.text == "or":
            break
        words.append(token.text)
    return " ".join(words).strip()


class _Finder:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.value_at: list[int | None] = [None] * (len(tokens) + 1)
        """For each token, the number or dice that it is or leads up to."""
        for at, token in reversed(list(enumerate(tokens))):
            self.value_at[at] = at if token.kind in VALUES else self.value_at[at + 1] if token.kind in _LEADS else None
        self.is_attack = any(token.kind == "bonus" for token in tokens)
        self.last_close = max((at for at, token in enumerate(tokens) if token.kind == "close"), default=0)

    def starts_roll(self, at: int) -> bool:
        before, token = self.tokens[at - 1 : at + 1]
        if token.text == "[[" and self.tokens[at + 1].kind == "command":
            return True
        if self.value_at[at] is None:
            return False
        # After a word, only a sign such as that of "an extra +1d6" belongs to the roll.
        is_attached = before.stop < token.start and token.stop == self.tokens[at + 1].start
        return token.kind != "sign" or (token.text in "+-" and (before.kind not in {"word", "code"} or is_attached))

    def roll_from(self, first: int) -> Candidate:
        tokens, kept, opened, later_parts = self.tokens, list[int](), list[int](), list[int]()
        has_dice, at = False, first
        while True:
            kept.append(at)
            token, value = tokens[at], self.value_at[at + 1]
            has_dice |= token.kind == "dice"
            if token.kind == "open":
                opened.append(at)
            elif token.kind == "close":
                opened.pop()
            elif token.text.startswith(("plus", "and", ",")) and has_dice and not opened and value:
                later_parts.append(at)
            if (following := self._next(at, opened, has_dice)) is None:
                break
            at = following
        # A bracket that closes in the prose after the roll is prose too.
        remark = {each for each in opened if each < self.last_close > at and tokens[each - 1].kind != "function"}
        return Candidate(tuple(each for each in kept if each not in remark), has_dice, tuple(later_parts))

    def _next(self, last: int, opened: Sequence[int], has_dice: bool) -> int | None:
        """The next token of the roll."""
        if self._runs_on(last, opened):
            return last + 1
        words, depth = list[str](), 0
        for at in range(last + 1, min(len(self.tokens), last + 1 + 2 * _LONGEST_CLAUSE)):
            token = self.tokens[at]
            if not depth and self._resumes(at, words, opened, has_dice):
                return at
            depth += (token.text == "(") - (token.text == ")")
            if depth < 0 or not (token.kind in {*PROSE, "comma", "phrase", "joiner"} or token.text in {"(", ")"}):
                break
            if not has_dice and UNIT.fullmatch(token.text):
                break
            words.append(token.text)
        return None

    def _runs_on(self, last: int, opened: Sequence[int]) -> bool:
        before, token = self.tokens[last : last + 2]
        if before.kind in {*_LEADS, "joiner", "comma", "command"} or token.kind in {*VALUES, "modifier", "function"}:
            return token.kind not in {"end", "close"}
        if token.kind != "open" or (value := self.value_at[last + 1]) is None:
            return False
        # A stat block's printed average, or a bracket stuck to the roll.
        holds_dice = self.tokens[value].kind == "dice" and self.tokens[last + 2].kind != "sign"
        return before.stop == token.start or holds_dice or before.text.endswith("d")

    def _resumes(self, at: int, words: Sequence[str], opened: Sequence[int], has_dice: bool) -> bool:
        token, value = self.tokens[at], self.value_at[at + 1]
        if token.kind in {"label", "close"}:
            return token.kind == "label" or bool(opened)
        if value is None:
            return False
        if token.kind == "comma" and opened:
            return self.tokens[opened[-1]].text == "{" or self._is_argument(opened[-1], words)
        if token.kind == "comma":
            return has_dice and 0 < len(words) <= _WORDS_FOR_A_KIND and self._lists_parts(at)
        if token.kind == "sign":
            # In "+9 melee (1d8+4, +1 longsword)" the last number is the weapon's.
            if self.is_attack and opened and "," in words and self.tokens[value].kind == "number":
                return False
            return token.stop < self.tokens[at + 1].start or not _NEW_SUBJECT.intersection(words)
        # Words after a plain number can make it a count of something else, as in "5 to hit and 2d6".
        if token.kind != "joiner" or (not has_dice and {*_NEW_SUBJECT, "to", "of"}.intersection(words)):
            return False
        return not token.text.startswith(("plus", "and")) or self._adds(at, value, words, has_dice)

    def _lists_parts(self, comma: int) -> bool:
        """As in "1d6 fire, 1d6 cold, and 1d6 acid": amounts that each have a kind, and the last an "and"."""
        words = 0
        for at in range(comma + 1, min(len(self.tokens) - 1, comma + 4 * _LONGEST_CLAUSE)):
            token, value = self.tokens[at], self.value_at[at + 1]
            if token.text.startswith(("plus", "and")):
                return value is not None and self._adds(at, value, (), has_dice=True)
            words = 0 if token.kind == "comma" else words + (token.kind == "word")
            is_part = token.kind in {*VALUES, *_LEADS, "close", "comma", "word"} and token.text != "or"
            if not is_part or words > _WORDS_FOR_A_KIND or CONDITION.match(token.text):
                break
        return False

    def _is_argument(self, bracket: int, words: Sequence[str]) -> bool:
        """With no words in it, a list in round brackets is a mistake for the grammar to explain."""
        return self.tokens[bracket - 1].kind == "function" or not words

    def _adds(self, joiner: int, value: int, words: Sequence[str], has_dice: bool) -> bool:
        """Whether what follows "plus" or "and" always counts."""
        end = value
        while end < value + _LONGEST_CLAUSE and self.tokens[end].kind in {*VALUES, *_LEADS, "close", "modifier"}:
            end += 1
        clause = clause_after(self.tokens, end)
        if has_dice and (CONDITION.search(clause) or OF_AN_ABILITY.match(clause)):
            return False
        if self.tokens[joiner].text != "and" or any(token.kind == "dice" for token in self.tokens[value:end]):
            ends_condition = "if" in words and "and" not in words and words[-1] == ","
            return ends_condition or len(_NEW_SUBJECT.intersection(words)) < 3
        kind = clause.split()
        is_plain = self.tokens[end].kind != "bonus" and len(kind) < 3 and not any(map(UNIT.fullmatch, kind))
        return is_plain or "damage" in kind[:3]
