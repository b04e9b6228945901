"""Whether the words around a roll change it. Those that do are read or refused, and never passed over."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from oddsmith.notation.finding.candidates import SIZE_OR_PRICE, VALUES, clause_after
from oddsmith.notation.finding.tokens import Token
from oddsmith.notation.parsing.annotations import ADVANTAGE
from oddsmith.notation.words import NUMBERS

Verdict = Literal["read", "changes", "modifier", "stray", "missing", "dash"]
"""For the grammar to read; a word that changes the roll in a way that we do not read; another roller's modifier; a
number or sign with no place; an operator with no value; a dash after a name, as in "Longsword - 1d8"."""

_EXTREME = re.compile(r"(?:high|low)(?:er|est)|best|worst|better|worse|middle|median|smallest|largest")
_OF_DICE = re.compile(r"re-?roll\w*|maximi[sz]\w+|minimi[sz]\w+|discard\w*|open-ended")
_ALWAYS = re.compile(
    rf"{_OF_DICE.pattern}|{_EXTREME.pattern}|exploding|imploding|penetrating|compounding|acing|maxed|halved|doubled"
    r"|tripled|quadrupled|quartered|squared|cubed|divided|multiplied|resisted|sided|modulo|capped|gwf|successes"
)
# These are also in names, such as "double axe". They count at the end of a clause, or before one of the next.
_SOMETIMES = re.compile(
    r"explodes?|aces?|half|(?:halv|doubl|tripl|quadrupl|divid|ignor|remov)(?:e|ing)|doubles|triples|twice|thrice|again"
    r"|(?:multiply|add|subtract|keep|dropp?|treat|count)(?:ing)?|without|except|excluding|min(?:imum)?|max(?:imum)?"
    rf"|least|pairs?|sets?|matching|sixes|ones|quarter|third|elven|dozen|hundred|thousand|{'|'.join(NUMBERS[2:])}"
)
_OBJECT = re.compile(
    rf"{_EXTREME.pattern}|the|an?|all|any|each|your|its?|that|this|damage|dice|die|total|result|rolls?|by|on|if|when|for"
    rf"|ones|sixes|doubles|accuracy|[gscp]p|gold|coins|years|feet|{'|'.join(NUMBERS)}"
)
_PAIRS = re.compile(r"(?:wild|bonus|penalty) (?:die|dice)|with (?:resistance|vulnerability)")
_ADDED_ELSEWHERE = re.compile(r"(?:add|subtract)\w* (?:it|that|the (?:number|result|roll|total))\b")
_MODIFIER = re.compile(r"[efhikltux]|ie|oe|ir|k[hl]|d[hl]|r[ro]|xo|cs|[a-z]{1,3}[0-9]\w*")
_TARGET = re.compile(r"vs|versus|against (?:an? )?[ad]c|[ad]c ?[0-9]")
_OF_A_TEST = re.compile(
    r"target|difficulty|threshold|needs?|needing|against|beat\w*|above|below|under|\w*penalty|resist\w*|\w*weakness"
    r"|reduc\w+|hardness|armou?r|increas\w+|boosted|adjust\w*"
)
_SAVE = re.compile(r"saves?|throw|fort(?:itude)?|ref(?:lex)?|will|str|dex|con|int|wis|cha|dc ?[0-9]+")
_PER_LEVEL = re.compile(r"(?:per|/) (?:(?:two|three|[23]) )?(?:caster )?levels?\b(?! above)")
_SHORT_WORD = re.compile(r"[gscpeh]p|xp|ft|lb|kg|km|cm|m")
_VALUE = re.compile(
    r"\b(?:your|their|his|her|my|modifier|mod|bonus|level|score|proficiency|prof|pb|number|half|twice|str|dex|con|int"
    rf"|wis|cha|strength|dexterity|constitution|intelligence|wisdom|charisma|(?<!')[a-z]|{'|'.join(NUMBERS)})\b(?<!\ba)"
)
_OCCASION = re.compile(r"\b(?:if|when|unless|on|against|vs|sav(?:e|es|ing)|success\w*|miss|crit\w*|dc)\b")
# These end the words that only say what kind of roll it is.
_LINKS = re.compile(
    r"to|at|on|in|into|within|of|for|per|from|against|each|every|as|that|which|if|unless|when|whenever|while|until"
    r"|after|before|during"
)
_FILLERS = {"of", "the", "a", "an", "on", "from", "s", "all", "any", "dice", "roll", "rolling", "with", *NUMBERS}
_STARTS_CLAUSE = {"and", "then", "but", "always", "also", "you"}
_FRACTIONS = {*"½⅓⅔¼¾⅛"}
_RESULT = {"damage", "total", "result", "roll", "dice", "die"}


class _Place(NamedTuple):
    """How far from the roll a token stands."""

    is_near: bool = True
    """Among the words that say what kind of roll it is, as "fire damage" does."""
    after_words: bool = False
    in_sentence: bool = True
    clause_start: int = 0
    """The place of the punctuation or word that began its clause, or 0 in the roll's own."""

    def past(self, token: Token, at: int) -> "_Place":
        after_words = self.after_words or token.kind in {"word", "measure"}
        if token.kind in {"comma", "stop", "open", "colon"} or token.text in {"and", "then", "but", "or", "|"}:
            return _Place(False, after_words, self.in_sentence and token.kind != "stop", at)
        is_near = self.is_near and not _LINKS.fullmatch(token.text) and token.kind != "joiner"
        return self._replace(is_near=is_near, after_words=after_words)


