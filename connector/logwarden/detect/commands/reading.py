"""What the readers of the three command languages share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

lazy from tree_sitter import Language, Node, Parser

MAX_DEPTH = 60
"""Of a syntax tree, and of one shell inside another, together."""
MAX_CHARACTERS = 40_000
"""That are parsed or that variables stand for, in all. `a=$a$a` doubles them each time."""


class TooComplexError(Exception):
    pass


@dataclass
class Reading:
    """What has been learnt of one command line so far."""

    commands: list[str] = field(default_factory=list)
    """Each program that it would run, with its arguments."""
    phrases: list[tuple[str, str]] = field(default_factory=list)
    """Literal arguments of several words, each after its program."""
    variables: dict[str, str] = field(default_factory=dict)
    downloads: dict[str, str] = field(default_factory=dict)
    """By a file's name, the URL that it was fetched from."""
    depth: int = 0
    characters: int = 0

    def __enter__(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooComplexError

    def __exit__(self, *exception: object) -> None:
        self.depth -= 1

    def value_of(self, name: str) -> str | None:
        value = self.variables.get(name)
        self._spend(value or "")
        return value

    def tree(self, script: str, grammar: Callable[[], object]) -> Node:
        self._spend(script)
        return Parser(_language(grammar)).parse(script.encode(errors="replace")).root_node

    def _spend(self, text: str) -> None:
        self.characters += len(text)
        if self.characters > MAX_CHARACTERS:
            raise TooComplexError


@cache
def _language(grammar: Callable[[], object]) -> Language:
    return Language(grammar())


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def rewritten(node: Node, rewrite: Callable[[Node], str]) -> str:
    """The node's text, with each of its children rewritten."""
    source, start = node.text or b"", node.start_byte
    parts, position = [], 0
    for child in node.children:
        parts += [
            source[position : child.start_byte - start].decode(errors="replace"),
            rewrite(child),
        ]
        position = child.end_byte - start
    return "".join(parts) + source[position:].decode(errors="replace")
