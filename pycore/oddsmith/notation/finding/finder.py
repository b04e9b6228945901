"""Which parts of a text are its roll, its label and its prose. It goes by the shapes that rulebooks use."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from oddsmith.budget import charge
from oddsmith.errors import OddsmithError, Rewrite, Span, quoted
from oddsmith.notation.finding.candidates import (
    CONDITION,
    OF_AN_ABILITY,
    UNIT,
    VALUES,
    Candidate,
    candidates_of,
    clause_after,
)
from oddsmith.notation.finding.cures import cures_for, spelled_dice
from oddsmith.notation.finding.prose import Verdict, after_roll, before_roll
from oddsmith.notation.finding.signs import OPENINGS, unclear_sign
from oddsmith.notation.finding.tokens import Token, tokens_of
from oddsmith.notation.words import NUMBERS
from oddsmith.note import Note

_UNDER_CONDITION = re.compile(rf"{CONDITION.pattern}|\b(?:sav(?:e|ing)|fail\w*|success\w*|every|each|per|dc)\b")
_OCCASION = re.compile(r"\b(?:if|when|while|with)(?: (?!to\b)[a-z']+){1,6}(?=$| to\b)")
_EACH = re.compile(r"(?:\w+ ){0,2}each")
_COUNT = re.compile("|".join(["[2-9]|1[0-9]", *NUMBERS[2:]]))
_LONGEST_LABEL, _MOST_OFFERS = 60, 4
_NOT_WORTH_SHOWING = {"command", "comma", "colon", "stop", "open", "close", "joiner"}

Kind = Literal["roll", "label", "prose"]


class Part(NamedTuple):
    kind: Kind
    start: int
    stop: int


class Found(NamedTuple):
    text: str
    """With blanks in place of all but the roll, so that places still match."""
    label: str
    parts: tuple[Part, ...]
    notes: tuple[Note, ...]
    doubt: OddsmithError | None
    """To raise if the grammar finds no fault with a number or sign that has no clear place."""
    attack_bonus: int | None
    """That of an attack line's first attack."""


def find_roll(text: str) -> Found | None:
    """None if the text holds nothing like a roll."""
    charge(150 * len(text))
    return _Search(text).found()


