"""Reading what follows dice: keeps, rerolls, clamps, explosions and counts."""

import re
from collections.abc import Callable
from typing import Literal

from oddsmith.errors import OddsmithError, Rewrite, quoted
from oddsmith.notation.ranges import can_match, verdicts
from oddsmith.notation.syntax import conditions
from oddsmith.notation.syntax.conditions import RELATION, Written, read_test, sees_plain_amount
from oddsmith.notation.syntax.counts import SECOND_TEST, CountReader, Target
from oddsmith.notation.syntax.dialects import read_spelled, refuse_dice_maiden, refuse_foreign
from oddsmith.notation.syntax.names import find_names_in_modifiers
from oddsmith.notation.syntax.scanner import Scanner
from oddsmith.notation.syntax.source import LETTER
from oddsmith.notation.syntax.vocabulary import MODIFIER, MODIFIERS
from oddsmith.notation.tree import Clamp, Condition, Count, Explode, Keep, Modifier, Reroll, Test

# Letters are modifiers only if all of them are, so that "fire" and "slashing" stay words.
ONLY_MODIFIERS = rf"(?=(?:{MODIFIER}){{0,4}}(?!{LETTER}))"
_ATTACHED = re.compile(rf"(!!|!p{ONLY_MODIFIERS}|!|(?:{MODIFIER}){ONLY_MODIFIERS})")
SPACED = re.compile(
    rf" +(!!|!p(?!{LETTER})|!(?!=)|(?:kh|kl|k|dh|dl|rr|ro|xo|cs|sa|sd|s)(?!{LETTER}|')|d(?=[0-9])"
    rf"|(?:r|min|max|mi|ma|e|cf|f)(?= *(?:[0-9]|{RELATION}))|x(?={RELATION}))"
)
_SPACED_BEFORE_NAME = re.compile(r" +(d|r|min|max|mi|ma|e|cf|f) *$")
_SPACED_BEFORE_BRACKET = re.compile(r" +(min|max|e)(?=\()")
_NOTHING, _SPACES = re.compile(""), re.compile(" *")
_BOUND = re.compile(r" *(-?)")
_ROLLED_TRIGGER = re.compile(rf"(?:{RELATION})?\(")
_COMMENT = re.compile(rf" +(?!plus|and|minus|times|keep|drop|re-?roll|adv|dis|{ONLY_MODIFIERS})(?={LETTER}{{2}})")
_DICE = re.compile(r"d[0-9]")
_MINUS = re.compile(r" *-")
_FACTOR = re.compile(rf" *[0-9({{]| *[dwt][0-9%f({{]| +{LETTER}+ *\(")


Style = Literal["add", "compound", "penetrate", "once"]
_STYLES: dict[str, Style] = {"!": "add", "x": "add", "e": "add", "!!": "compound", "!p": "penetrate", "xo": "once"}


def read_group_modifiers(scanner: Scanner, target: Target) -> tuple[tuple[Keep, ...], Count | None]:
    modifiers, count, _ = ModifierReader(scanner, target._replace(is_group=True)).read()
    return tuple(each for each in modifiers if isinstance(each, Keep)), count


def _overlap(earlier: Condition, test: Test) -> bool:
    """Whether a face can pass both. If so, one of the numbers in them does."""
    faces = [((number, number),) for _, number in (*earlier, test) if isinstance(number, int)]
    return any(verdicts(earlier, face) == verdicts((test,), face) == {True} for face in faces)


