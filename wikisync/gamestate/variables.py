"""A variable, as the rules declare it."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from wikisync.gamestate.live import Sentence
from wikisync.gamestate.values import ValueType

ANY_PLAYER = ("player", "name", "user", "username", "who", "")  # headings of the rows' names
Bearing = Literal["default", "type", "minimum", "maximum"]


class SpecialType(NamedTuple):
    """A dynasty's own kind of value, and the words that declare it."""

    pattern: str
    make: Callable[[Sequence[Sentence]], ValueType]
    name: str = ""  # of the only variable that it is for, where the words alone do not tell


class Unclear(NamedTuple):
    """A sentence that seems to say something of a variable, and is not understood."""

    bears_on: Bearing
    sentence: Sentence


class Variable(NamedTuple):
    name: str
    owner: str = ""  # the word for whoever has one each, or "" for the game as a whole
    type: ValueType = ValueType()
    default: str | None = None
    page: str | None = None  # "" if publicly tracked on no page in particular
    sentence: Sentence | None = None  # that declares it
    unread: str = ""  # any of that sentence's words that were not understood
    is_private: bool = False
    sentences: tuple[Sentence, ...] = ()  # all that were read as being about it
    doubts: tuple[Unclear, ...] = ()
    aliases: tuple[str, ...] = ()  # other names that the rules give it
    hints: tuple[Sentence, ...] = ()  # not understood, and they may say that it is not free text