def after_roll(
    tokens: Sequence[Token], kept: Sequence[int], others: set[int], is_attack: bool
) -> Iterator[tuple[int, Verdict]]:
    """The tokens from a roll's start on that are more than prose. What follows one of the `others` is about that."""
    own, has_d20 = set(kept), any(re.search("[dwt] *20$", tokens[at].text) for at in kept)
    dice = [tokens[at].text for at in kept if tokens[at].kind == "dice"]
    place, has_several = _Place(), len(dice) > 1 or any(not re.match("1? *[dwt]", each) for each in dice)
    for at in range(kept[0], min([len(tokens) - 1, *(each for each in others if each > kept[0])])):
        if at in own:
            place = _Place()
        elif verdict := (
            _of_word(tokens, at, place, has_d20, has_several)
            if tokens[at].kind in {"phrase", "word", "code", "half", "measure"}
            else _of_other(tokens, at, place, is_attack)
        ):
            yield at, verdict
        else:
            place = place.past(tokens[at], at)


def before_roll(tokens: Sequence[Token], first: int) -> tuple[int, Verdict] | None:
    """The token that changes a roll from before it, as in "best 3 of 4d6"."""
    at, before = first - 1, tokens[first - 1]
    if before.text == "-" and tokens[at - 1].kind == "word" and not _VALUE.fullmatch(tokens[at - 1].text):
        return at, "dash"
    if before.kind == "sign" or (before.kind == "joiner" and before.text != "and") or _is_operator(before):
        return at, "missing"
    if before.text in NUMBERS[2:] or before.text in _FRACTIONS:
        return at, "changes"
    if before.text == "by" and at > 2 and tokens[at - 2].kind == "number":
        return at - 1, "changes"
    while at > first - 8 and (tokens[at].text in _FILLERS or tokens[at].kind == "number"):
        at -= 1
    token = tokens[at]
    if token.kind == "phrase":
        return (at, "changes") if not _TARGET.match(token.text) else None
    is_change = _ALWAYS.fullmatch(token.text) or _SOMETIMES.fullmatch(token.text)
    is_counted = before.text in {"of", "at", "with"} and (
        tokens[at - 1].kind == "number" or tokens[at - 1].text in NUMBERS
    )
    is_counted |= at > 2 and tokens[at - 1].text == "or" and tokens[at - 2].kind == "number" and before.text == "on"
    if (is_change and not token.text.startswith(("add", "subtract")) and token.text not in NUMBERS) or is_counted:
        return at, "changes"
    return next(((each, "changes") for each in range(at + 1, first) if tokens[each].kind == "number"), None)


def _of_word(tokens: Sequence[Token], at: int, place: _Place, has_d20: bool, has_several: bool) -> Verdict | None:
    before, token = tokens[at - 1 : at + 1]
    is_phrase = token.kind == "phrase"
    if ADVANTAGE.fullmatch(token.text):
        return "read" if before.text not in {"no", "not"} and (has_d20 or place.is_near) else None
    if token.kind != "word" and _TARGET.match(token.text):
        is_test = (has_d20 and place.in_sentence) or (
            is_phrase and not place.after_words and "sav" not in clause_after(tokens, at)
        )
        return ("read" if is_phrase else "changes") if is_test else None
    if not place.clause_start and _is_by_value(tokens, at):
        return "changes"
    if place.is_near and token.kind in {"word", "code"} and (verdict := _of_short_word(tokens, at)):
        return verdict
    if _EXTREME.fullmatch(token.text) and place.in_sentence and has_several and before.text not in {"or", "at"}:
        return "changes"
    if (is_phrase or _is_change(tokens, at)) and _is_about_roll(tokens, at, place):
        return "read" if is_phrase and (place.is_near or _is_command(tokens, at, place)) else "changes"
    return None


def _is_by_value(tokens: Sequence[Token], at: int) -> bool:
    """As in "per level", "1 round/level" and "+ 1/2 level"."""
    is_fraction = at > 3 and (tokens[at - 3].text, tokens[at - 2].text) == ("1", "/")
    rate = clause_after(tokens, at - (tokens[at - 1].text == "/"))
    return bool(_PER_LEVEL.match(rate) or (is_fraction and _VALUE.fullmatch(tokens[at].text)))


def _is_change(tokens: Sequence[Token], at: int) -> bool:
    before, token, after = tokens[at - 1 : at + 2]
    if _ALWAYS.fullmatch(token.text) or _PAIRS.fullmatch(f"{before.text} {token.text}"):
        return True
    if not _SOMETIMES.fullmatch(token.text) or _ADDED_ELSEWHERE.match(clause_after(tokens, at)):
        return False
    return after.kind not in {"word", "dice"} or bool(_OBJECT.fullmatch(after.text))


