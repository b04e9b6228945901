"""Words as results: where one branch gives a word, all must."""

from collections.abc import Iterator

from oddsmith.notation.parsing.scanner import Scanner
from oddsmith.notation.tree import Cases, Let, Node, Word
from oddsmith.notation.walking import descendants


def checked_words(tree: Node, scanner: Scanner) -> tuple[str, ...]:
    """The words that a formula can give, in the order written. There are none if it gives a number."""
    has_quotes = '"' in scanner.text or "'" in scanner.text
    words = [node for node in descendants(tree) if isinstance(node, Word)] if has_quotes else []
    if not words:
        return ()
    results = list(_results(tree))
    for word in words:
        if not any(word is result for result in results):
            message = 'A word can only be the result, as in: if d20 >= 10 then "hit" else "miss".'
            raise scanner.refusal(message, word.span[0], stop=word.span[1])
    for result in results:
        start, stop = result.span
        if isinstance(result, Cases):
            message = 'This gives a word, so it needs an "else" with a word too.'
            raise scanner.refusal(message, start, _with_else(scanner, result), stop=stop)
        if not isinstance(result, Word):
            message = "Another branch gives a word, so this one must too. Put a word in quotes here."
            raise scanner.refusal(
                message, start, scanner.splice(start, stop, f'"{scanner.typed(start, stop)}"', "as a word"), stop=stop
            )
    return tuple(dict.fromkeys(result.text for result in results if isinstance(result, Word)))


def _results(node: Node) -> Iterator[Node]:
    """What a formula may end in. An "if" with no "else" stands for its own missing branch."""
    if isinstance(node, Let):
        yield from _results(node.body)
    elif isinstance(node, Cases):
        for _, branch in node.branches:
            yield from _results(branch)
        yield from _results(node.otherwise) if node.otherwise else [node]
    else:
        yield node


def _with_else(scanner: Scanner, cases: Cases) -> str:
    end = cases.branches[-1][1].span[1]
    return scanner.splice(end, end, ' else "other"', "with a word for the rest")
