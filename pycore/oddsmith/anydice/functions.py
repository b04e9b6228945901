"""What a function is, and which of its caller's variables it can see."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from oddsmith.anydice import tree
from oddsmith.anydice.probes import Probe
from oddsmith.anydice.values import Value, Variables
from oddsmith.budget import charge

Body = Callable[[Variables], Value | None]


class Uses(NamedTuple):
    """What a function's own body may need from outside it."""

    variables: frozenset[str] = frozenset()
    """Those that it may read before it has set them."""
    calls: tuple[tuple[str, frozenset[str]], ...] = ()
    """Each function that it calls, with the variables that it is sure to have set by then."""
    assigned: frozenset[str] = frozenset()


class Function(NamedTuple):
    names: tuple[str, ...]
    types: str
    """A letter for each parameter: n, s, d or ?."""
    body: Body
    cost: int = 10
    """Steps for one run of the body."""
    uses: Uses = Uses()
    probes: Mapping[str, tuple[Probe, ...]] = {}
    """The tests of each sequence parameter that the body only counts."""
    shortcut: Callable[[list[Value]], Value | None] | None = None
    """Gives the same as expanding would, for arguments where a kernel can; otherwise None."""
    direct: Callable[..., Value | None] | None = None
    """Gives the result for plain arguments, more quickly than it could be looked up; otherwise None."""


def uses_of(definition: tree.Definition) -> Uses:
    variables: set[str] = set()
    calls: set[tuple[str, frozenset[str]]] = set()

    def visit(block: tree.Block, known: frozenset[str]) -> frozenset[str]:
        for statement in block:
            charge(len(known) // 4)
            for node in tree.all_expressions(statement):
                if isinstance(node, tree.Variable) and node.name not in known:
                    variables.add(node.name)
                elif isinstance(node, tree.Call):
                    calls.add((node.name, known))
            if isinstance(statement, tree.Assign):
                known |= {statement.name}
            elif isinstance(statement, tree.Loop):
                visit(statement.body, known | {statement.name})  # it may not run at all
            elif isinstance(statement, tree.Branch):
                bodies = [*(arm.body for arm in statement.arms), statement.otherwise]
                known = frozenset.intersection(*[visit(body, known) for body in bodies])
        return known

    visit(definition.body, frozenset(name for name, _ in definition.parameters))
    return Uses(frozenset(variables), tuple(calls), tree.assigned(definition.body))


def outer_variables(functions: Mapping[str, Function]) -> dict[str, tuple[str, ...]]:
    """For each function, every variable of its caller's that can affect its result.

    Scope is dynamic, so that includes whatever the functions that it calls can see through it.
    """
    seen = {name: set(function.uses.variables) for name, function in functions.items()}
    growing = True
    while growing:
        growing = False
        for name, function in functions.items():
            for callee, known in function.uses.calls:
                inherited = seen.get(callee, set()) - known
                charge(5 + len(inherited))
                growing |= not inherited <= seen[name]
                seen[name] |= inherited
    charge(10 * len(functions))
    return {name: tuple(variables) for name, variables in seen.items()}