def _is_command(tokens: Sequence[Token], at: int, place: _Place) -> bool:
    """Whether it opens its clause, as in "Roll 4d6, then drop the lowest"."""
    before = tokens[at - 1]
    return before.kind in {"comma", "stop", "open"} or (before.text in _STARTS_CLAUSE and at - place.clause_start < 3)


def _is_about_roll(tokens: Sequence[Token], at: int, place: _Place) -> bool:
    """Not so in "half on a save" or "its speed is halved"."""
    before, token = tokens[at - 1 : at + 1]
    earlier = tokens[max(place.clause_start + 1, at - 6) : at] if place.clause_start else []
    clause = " ".join([*(each.text for each in earlier), clause_after(tokens, at + 1)])
    if not token.text.startswith(("re", "expl")) and _OCCASION.search(clause):
        return False
    if token.text == "half" and any(_SAVE.fullmatch(each.text) for each in tokens[max(0, at - 2) : at]):
        return False
    subject = tokens[at - 2] if before.text in {"is", "are", "be"} else before
    is_of_dice = bool(_OF_DICE.match(token.text)) or token.text.startswith(("keep", "drop", "tak"))
    is_sure = is_of_dice or (subject.text in _RESULT and bool(_ALWAYS.match(token.text)))
    return place.is_near or _is_command(tokens, at, place) or (place.in_sentence and is_sure)


def _of_short_word(tokens: Sequence[Token], at: int) -> Verdict | None:
    before, token = tokens[at - 1 : at + 1]
    is_apart = tokens[at - 2].stop < before.start
    if not token.text.replace("'", "").replace("-", "").isalpha() and token.kind == "word":
        return "stray"  # such as ² and ½
    if _SHORT_WORD.fullmatch(token.text):
        return None
    if (before.text == "!" and is_apart) or (
        before.stop == token.start and before.kind != "word" and (len(token.text) <= 2 or token.kind == "code")
    ):
        return "stray"
    return "modifier" if token.kind == "code" or _MODIFIER.fullmatch(token.text) else None


def _of_other(tokens: Sequence[Token], at: int, place: _Place, is_attack: bool) -> Verdict | None:
    before, token, after = tokens[at - 1 : at + 2]
    is_close = not place.after_words or (place.in_sentence and not is_attack)
    if token.kind == "number":
        # A number in prose counts something, as in "10 feet". One that stands alone may be meant for the roll.
        noun = next(each for each in (*tokens[at + 1 : at + 4], tokens[-1]) if each.kind not in {"sign", "number"})
        counts = noun.kind == "word" and noun.text not in {"or", "to", "s", "is", "on"}
        if place.after_words and SIZE_OR_PRICE.fullmatch(after.text):
            return None
        if place.is_near or (is_close and not counts and not _is_about_other(tokens, at, place)):
            return "changes" if place.after_words else "stray"
        return None
    if token.text.startswith("plus"):
        is_cut_off = after.kind not in {"word", "open", *VALUES}
        return "missing" if is_cut_off or _VALUE.search(_next_words(tokens, at)) else None
    if token.kind == "sign" and not (token.text == "/" and before.kind == after.kind == "word"):
        is_apart = before.kind == "number" or (is_attack and before.kind == "comma")
        is_arithmetic = not place.after_words and after.kind != "word" and not is_apart
        return "missing" if place.is_near or is_arithmetic or (is_close and token.text not in "+-*/") else None
    if token.kind == "joiner":
        return "missing" if place.is_near and (after.kind == "end" or token.text != "and") else None
    is_stray = token.kind in {"modifier", "function"} or (
        not place.after_words
        and (
            _is_operator(token) or token.text in {")", "{", "}", "]]"} or (token.kind == "open" and after.kind == "end")
        )
    )
    return "stray" if place.is_near and is_stray and token.kind != "close" else None


def _is_about_other(tokens: Sequence[Token], at: int, place: _Place) -> bool:
    """A number that is said of something else, as in "its speed drops to 0" or "poison damage and sickened 1"."""
    before, start = tokens[at - 1], place.clause_start
    if before.text in {"of", "to", "is"}:
        return 0 < start < at - 3 and not _SOMETIMES.fullmatch(tokens[at - 2].text)
    is_of_roll = _VALUE.search(before.text) or _SOMETIMES.fullmatch(before.text) or _OF_A_TEST.fullmatch(before.text)
    follows_kind = start == at - 2 and tokens[start - 1].kind == "word"
    return follows_kind and before.kind == "word" and len(before.text) > 5 and not is_of_roll


def _next_words(tokens: Sequence[Token], at: int) -> str:
    return " ".join(clause_after(tokens, at + 1).split()[:3]) if tokens[at + 1].kind == "word" else ""


def _is_operator(token: Token) -> bool:
    is_math = token.kind == "symbol" and unicodedata.category(token.text[0]) == "Sm" and token.text not in "|→"
    return is_math or token.text in {"%", "^", "$", "&", "@", "\\", "["}
