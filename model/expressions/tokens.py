"""Splitting an expression into tokens. This never fails, so it also serves half-typed text."""

import re
from typing import Literal, NamedTuple, cast

Kind = Literal["number", "text", "name", "keyword", "symbol", "stray", "end"]

YES, NO = ("yes", "true", "True"), ("no", "false", "False")
KEYWORDS = frozenset({"and", "or", "not", "if", "else", "in", *YES, *NO})

_TOKEN = re.compile(
    r"""
      (?P<number>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    | (?P<name>[^\W\d][\w\u0300-\u036f\u0900-\u0e7f]*)  # with accents and Indic vowel signs
    | (?P<symbol>\*\*|[<>=!]=|[-+*/%<>(),.])
    | (?P<stray>&&|\|\||\S)
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t"}


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


class ExpressionError(Exception):
    """What is wrong, and between which offsets of the text."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(f"column {start + 1}: {message}")
        self.message, self.start, self.end = message, start, end


def tokenize(source: str) -> list[Token]:
    tokens = [
        Token("keyword" if m[0] in KEYWORDS else cast(Kind, m.lastgroup), m[0], *m.span())
        for m in _TOKEN.finditer(source)
    ]
    return [*tokens, Token("end", "", len(source), len(source))]


def is_name(text: str) -> bool:
    """Whether an expression can mention something by this name."""
    return tokenize(text)[0] == Token("name", text, 0, len(text))


def as_name(text: str) -> str:
    """The nearest thing to `text` that an expression can mention."""
    words = [t.text for t in tokenize(text) if t.kind in ("name", "keyword", "number")]
    name = text if is_name(text) else re.sub(r"[-+.]", "_", "_".join(words))
    return name if is_name(name) else f"_{name}"


def quote(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def unquote(literal: str) -> str:
    return re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), literal[1:-1], flags=re.DOTALL)
