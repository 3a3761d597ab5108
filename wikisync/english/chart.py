"""Every way to find a kind of phrase at a word, each worked out once.

A pattern is words, `this|that`, `[an optional|phrase]`, `(a needed|one)` and slots. `{name:kind}`
passes a phrase or a word class to the builder, and `{kind}` is short for `{kind:kind}`. A class in
capitals matches without being passed. `kind+` is a list: `a, b and c`. `<` and `>` stand for round
brackets.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from wikisync.english import lexicon
from wikisync.english.tokens import Names, Token, wording
from wikisync.patterns import regex

# What a reading costs. The cheapest are the candidates, and from GUESS up they are only offered.
LOOSE, UNKNOWN, GUESS = 1, 3, 100


class Match(NamedTuple):
    end: int
    value: Any
    cost: int = 0


@cache
def _words(alternatives: str) -> frozenset[str]:
    return frozenset({"<": "(", ">": ")"}.get(x, x) for x in alternatives.split("|") if x)


class _Node:
    """A point in a pattern: one of some words or a slot, or else the end, where it is built."""

    __slots__ = ("build", "cost", "follow", "kind", "name", "starts")

    def __init__(
        self, follow: "list[_Node]", words: str = "", name: str = "", kind: str = ""
    ) -> None:
        self.follow, self.name, self.kind = follow, name, kind
        self.starts = _words(words)  # for a slot, empty until `_starts_of` has been asked
        self.build: Callable[..., Any] | None = None
        self.cost = 0


_Tree = list["str | list[_Tree]"]  # words and slots in a row, and groups of alternatives
_Slots = tuple[tuple[str, Any], ...]
Scanner = Callable[["Chart", int], Iterable[Match]]

_PIECES = regex(r"\{[^}]+\}|[\[\]()]|[^\s\[\](){}]+")
_PATTERNS: dict[str, list[tuple[str, Callable[..., Any], int]]] = {}
_SCANNERS: dict[str, tuple[Scanner, frozenset[str]]] = {}
EMPTY = "<empty>"  # a start that every word has


def _only_slot(**slots: Any) -> Any:
    [value] = slots.values()
    return value


def phrase(kind: str, pattern: str, build: Any = _only_slot, cost: int = 0) -> None:
    """`build` is the phrase's value, or makes it from the slots. None rejects the match."""
    _PATTERNS.setdefault(kind, []).append(
        (pattern, build if callable(build) else lambda: build, cost)
    )


def scanner(kind: str, starts: str) -> Callable[[Scanner], Scanner]:
    """For a phrase that no pattern describes. It starts with one of these tags or words."""

    def register(scan: Scanner) -> Scanner:
        _SCANNERS[kind] = scan, frozenset(starts.split())
        return scan

    return register


def _options(pieces: Iterator[str], *, is_inner: bool) -> list[_Tree]:
    """Words that are whole alternatives stay together as `a|b|c`, to be tried in one step."""
    options: list[_Tree] = [[]]
    for piece in pieces:
        if piece in "])":
            break
        if piece in "[(":
            options[-1].append(_options(pieces, is_inner=True) + [[]] * (piece == "["))
        elif piece[0] == "{" or "|" not in piece:
            options[-1].append(piece)
        elif is_inner:
            first, *whole, last = piece.split("|")
            options[-1] += [first] * bool(first)
            options += _one_of(whole)
            options.append([last] * bool(last))
        else:
            options[-1].append(_one_of(piece.split("|")))
    return options


def _one_of(words: list[str]) -> list[_Tree]:
    together = "|".join(words)
    return [[together]] if words and together == together.lower() else [[word] for word in words]


def _linked(tree: _Tree, follow: list[_Node]) -> list[_Node]:
    """The nodes that it can start at."""
    for each in reversed(tree):
        if isinstance(each, list):
            follow = list({x: None for option in each for x in _linked(option, follow)})
        elif each[0] == "{":
            name, _, kind = each[1:-1].partition(":")
            follow = [_Node(follow, name=name.strip("_"), kind=kind or name)]
        elif each.isupper():
            follow = [_Node(follow, kind=each)]
        else:
            follow = [_Node(follow, each)]
    return follow


@cache
def _first_nodes(kind: str) -> list[_Node]:
    nodes = []
    for pattern, build, cost in _PATTERNS[kind]:
        end = _Node([], EMPTY)
        end.build, end.cost = build, cost
        nodes += _linked(_options(iter(_PIECES.findall(pattern)), is_inner=False)[0], [end])
    return nodes


def _starts_of(node: _Node) -> frozenset[str]:
    node.starts = node.starts or _starts(node.kind)
    return node.starts


@cache
def _starts(kind: str) -> frozenset[str]:
    """The words and tags that it can start with."""
    kind = kind.removesuffix("+")
    if kind in _SCANNERS:
        return _SCANNERS[kind][1]
    if kind.isupper():
        return frozenset([kind])
    return frozenset[str]().union(*map(_starts_of, _first_nodes(kind)))


