"""All that is said of one variable, and the type and default that follow from it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from wikisync.english.facts import Fact, Option
from wikisync.english.lexicon import NUMBER_WORDS
from wikisync.gamestate.classes import listed_under, members_of
from wikisync.gamestate.conventions import Conventions
from wikisync.gamestate.live import Sentence
from wikisync.gamestate.values import (
    TEXTS,
    Date,
    Integer,
    ListOf,
    OneOf,
    ShortText,
    ValueType,
    Word,
    integer,
)
from wikisync.gamestate.variables import Bearing, SpecialType, Unclear, Variable
from wikisync.patterns import regex

_EMPTY = regex(
    r"(?:an? |the )?(?:being )?(?:empty|blank|unset|nothing|no \w+)(?: \w+)?|(?:\w+ )*none"
)
_SAYS_SOMETHING = frozenset(
    "number date list text word length options listed special minimum maximum floor signed "
    "optional default page private alias".split()
)


class Dossier:
    def __init__(self, name: str, owner: str, sentence: Sentence | None) -> None:
        self.name, self.owner = name, owner
        self.sentences = [sentence] if sentence else []
        self.facts: list[Fact] = []
        self.doubts: list[Unclear] = []
        self.hints: list[Sentence] = []  # not read in full, and they may say what it holds
        self.unread = ""

    def add(self, sentence: Sentence, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.kind in _SAYS_SOMETHING:
                self.facts.append(fact._replace(value=sentence) if fact.kind == "listed" else fact)
                self.sentences += [sentence] * (sentence not in self.sentences)
            if fact.kind == "options":
                self.facts += [Fact("default", each) for each in fact.value if each.is_default]

    def all(self, kind: str) -> list[Any]:
        return list(dict.fromkeys(fact.value for fact in self.facts if fact.kind == kind))

    @property
    def names(self) -> list[str]:
        return [self.name, *self.all("alias")]

    def has(self, *kinds: str) -> bool:
        return any(fact.kind in kinds for fact in self.facts)

    def _unclear(self, bearing: Bearing, words: str) -> None:
        self.doubts.append(Unclear(bearing, self.sentences[-1]))
        self.unread = self.unread or words

    def _bound(self, kind: Bearing) -> int | None:
        """Of two bounds both hold, so the tighter does."""
        return (min if kind == "maximum" else max)(self.all(kind), default=None)

    def _choices(self, sentences: Sequence[Sentence]) -> list[str] | None:
        """None if a class is named whose members the rules do not list."""
        lists: list[tuple[Option, ...]] = self.all("options")
        options = [x for x in (lists[0] if lists else ()) if x != Option("integer", True)]
        choices = [name for lead in self.all("listed") for name in listed_under(lead)]
        are_roles = len(options) > 1 and all(option.is_indefinite for option in options)
        if len(lists) > 1 or (self.has("listed") and not choices):
            return None
        for text, is_indefinite, _ in options:
            members = members_of(text or self.name, sentences) if is_indefinite else []
            if is_indefinite and not (members or are_roles):
                return None
            choices += members or [text]
        return choices

    def _type(self, sentences: Sequence[Sentence], conventions: Conventions) -> ValueType:
        choices, defaults = self._choices(sentences), [_plain(x.text) for x in self.all("default")]
        is_mixed = any(Option("integer", True) in options for options in self.all("options"))
        counts = any(re.match(r"-?\d+(?: \w+)?$", each) for each in defaults)
        if self.has("list") and not counts:
            noun = self.all("list")[0]
            members = choices or members_of(noun or self.name, sentences)
            return ListOf(members, self._bound("maximum"), noun)
        if self.has("length") and (most := self._bound("maximum")):
            return ShortText(self._bound("minimum") or 0, most)
        if self.has("date") and not (counts or self.has("number")):
            return Date()
        if choices is None:
            self.doubts.append(Unclear("type", self.sentences[-1]))
            return ValueType()
        if choices and not is_mixed:
            if "integer" in self.all("number") and not all(integer(x) is not None for x in choices):
                self._unclear("type", "an integer, and also other values")
            return OneOf([*choices, *[""] * (self.has("optional") or "" in defaults)])
        if self.has("word"):
            return Word()
        if not self.has("text") and (
            is_mixed or counts or self.has("number", "minimum", "maximum")
        ):
            return self._number(choices, conventions)
        members = [] if self.has("text") else members_of(self.name, sentences)
        if members[1:] and re.search("[^su]s$", self.name):  # "Tools", so there may be several
            return ListOf(members, None)
        extras = [x for x in defaults if x not in members and not x[:1].islower()]
        return (
            OneOf([*members, *extras, *[""] * self.has("optional")]) if members[1:] else ValueType()
        )

    def _number(self, others: list[str], conventions: Conventions) -> Integer:
        low, high, is_signed = self._bound("minimum"), self._bound("maximum"), self.has("signed")
        if low is None and not is_signed:
            low = 0 if self.has("floor") else conventions.floor
        kind = Integer(low, conventions.ceiling if high is None else high, others)
        kind.allows_negative &= low is not None or is_signed or "integer" in self.all("number")
        return kind

    def _default(self, kind: ValueType, conventions: Conventions) -> str | None:
        values = {x.text: _spelled(kind, x.text, self.names) for x in self.all("default")}
        if None in values.values() or len(set(values.values())) > 1:
            self._unclear("default", f"defaults to {', and also '.join(values)}")
        if any(doubt.bears_on == "default" for doubt in self.doubts):
            return None
        if values or not isinstance(kind, Integer) or conventions.default is None:
            return next(iter(values.values()), None)
        return kind.spell(conventions.default)

    def _doubt_unused_bounds(self, kind: ValueType) -> None:
        """Such as the length of a text, or the fewest members of a list."""
        unused: list[Bearing] = ["minimum"] if kind.is_list else ["minimum", "maximum"]
        if kind.is_list or type(kind) in (ValueType, Word):
            self.doubts += [Unclear(x, self.sentences[-1]) for x in unused if self._bound(x)]

    def variable(
        self,
        sentences: Sequence[Sentence],
        made: Callable[[SpecialType], ValueType],
        conventions: Conventions,
    ) -> Variable:
        special = self.all("special")
        kind = made(special[0]) if special else self._type(sentences, conventions)
        default, is_private = self._default(kind, conventions), self.has("private")
        page = None if is_private else max(self.all("page"), key=len, default=None)
        is_untyped = type(kind) is ValueType and not self.has("text")
        is_open_list = isinstance(kind, ListOf) and not kind.members
        self._doubt_unused_bounds(kind)
        return Variable(
            self.name, self.owner, kind, default, page, next(iter(self.sentences), None),
            self.unread, is_private, tuple(self.sentences), tuple(dict.fromkeys(self.doubts)),
            tuple(self.all("alias")),
            tuple(dict.fromkeys(self.hints)) if is_untyped or is_open_list else (),
        )  # fmt: skip


def _plain(words: str) -> str:
    first, space, rest = words.partition(" ")
    if first in NUMBER_WORDS:
        return f"{NUMBER_WORDS[first]}{space}{rest}"
    return "" if _EMPTY.fullmatch(words) else words.strip('"')


def _spelled(kind: ValueType, words: str, aliases: Sequence[str]) -> str | None:
    text = _plain(words)
    if type(kind) in TEXTS or kind.is_list:
        # "Defaults to the lowest score" describes a value rather than giving one.
        if words[:1] != '"' and not re.fullmatch(
            r"(?:(?:the |an? )?[A-Z0-9-][\w'-]*(?: (?:of |the )?[A-Z0-9][\w'-]*)*)?", text
        ):
            return None
        return kind.spell(re.sub("^(?:the|an?) ", "", text) if words[:1] != '"' else text)
    tries = [words.strip('"'), text, kind.bare(text), re.sub("^(?:the|an?) ", "", text)]
    tries += [kind.bare(text.removeprefix(f"{x} ")) for x in aliases]
    tries += ["0"] * (not text and isinstance(kind, Integer))
    return next((x for x in map(kind.spell, tries) if x is not None), None)