class _Search:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, tokens_of(text)
        self.candidates = list(candidates_of(self.tokens))
        self.adding = {at for each in self.candidates for at in each.later_parts}
        anchored = (each for each in self.candidates if self._follows_hit(each.kept[0]))
        self.damage = next(anchored, None)
        self.is_attack = self.damage is not None or any(token.kind == "bonus" for token in self.tokens)

    def found(self) -> Found | None:
        rolls = [each for each in self.candidates if each.has_dice or each is self.damage]
        if not rolls and (error := spelled_dice(self.text)):
            raise error
        roll = self.damage or min(rolls, key=self._is_measure, default=None) or self._lone_number()
        if roll is None and (bonus := next((at for at, x in enumerate(self.tokens) if x.kind == "bonus"), 0)):
            attack = Rewrite("d20" + self.tokens[bonus].text.partition("/")[0], "the attack roll")
            raise self._refusal("That has an attack bonus, and no damage after it.", bonus, [attack])
        if roll is None:
            return None
        # A weapon's trait, such as "deadly d8", is no roll of its own.
        others = [x for x in rolls if x.kept > roll.kept or (x.kept < roll.kept and not self._follows_word(x))]
        self._refuse_comparison(roll)
        on_signs = self._weigh_signs(roll)
        changes, doubt = self._changes(roll, others)
        others = [x for x in others if not self._is_measure(x)]
        self._refuse_choice(roll, others)
        labels = [
            at for at, token in enumerate(self.tokens) if token.kind == "comment" or (at == 1 and token.kind == "label")
        ]
        kept, label = sorted({*roll.kept, *changes, *labels}), self._label(roll)
        notes = *on_signs, *self._notes(roll, others)
        name = self.text[slice(*label)].replace("*", "")
        return Found(self._blanked(kept), name, self._parts(kept, label), notes, doubt, self._attack_bonus(roll))

    def _attack_bonus(self, roll: Candidate) -> int | None:
        """The last before the damage, as in "+1 longsword +9 (1d8+5)". One in brackets is for a special case."""
        before = pairwise(self.tokens[: roll.kept[0]])
        bonuses = [token.text for earlier, token in before if token.kind == "bonus" and earlier.kind != "open"]
        bonus = bonuses[-1] if bonuses else self._later_bonus(roll)
        return int(bonus.partition("/")[0].replace(" ", "")) if bonus else None

    def _later_bonus(self, roll: Candidate) -> str:
        return next((token.text for token in self.tokens[roll.kept[-1] :] if token.kind == "bonus"), "")

    def _is_measure(self, candidate: Candidate) -> bool:
        """Dice that count rounds or feet are the roll only where there are no others."""
        last = max(at for at in candidate.kept if self.tokens[at].kind != "close")
        return bool(UNIT.fullmatch(self.tokens[last + 1].text))

    def _follows_word(self, candidate: Candidate) -> bool:
        return self.tokens[candidate.kept[0] - 1].kind == "word"

    def _follows_comma(self, candidate: Candidate) -> bool:
        return self.tokens[candidate.kept[0] - 1].kind == "comma"

    def _is_listed(self, roll: Candidate, other: Candidate) -> bool:
        """As in "2d8 slashing, 1d6 fire", where nothing says that the two are added."""
        return self._follows_comma(other) and other.kept[0] - roll.kept[-1] <= 4

    def _follows_hit(self, first: int) -> bool:
        """An attack line gives its damage after "Hit:" or "Damage"."""
        at = first - 1 - (self.tokens[first - 1].kind == "colon")
        before, word = self.tokens[at - 1], self.tokens[at]
        if word.text == "hit":
            return at < first - 1 and before.text != "to"
        return word.text == "damage" and before.kind not in {"word", *VALUES} and self.tokens[first].kind != "sign"

    def _lone_number(self) -> Candidate | None:
        """With no dice, a number is the roll only where nothing but a label comes before it."""
        return next(
            (x for x in self.candidates[::-1] if self.tokens[x.kept[0] - 1].kind in {"start", "command", "colon"}), None
        )

    def _refuse_choice(self, roll: Candidate, others: Sequence[Candidate]) -> None:
        """Alternatives, and rolls side by side with nothing to say how they go together."""
        end = next(at for at, x in enumerate(self.tokens) if at > roll.kept[-1] and x.kind in {"stop", "end"})
        rest = [x for x in others if roll.kept[0] < x.kept[0] < end]
        offers: tuple[Rewrite, ...]
        if alternatives := [x for x in rest if self.tokens[x.kept[0] - 1].text == "or"]:
            # In "A, B, or C", B is one too.
            choices = [x for x in rest if x in alternatives or (x < alternatives[0] and self._follows_comma(x))]
            offered = roll, *choices[-_MOST_OFFERS + 1 :]
            options = [self._typed(x.kept) for x in offered]
            # In "A, or B with two hands, plus C", C goes with both.
            if not roll.later_parts and (shared := self._shared_part(choices[-1])):
                options = [f"{each} + {shared}" for each in (*options[:-1], self._first_part(choices[-1]))]
            # The bonus of a 5e line stays with each, for the attack form.
            bonus = self._attack_bonus(roll) if any(x.text == "hit" for x in self.tokens[: roll.kept[0]]) else None
            opening = "" if bonus is None else f"{bonus:+} to hit. Hit: "
            meanings = [self._occasion(x) or f"choice {place}" for place, x in enumerate(offered, 1)]
            offers = tuple(Rewrite(opening + each, meaning) for each, meaning in zip(options, meanings, strict=True))
            raise self._refusal('"or" joins different rolls. Choose one.', alternatives[0].kept[0] - 1, offers)
        if rest and (not self.damage or self._is_listed(roll, rest[0])) and not self._is_conditional(roll, rest[0]):
            offers = Rewrite(self._typed(roll.kept), "the first roll"), *self._offers(roll, rest)
            raise self._refusal("There is more than one roll here. Choose one, or add them.", rest[0].kept[0], offers)

    def _occasion(self, choice: Candidate) -> str:
        """When a choice applies, such as "if used with two hands"."""
        found = _OCCASION.search(clause_after(self.tokens, choice.kept[-1] + 1))
        return found[0] if found else ""

    def _refuse_comparison(self, roll: Candidate) -> None:
        if versus := next((x for x in self.candidates if self._is_compared(roll, x)), None):
            a, b = self._typed(roll.kept), self._typed(versus.kept)
            offers = Rewrite(f"{a} > {b}", "the first is higher"), Rewrite(f"{a} >= {b}", "it is no lower")
            raise self._refusal(
                "This takes one roll. For the chance that one beats another, compare them.", versus.kept[0] - 1, offers
            )

    def _is_compared(self, roll: Candidate, other: Candidate) -> bool:
        at = other.kept[0] - 1 - (self.tokens[other.kept[0] - 1].text == ".")
        return other.kept > roll.kept and self.tokens[at].text in {"vs", "versus"}

    def _shared_part(self, choice: Candidate) -> str:
        joiner = choice.later_parts[0] if choice.later_parts else 0
        is_apart = joiner and self.tokens[joiner - 1].kind == "comma"
        return self._typed(at for at in choice.kept if at > joiner) if is_apart else ""

    def _first_part(self, roll: Candidate) -> str:
        return self._typed(at for at in roll.kept if at < roll.later_parts[0])

    def _is_conditional(self, roll: Candidate, other: Candidate) -> bool:
        between = " ".join(token.text for token in self.tokens[roll.kept[-1] : other.kept[0]])
        clause = clause_after(self.tokens, other.kept[-1] + 1)
        return bool(_UNDER_CONDITION.search(f"{between} {clause}") or OF_AN_ABILITY.match(clause))

    def _changes(self, roll: Candidate, others: Sequence[Candidate]) -> tuple[list[int], OddsmithError | None]:
        """The tokens around a roll that the grammar must read or explain. Raises for those that it cannot."""
        earlier = before_roll(self.tokens, roll.kept[0])
        further = {each.kept[0] for each in others}
        kept: list[int] = []
        for at, verdict in (
            *([earlier] if earlier else []),
            *after_roll(self.tokens, roll.kept, further, self.is_attack),
        ):
            if verdict in {"changes", "modifier", "dash"}:
                raise self._unread(at, verdict, roll)
            # The grammar names the word that stands where a value should.
            kept += [at, at + (1 if at > roll.kept[0] else -1)] if verdict == "missing" else [at]
            if verdict != "read":
                kept += range(at, min(at + 8, len(self.tokens))) if self.tokens[kept[-1]].kind == "symbol" else []
                return kept, self._unread(at, verdict, roll)
        return kept, None

    def _unread(self, at: int, verdict: Verdict, roll: Candidate) -> OddsmithError:
        token = self.tokens[at]
        if verdict == "dash":
            message = "The dash may be punctuation, or a minus. For a minus, put a number before it."
            return self._refusal(message, at, [Rewrite(self._typed(roll.kept), "the roll after the dash")])
        typed = quoted(self.text[token.start : token.stop])
        message = (
            f"{typed} looks like a modifier of another roller, such as Dice Maiden, and we do not read it."
            if verdict == "modifier"
            else f"{typed} may change the roll, and we cannot tell how. Write the change in notation, or take it out."
        )
        start = at - (token.kind == "number")
        words = " ".join(each.text for each in self.tokens[start : roll.kept[0] if at < roll.kept[0] else at + 5])
        if self.tokens[at - 1].text == "or":
            return self._refusal('Write "or higher" as a test, such as d20 >= 15.', at, ())
        return self._refusal(message, at, cures_for(words, self._typed(roll.kept), is_before=at < roll.kept[0]))

    def _notes(self, roll: Candidate, others: Sequence[Candidate]) -> tuple[Note, ...]:
        notes = []
        if others:
            notes.append(Note("The text has more dice, which are left out.", self._offers(roll, others)))
        if (later_bonus := self._later_bonus(roll)) and self.tokens[roll.kept[0] - 1].kind == "start":
            added = Rewrite(f"{self._typed(roll.kept)} {later_bonus}", "add it to the roll")
            notes.append(Note(f"{later_bonus} is taken for an attack bonus, and is not added.", (added,)))
        if count := self._repeats(roll):
            together = Rewrite(f"repeat({count}, {self._typed(roll.kept)})", f"all {count}, added")
            notes.append(Note(f"This is one roll of the {count}.", (together,)))
        # What the rest of the sentence says may hold for one part alone.
        rest = self.tokens[roll.kept[-1] + 1 : roll.kept[-1] + 5]
        goes_on = not any(token.kind in {"stop", "end"} for token in rest)
        if roll.later_parts and (goes_on or (self._follows_word(roll) and not self.damage)):
            message = "All the parts are added, whatever the rest of the sentence says of them."
            notes.append(Note(message, (Rewrite(self._first_part(roll), "the first part alone"),)))
        return tuple(notes)

    def _weigh_signs(self, roll: Candidate) -> tuple[Note, ...]:
        """A text that opens with its roll was most likely typed as one, and gets a note. Any other is refused."""
        if not (sign := unclear_sign(self.text, self.tokens, roll, self._typed)):
            return ()
        first = roll.kept[0]
        # A hyphen that touches the dice, as in "Bane -1d4", is seldom punctuation.
        is_minus = sign.at == first and self.tokens[first].stop == self.tokens[first + 1].start
        if sign.note and (self.tokens[first - 1].kind in OPENINGS or is_minus):
            return (Note(sign.note, sign.others),)
        whole = [sign.product or Rewrite(self._typed(roll.kept), "as arithmetic")] if sign.note else []
        raise self._refusal(sign.refusal, sign.at, [*sign.others, *whole])

    def _repeats(self, roll: Candidate) -> int:
        """The 3 of "3 attacks at 1d8+4 each", or 0."""
        if not _EACH.fullmatch(clause_after(self.tokens, roll.kept[-1] + 1)):
            return 0
        earlier = pairwise(self.tokens[max(0, roll.kept[0] - 5) : roll.kept[0]])
        counts = [count.text for count, noun in earlier if noun.kind == "word" and noun.text.endswith("s")]
        return next((int(x) if x.isdigit() else NUMBERS.index(x) for x in counts if _COUNT.fullmatch(x)), 0)

    def _offers(self, roll: Candidate, others: Sequence[Candidate]) -> tuple[Rewrite, ...]:
        texts = list(dict.fromkeys(self._typed(each.kept) for each in others[: _MOST_OFFERS - 1]))
        both = Rewrite(f"{self._typed(roll.kept)} + {texts[0]}", "both added")
        # Nobody adds damage to an attack roll, or a maximum to what it limits.
        is_apart = self.tokens[others[0].kept[0] - 1].text in {"of", "maximum"} or (
            "d20" in both and not texts[0].lstrip("(").startswith(("+", "-"))
        )
        return *(Rewrite(each, "that roll alone") for each in texts), *([] if is_apart else [both])

    def _label(self, roll: Candidate) -> Span:
        """What stands before a colon just ahead of the roll, or else the name that opens an attack line."""
        tokens, first = self.tokens, roll.kept[0]
        start = 1 + (tokens[1].kind == "command")
        stop = next((at for at in range(start, first) if tokens[at].kind in {"stop", "colon"}), first)
        if tokens[stop].kind != "colon" or stop != first - 1:
            stop = next((at for at in range(start, stop) if tokens[at].kind == "bonus"), stop)
            stop = stop if self.is_attack and stop < first else start
        fits = start < stop and tokens[stop - 1].stop - tokens[start].start <= _LONGEST_LABEL
        return (tokens[start].start, tokens[stop - 1].stop) if fits and tokens[start].kind != "label" else (0, 0)

    def _blanked(self, kept: Iterable[int]) -> str:
        pieces, at = [], 0
        for place in kept:
            token = self.tokens[place]
            stop = token.start + len("plus") if token.text.startswith("plus") else token.stop
            text = "+" if token.kind == "comma" and place in self.adding else self.text[token.start : stop]
            pieces += [" " * (token.start - at), text.replace("\n", " ")]
            at = stop
        return "".join(pieces).ljust(len(self.text))

    def _typed(self, kept: Iterable[int]) -> str:
        """A roll without its prose, and without a stat block's printed averages."""
        places = list(kept)
        text = " ".join(self._blanked(places)[self.tokens[places[0]].start :].split())
        text = re.sub(r"(?:^|(?<=plus )|(?<=and )|(?<=\+ ))[0-9]+ \(([^()]*d[^()]*)\)(?= plus| and| \+|$)", r"\1", text)
        return re.sub(r" (?:plus|and) ", " + ", text).replace(" )", ")")

    def _parts(self, kept: Sequence[int], label: Span) -> tuple[Part, ...]:
        counted, parts = set(kept), []

        def kind_of(at: int) -> Kind:
            token = self.tokens[at]
            is_label = label[0] <= token.start < label[1] or (at in counted and token.kind in {"label", "comment"})
            return "label" if is_label else "roll" if at in counted else "prose"

        for kind, places in groupby(range(1, len(self.tokens) - 1), kind_of):
            tokens = [self.tokens[at] for at in places]
            if kind != "prose" or any(token.kind not in _NOT_WORTH_SHOWING for token in tokens):
                parts.append(Part(kind, tokens[0].start, tokens[-1].stop))
        return tuple(parts)

    def _refusal(self, message: str, at: int, rewrites: Iterable[str]) -> OddsmithError:
        token: Token = self.tokens[at]
        return OddsmithError(message, text=self.text, span=(token.start, token.stop), rewrites=rewrites)
