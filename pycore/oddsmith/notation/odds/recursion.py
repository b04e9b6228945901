"""The odds of a rule that calls itself. Its arguments are the states of a Markov chain.

A call that gives all of a result, or all but something added, is a move of the chain. Any other call needs the odds
of its state, so that state is solved first and the step is tried again. Neither uses Python's recursion.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from oddsmith.budget import charge
from oddsmith.errors import LimitError, OddsmithError, cause_of, quoted
from oddsmith.exact.chains import MarkovChain, Step
from oddsmith.exact.lazy import AnyDistribution
from oddsmith.exact.linear import NoSolutionError
from oddsmith.notation.odds.steps import Odds, Stepper, Values
from oddsmith.notation.tree import Again, Node, Rule
from oddsmith.notation.walking import children, with_children

MOST_STATES = 50_000
_LARGEST_ARGUMENT = 10**30
_MANY_STATES = 100
"""With fewer, it is not their number that used up the work."""


class _UnsolvedError(Exception):
    def __init__(self, state: Values) -> None:
        self.state = state


@dataclass
class _Search:
    """For the states that one state leads to."""

    start: Values
    states: list[Values] = field(default_factory=list)
    seen: set[Values] = field(default_factory=set)
    steps: dict[Values, Step] = field(default_factory=dict)


class Recursion:
    def __init__(self, rule: Rule, name: str, evaluator: Odds) -> None:
        """`name` is the one by which the evaluator knows its calls of itself."""
        self.rule, self.chain = rule, MarkovChain()
        self.stepper = Stepper(rule if name == rule.name else replace(rule, body=_calling(rule.body, name)), evaluator)
        self.searches: dict[Values, _Search] = {}
        """Those that are under way. Each but the last waits for the next."""
        self.visited = 0
        self.latest: Values = ()

    def odds(self, arguments: Sequence[Node]) -> AnyDistribution:
        first = self.stepper.first(arguments)
        for state, _ in first.moves:
            assert isinstance(state, tuple)
            if state not in self.chain:
                if self.searches:
                    raise _UnsolvedError(state)
                self._solve_from(state)
        return self.chain.odds(first)

    def _solve_from(self, start: Values) -> None:
        self.searches, self.visited = {start: _Search(start, [start], {start})}, 0
        try:
            while self.searches:
                self._go_on(next(reversed(self.searches.values())))
        except NoSolutionError as error:
            message = f"{self._call(error.state)} never ends, since no roll leads from there to a result."
            raise OddsmithError(message, span=self.rule.span) from None
        finally:
            self.searches = {}

    def _go_on(self, search: _Search) -> None:
        try:
            while len(search.steps) < len(search.states):
                self._visit(search, search.states[len(search.steps)])
        except LimitError as error:
            is_growing = self.visited > _MANY_STATES or _is_vast(self.latest)
            raise self._growing(error) if is_growing else error from None
        except _UnsolvedError as unsolved:
            if unsolved.state in self.searches:
                raise self._comes_back(unsolved.state) from None
            self.searches[unsolved.state] = _Search(unsolved.state, [unsolved.state], {unsolved.state})
            return
        try:
            self.chain.solve({state: step for state, step in search.steps.items() if state not in self.chain})
        except LimitError as error:
            advice = f"{quoted(self.rule.name)} meets {self.visited:,} different arguments. Use smaller numbers."
            raise LimitError(f"{cause_of(error)}. {advice}", span=self.rule.span) from None
        del self.searches[search.start]

    def _visit(self, search: _Search, state: Values) -> None:
        self.visited, self.latest = self.visited + 1, state
        if len(self.searches) > 1:
            charge(300)
        if self.visited > MOST_STATES:
            raise LimitError(f"That is past the limit of {MOST_STATES:,} different calls. Use fewer.")
        if _is_vast(state):
            raise LimitError("That is past the limit of 30 digits in an argument. Use fewer.")
        step = search.steps[state] = self.stepper.step(state)
        for other, _ in step.moves:
            if other not in search.seen and other not in self.chain:
                search.seen.add(other)  # type: ignore[arg-type]
                search.states.append(other)  # type: ignore[arg-type]

    def _call(self, state: object) -> str:
        assert isinstance(state, tuple)
        numbers = [str(each) if abs(each) < 10**12 else "..." for each in state if isinstance(each, int)]
        return f"{self.rule.name}({', '.join(numbers)})"

    def _growing(self, error: LimitError) -> LimitError:
        return LimitError(
            f"{cause_of(error)}. The arguments of {quoted(self.rule.name)} may grow without bound, or are too many: "
            f"they got as far as {self._call(self.latest)}. Stop them with an if, or use smaller numbers.",
            span=self.rule.span,
        )

    def _comes_back(self, state: Values) -> OddsmithError:
        return OddsmithError(
            f"{self._call(state)} can come back to the same arguments. Such a call must be the whole result of a "
            "branch, or be added to something that is never below 0 and does not explode.",
            span=self.rule.span,
        )


def _is_vast(state: Values) -> bool:
    return any(isinstance(each, int) and abs(each) >= _LARGEST_ARGUMENT for each in state)


def _calling(node: Node, name: str) -> Node:
    """With this name in its calls of the rule that it stands in."""
    if isinstance(node, Rule):
        return node
    node = with_children(node, [_calling(child, name) for child in children(node)])
    return replace(node, name=name) if isinstance(node, Again) else node