class ModifierReader(CountReader):
    def __init__(self, scanner: Scanner, target: Target) -> None:
        super().__init__(scanner, target)
        self.order = ""
        self.explosion_span = (0, 0)
        self.triggers: list[Written] = []
        self.until: list[int] = []
        self.first_keep: int | None = None
        """Where it starts."""

    def read(self) -> tuple[tuple[Modifier, ...], Count | None, str]:
        if self.scanner.text.startswith(" ", self.scanner.at):
            refuse_dice_maiden(self.scanner)
        while not self.scanner.ends_term() and self._read_one():
            pass
        count = self._count()
        if self.explosion:
            self._remark_on_explosion(self.explosion)
        if self.until:
            self._remark_on_rerolls()
        return tuple(self.modifiers), count, self.order

    def _read_one(self) -> bool:
        scanner, start = self.scanner, self.scanner.at
        if scanner.names:
            find_names_in_modifiers(scanner)
        refuse_foreign(scanner)
        if match := scanner.take(_ATTACHED) or scanner.take(SPACED) or (scanner.names and self._spaced_in_formula()):
            return self._named(match[1], match.start(1), start)
        if not (self.bare or self.successes or self.target.is_counted) and sees_plain_amount(scanner):
            self.bare = read_test(scanner)
            if scanner.see_before_amount(SECOND_TEST):
                raise self._second_test(self.bare)
        elif spelled := read_spelled(scanner):
            self._add_spelled(spelled, start)
        else:
            return False
        return True

    def _spaced_in_formula(self) -> re.Match[str] | None:
        return self.scanner.take_before_amount(_SPACED_BEFORE_NAME) or self.scanner.take(_SPACED_BEFORE_BRACKET)

    def _add_spelled(self, modifier: Keep | Reroll | Explode, start: int) -> None:
        if isinstance(modifier, Keep):
            if self._dice == 1 and not self._grows and _DICE.search(self.scanner.text, 0, self.target.start):
                raise self.scanner.refusal("To pick among different rolls, write {1d8, 1d6}kh1.", start)
            self._add_keep(modifier, start)
            return
        if self.target.is_group or (self.explosion and isinstance(modifier, Explode)):
            raise self.scanner.refusal("That cannot go here. Put it once, straight after its dice.", start)
        scanner, (first, side_start) = self.scanner, self.target[:2]
        if _DICE.search(scanner.text, side_start, first):
            scanner.note(f"{quoted(scanner.typed(start))} goes with {scanner.typed(first, start)} alone.")
        if isinstance(modifier, Explode):
            self.explosion, self.explosion_span = modifier, (start, self.scanner.at)
        # In words, nobody means to reroll or explode only the dice that are kept.
        keeps = [at for at, each in enumerate(self.modifiers) if isinstance(each, Keep)]
        self.modifiers.insert(min(keeps, default=len(self.modifiers)), modifier)

    def _named(self, name: str, start: int, before: int) -> bool:
        if name == "x" and self._multiplies(start):
            self.scanner.at = before
            return False
        is_apart = start > before and not self.scanner.is_formula
        if name == "!" and is_apart and (comment := self.scanner.see(_COMMENT)):
            raise self._comment_or_explosion(before, comment.end())
        effect = MODIFIERS[name]
        if effect in {"success", "failure"}:
            (self.successes if effect == "success" else self.failures).append(self._required_test(name, start))
        elif effect == "keep":
            self._keep(name, start)
        elif effect == "sort":
            self.order = "sd" if name == "sd" else "sa"
        elif effect == "highlight":
            read_test(self.scanner)
            message = 'Roll20 only highlights dice with "cf", and Foundry counts them. To count them, use "cs".'
            counted = (
                self.scanner.splice(start, start + 2, "cs", "count them")
                if not self.successes and self.scanner.peek() != "c"
                else ""
            )
            raise self.scanner.refusal(message, start, self._without_highlights(), counted)
        elif self.target.is_group:
            raise self.scanner.refusal(f"A group can only keep, drop or count. Put {quoted(name)} on its dice.", start)
        elif effect == "explode":
            self._remark_on_late(start, self._explode, name, is_apart)
        elif effect == "reroll":
            self._remark_on_late(start, self._reroll, name, is_apart)
        else:
            self._clamp(name, start)
        return True

    def _remark_on_late(self, start: int, read: Callable[[str, int], None], name: str, is_apart: bool) -> None:
        """Read a reroll or an explosion, and note what other rollers would make of it."""
        scanner, follows_keep = self.scanner, self.first_keep is not None and isinstance(self.modifiers[-1], Keep)
        read(name, start)
        typed = scanner.typed(start) if follows_keep or is_apart else ""
        if follows_keep and self.first_keep is not None:
            moved = typed + scanner.typed(self.first_keep, start)
            message = f"{quoted(typed)} comes after the keep. Roll20 and rpg-dice-roller would apply it first."
            scanner.note(message, scanner.splice(self.first_keep, scanner.at, moved, "keep last"))
        if is_apart and name in {"e", "r"} and typed[1:].strip().isdigit():
            ours, meaning = (
                ("xo>=", "explode once, on that or more") if name == "e" else ("ro<=", "reroll once, on that or less")
            )
            scanner.note(
                f"Dice Maiden would read {quoted(typed)} as: {meaning}.",
                scanner.splice(start, scanner.at, ours + typed[1:].strip(), meaning),
            )
        elif name == "r" and scanner.see_before_amount(SECOND_TEST):
            raise scanner.refusal("Foundry reads this as a limit on how many dice are rerolled, which we lack.", start)

    def _comment_or_explosion(self, start: int, stop: int) -> OddsmithError:
        scanner = self.scanner
        comment = scanner.splice(start, stop, " # ", "a comment"), scanner.splice(start, stop, "! # ", "explode")
        return scanner.refusal(
            'In Dice Maiden this "!" starts a comment, and elsewhere it explodes.', stop - 2, *comment
        )

    def _required_test(self, name: str, start: int) -> Written:
        written = read_test(self.scanner)
        if written is None:
            example = name + (">=5" if name == "cs" else "1")
            raise self.scanner.refusal(f"{quoted(name)} needs a face or a condition after it, as in {example}.", start)
        return written

    def _optional_test(self) -> Written | None:
        """In 2d6r-1 the minus subtracts, but in 4dFr-1 it names a face."""
        subtracts = self.scanner.see(_MINUS) and all(first >= 0 for first, _ in self.faces)
        return None if subtracts else read_test(self.scanner)

    def _keep(self, name: str, start: int) -> None:
        scanner = self.scanner
        has_count = scanner.take_before_amount(_SPACES) or (name != "d" and scanner.sees_rolled_amount())
        count = scanner.amount() if has_count else 1
        if name == "d" and not isinstance(count, int):
            added = scanner.splice(start, scanner.at, f"+ {scanner.typed(start)}", "a new die")
            message = f"{quoted(scanner.typed(start))} could drop dice or be a new die. Say which you mean."
            raise scanner.refusal(message, start, scanner.splice(start, start + 1, "dl", "drop dice"), added)
        if name == "d" and isinstance(count, int):
            typed, dice = scanner.typed(start), scanner.typed(self.target.start, start)
            is_apart = count > 1 and scanner.text[start - 1] == " "
            nested = scanner.splice(self.target.start, scanner.at, f"({dice})d{count}", "nest the dice")
            added = scanner.splice(start, scanner.at, f"+ {typed}", "a new die")
            if count >= self._dice and not self._grows:
                message = f"{quoted(typed)} would drop every die. Put + before a new die."
                raise scanner.refusal(message, start, *([added, nested] if count > 1 else []))
            if is_apart:
                dropped = scanner.splice(start, start + 1, "dl", "drop dice")
                raise scanner.refusal(f"{quoted(typed)} could be a new die or drop dice.", start, added, dropped)
            scanner.note(f"{quoted(typed)} drops the lowest {count}. AnyDice would nest the dice.", nested)
        self._add_keep(Keep({"k": "kh", "d": "dl"}.get(name, name), count), start)

    def _add_keep(self, keep: Keep, start: int) -> None:
        scanner, dice = self.scanner, self._dice
        self.first_keep = start if self.first_keep is None else self.first_keep
        if self.modifiers and isinstance(last := self.modifiers[-1], Keep) and {keep.kind, last.kind} == {"kh", "kl"}:
            scanner.note("The second keep picks among the dice that the first has left. Avrae would keep both lots.")
        if self._grows:
            scanner.note(
                "Each extra die is kept or dropped on its own. With !! it would add to the die that exploded.",
                scanner.splice(*self.explosion_span, "!!", "add to the same die"),
            )
        elif not isinstance(keep.count, int):
            pass
        elif keep.count == 0 if keep.kind[0] == "k" else keep.count >= dice:
            scanner.note(f"{quoted(scanner.typed(start))} leaves no dice, which makes 0.")
        elif keep.kind[0] == "k" and keep.count > dice:
            kept = "the one die is" if dice == 1 else f"all {dice} are"
            scanner.note(f"{quoted(scanner.typed(start))} asks for more dice than there are, so {kept} kept.")
        self.modifiers.append(keep)

    def _reroll(self, name: str, start: int) -> None:
        scanner = self.scanner
        written = self._optional_test()
        if written:
            conditions.remark_on(scanner, written, self._values)
            self._refuse_reroll_of_total(written, name, start)
        when: Condition = (written.test if written else Test("=", min(first for first, _ in self.faces)),)
        last = self.modifiers[-1] if self.modifiers else None
        if isinstance(last, Reroll) and last.once == (name == "ro"):
            if last.once and _overlap(last.when, when[0]):
                raise self._needs_formula("That would reroll a die twice, and modifiers reroll it once.", start)
            when = last.when + when
            self.modifiers.pop()
        if name == "r":
            self.until.append(start)
        self.modifiers.append(Reroll(name == "ro", when, span=(start, scanner.at)))

    def _refuse_reroll_of_total(self, written: Written, name: str, start: int) -> None:
        """A number that only the total can reach, or a reroll of every face, is not meant for each die."""
        values = self._values
        lasts = [last for _, last in values if last is not None]
        if self._dice < 2 or len(lasts) < len(values) or not isinstance(written.number, int):
            return
        if written.number > max(lasts) or (name == "ro" and False not in verdicts((written.test,), values)):
            raise self._needs_formula("That may mean to reroll the total, and modifiers reroll each die.", start)

    def _needs_formula(self, problem: str, start: int) -> OddsmithError:
        return self.scanner.refusal(f"{problem} A formula can do it, as in: r = 2d6; if r < 8 then 2d6 else r.", start)

    def _remark_on_rerolls(self) -> None:
        once = self.scanner.original
        for start in reversed(self.until):
            once = once[:start] + "ro" + once[start + 1 :]
        self.scanner.note(
            '"r" rerolls until the face no longer shows. Foundry would reroll only once.',
            Rewrite(once.strip(), "reroll only once"),
        )

    def _clamp(self, name: str, start: int) -> None:
        sign = self.scanner.take_before_amount(_BOUND)
        if not sign and not self.scanner.sees_rolled_amount():
            raise self.scanner.refusal(f"{quoted(name)} needs a number after it, as in {name}2.", start)
        bound = self.scanner.signed_amount(sign[1] if sign else "")
        self.modifiers.append(Clamp("min" if name[:2] == "mi" else "max", bound))

    def _multiplies(self, start: int) -> bool:
        """Whether this x is a times sign, as in books, rather than Foundry's explosion."""
        scanner = self.scanner
        if not scanner.see(_FACTOR) and not scanner.see_before_amount(_SPACES):
            return False
        if (
            self.explosion
            or self.target.is_group
            or scanner.at in scanner.tokens
            or not sees_plain_amount(scanner, _NOTHING)
        ):
            return True
        number = scanner.number()
        if scanner.see_before_amount(SECOND_TEST):
            raise scanner.refusal("Foundry reads this as a limit on the number of explosions, which we lack.", start)
        if can_match(Test("=", number), self.faces):
            message = f"Foundry reads x{number} as exploding on {number}, and books as multiplying. Say which you mean."
            product = scanner.splice(start, scanner.at, f"*{number}", "multiply")
            raise scanner.refusal(message, start, product, scanner.splice(start, scanner.at, f"e{number}", "explode"))
        return True

    def _explode(self, name: str, start: int) -> None:
        scanner, style = self.scanner, _STYLES[name]
        after = scanner.at
        is_face = bool(scanner.end_of_amount(after))
        has_trigger = is_face or sees_plain_amount(scanner) or (scanner.names and scanner.see(_ROLLED_TRIGGER))
        written = self._optional_test() if name == "e" or has_trigger else None
        if written and not is_face and scanner.text[after] != "(" and name[0] == "!":
            written = self._trigger_or_later_test(name, written, start)
        elif written and written.relation != "=" and name in {"x", "xo"}:
            self.triggers.append(written)
        if written:
            conditions.remark_on(scanner, written, self.faces)
        when: Condition = (written.test,) if written else ()
        if self.explosion:
            if not (
                when and self.explosion.when and self.explosion.style == style and self.modifiers[-1] is self.explosion
            ):
                message = "We cannot compute dice that explode twice. Join the faces in one explosion, as in !5!6."
                raise scanner.refusal(message, start)
            when = self.explosion.when + when
            self.modifiers.pop()
        self.explosion, self.explosion_span = Explode(style, when, span=(start, scanner.at)), (start, after)
        self.modifiers.append(self.explosion)

    def _trigger_or_later_test(self, name: str, written: Written, start: int) -> Written | None:
        """A test after ! says which faces explode. If none could, it is left to be read as a count or a comparison."""
        scanner = self.scanner
        later = scanner.splice(
            written.start, written.start, *(("cs", "count the dice") if name == "!!" else (" ", "test the total"))
        )
        conditions.refuse_if_only_roll20(scanner, written, self.faces, later)
        unequal = name == "!" and written.relation == "="
        if can_match(written.test, self.faces):
            if unequal:
                message = f'"!{written}" explodes on {str(written)[1:]}. Avrae would read it as "is not".'
                scanner.note(message, scanner.splice(start, start, " ", "is not"))
            else:
                self.triggers.append(written)
            return written
        if unequal:
            message = f'No face is {written.number}, so none could explode on it. For "is not", put a space before !=.'
            raise scanner.refusal(message, start, scanner.splice(start, start, " ", "is not"), later)
        scanner.note(
            f"No face could explode on {quoted(str(written))}, so the top face explodes and the test comes after."
        )
        scanner.at = written.start
        return None

    def _remark_on_explosion(self, explosion: Explode) -> None:
        scanner = self.scanner
        if self.triggers and not self.successes:
            written = self.triggers[0]
            scanner.note(
                f"{quoted(str(written))} says which faces explode. Some bots explode on the top face, then count.",
                scanner.splice(written.start, written.start, "cs", "count the dice"),
            )
        earlier = self.modifiers[: self.modifiers.index(explosion)]
        if any(isinstance(each, Reroll) for each in earlier):
            scanner.note("Modifiers apply left to right, so the dice that an explosion adds are not rerolled.")