@lru_cache(maxsize=16384)
def _able(kind: str, starts: frozenset[str]) -> list[_Node]:
    """Nearly every pattern is ruled out by the next word, and need not be tried."""
    return [node for node in _first_nodes(kind) if not node.starts.isdisjoint(starts)]


@cache
def vocabulary() -> frozenset[str]:
    """Every word of the lexicon and the phrases. A game's own templates add none."""
    patterns = (x[0] for kind, each in _PATTERNS.items() if " " not in kind for x in each)
    words = re.findall(r"(?<![\w'])[a-z][a-z'-]*", re.sub(r"\{.*?\}", "", " ".join(patterns)))
    return frozenset(words).union(*(x[0] for each in lexicon.entries().values() for x in each))


class Chart:
    def __init__(self, tokens: Sequence[Token], names: Names) -> None:
        self.tokens, self.names = tokens, names
        self.lows = (*[token.low for token in tokens], EMPTY)
        # At each word that has been reached: the phrases tried there, and all that can start there.
        self._reached: dict[int, tuple[dict[str, list[Match]], frozenset[str]]] = {}

    def wording(self, start: int, end: int) -> str:
        return wording(self.tokens[start:end])

    def at(self, kind: str, index: int) -> list[Match]:
        tried, starts = self._reached.get(index) or self._reach(index)
        if kind in tried:
            return tried[kind]
        if not (starts := starts & _starts(kind)):
            found = []
        elif kind in _SCANNERS:
            found = list(_SCANNERS[kind][0](self, index))
        elif kind[-1] == "+":
            found = self._listed(kind, index)
        else:
            found = self._walk(_able(kind, starts), index, (), 0, [])
        tried[kind] = found = _cheapest(found) if len(found) > 1 else found
        return found

    def tags(self, index: int) -> frozenset[str]:
        """The word here, and what the lexicon and the pages make of it."""
        return (self._reached.get(index) or self._reach(index))[1]

    def _reach(self, index: int) -> tuple[dict[str, list[Match]], frozenset[str]]:
        tags = self._tagged(index) if index < len(self.tokens) else {}
        self._reached[index] = tags, frozenset([*tags, self.lows[index], EMPTY])
        return self._reached[index]

    def _tagged(self, index: int) -> dict[str, list[Match]]:
        token, lows = self.tokens[index], self.lows
        if token.text:
            return {token.kind.upper(): [Match(index + 1, token.text)]}
        tags: dict[str, list[Match]] = {}
        for words, tag, meaning in lexicon.entries().get(token.low, ()):
            if lows[index : index + len(words)] == words:
                tags.setdefault(tag, []).append(Match(index + len(words), meaning))
        for kind, end, meaning in self.names.at(lows, index):
            tags.setdefault(f"KNOWN_{kind.upper()}", []).append(Match(end, meaning))
        if token.kind == "word":
            shape = "LOWER" if token.low[0].isalpha() else "DIGITS"
            tags["WORD"] = [Match(index + 1, token.raw)]
            tags["CAPITAL" if token.is_capitalised else shape] = tags["WORD"]
        return tags

    def _listed(self, kind: str, index: int) -> list[Match]:
        found = []
        for first in self.at(kind[:-1], index):
            found.append(first._replace(value=(first.value,)))
            for comma in self.at("comma_and", first.end):
                for rest in self.at(kind, comma.end):
                    # "Rule 2.1, “Tides”" is one thing named twice sooner than a list with no "and".
                    lacks_and = self.lows[comma.end - 1] == "," and len(rest.value) == 1
                    cost = first.cost + rest.cost + 2 * UNKNOWN * lacks_and
                    found.append(Match(rest.end, (first.value, *rest.value), cost))
        return found

    def _walk(
        self, nodes: list[_Node], at: int, slots: _Slots, cost: int, found: list[Match]
    ) -> list[Match]:
        tried, starts = self._reached.get(at) or self._reach(at)
        for node in nodes:
            if starts.isdisjoint(node.starts or _starts_of(node)):
                continue
            if node.kind:
                matches = tried.get(node.kind)
                for end, value, more in self.at(node.kind, at) if matches is None else matches:
                    filled = (*slots, (node.name, value)) if node.name else slots
                    self._walk(node.follow, end, filled, cost + more, found)
            elif not node.build:
                self._walk(node.follow, at + 1, slots, cost, found)
            elif (value := node.build(**dict(slots))) is not None:
                found.append(Match(at, value, cost + node.cost))
        return found


def longest(matches: list[Match]) -> Match | None:
    """Of those that reach furthest, the cheapest."""
    return max(matches, key=lambda match: (match.end, -match.cost)) if matches else None


_MOST_MATCHES = 48


def _cheapest(found: list[Match]) -> list[Match]:
    """Each once, at its lowest cost, and no more than any real sentence has."""
    kept: dict[tuple[int, Any], Match] = {}
    for match in sorted(found, key=lambda each: (each.cost, -each.end)):
        kept.setdefault(match[:2], match)
    return list(kept.values())[:_MOST_MATCHES]


phrase("comma_and", "(,|and|, and|&)", True)
