"""What a sentence can say, as typed values. Frames make these; nothing here acts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

PartKind = Literal[
    "paragraph", "sentence", "item", "list", "table", "row", "column", "title", "text"
]
# With "page", the title is that of a page other than the ruleset.
Pointer = Literal["", "this", "that", "same", "it", "new", "ruleset", "page", "proposal", "tested"]
# A member is taken off a list each time that it is there, once, or only if it is there just once.
Operation = Literal[
    "set", "swap", "increase", "reduce", "spend", "list", "unlist", "unlist one", "unlist only"
]
Relation = Literal["in", "start", "end", "before", "after"]
T = TypeVar("T")


class Value(Struct, frozen=True, cache_hash=True):
    pass


class Text(Value, frozen=True):
    """Wikitext given by the proposal."""

    source: str
    is_block: bool = False
    ends_sentence: bool = False  # so a full stop inside the quotation marks may not belong to it


# Places


class RuleRef(Value, frozen=True):
    title: str = ""
    number: str = ""
    pointer: Pointer = ""
    within: "Place | None" = None
    is_bare: bool = False  # nothing called it a rule, so it may name an action, bullet or row


class Subrules(Value, frozen=True):
    within: "Place | None" = None
    excepted: tuple["Place", ...] = ()
    is_pair: bool = False  # "both"


class Rules(Value, frozen=True):
    """Several rules as one scope."""

    rules: tuple[RuleRef, ...]
    within: "Place | None" = None


class Part(Value, frozen=True):
    kind: PartKind
    positions: tuple[int, ...] = ()  # from 1, or from -1 for the last
    opening: str = ""
    closing: str = ""
    containing: tuple[str, ...] = ()  # any of them
    name: str = ""
    pointer: Literal["", "this", "that", "new"] = ""
    follows: "Place | None" = None
    with_list: bool = False
    with_next: int = 0  # how many of the same kind, or bullets, that follow go with it
    every: bool = False
    within: "Place | None" = None
    is_pair: bool = False

    @property
    def is_described(self) -> bool:
        """Whether it is picked out by some of its words."""
        return bool(self.opening or self.closing or self.containing)


class Quoted(Value, frozen=True):
    text: Text
    alternatives: tuple[Text, ...] = ()
    noun: str = ""  # what the proposal called it: "word", "sentence", "text"…
    every: bool = False
    positions: tuple[int, ...] = ()
    through: Text | None = None
    spares_titles: bool = False
    within: "Place | None" = None
    is_pair: bool = False


class Onwards(Value, frozen=True):
    """From the anchor to the end of its paragraph, or else of what it is within."""

    anchor: "Place"
    inclusive: bool
    ends_with_paragraph: bool = False
    within: "Place | None" = None


Place = RuleRef | Rules | Subrules | Part | Quoted | Onwards
ITS = RuleRef(pointer="it")  # as a container, it gives way to any scope that the sentence names
THAT_RULE, SAME_RULE = RuleRef(pointer="that"), RuleRef(pointer="same")
RULESET = RuleRef(pointer="ruleset")
UNITS = ("item", "subitem", "paragraph", "sentence", "row", "column")  # a quotation may name one


def inside(place: Place, scope: Place | None) -> Place:
    """The place, with the scope as its outermost container."""
    if scope is None or (isinstance(place, RuleRef | Part) and place.pointer):
        return place
    if place.within and place.within != ITS:
        return replace(place, within=inside(place.within, scope))
    return replace(place, within=scope)


def is_scoped(place: Place) -> bool:
    """Whether it says which rule it is in."""
    if isinstance(place, RuleRef | Rules):
        return True
    return bool(place.within and place.within != ITS and is_scoped(place.within))


def rule_of(place: Place) -> RuleRef | None:
    """The rule that it is said to be in."""
    while place.within and not isinstance(place, RuleRef):
        place = place.within
    return place if isinstance(place, RuleRef) and place != ITS else None


class Position(Value, frozen=True):
    relation: Relation
    place: Place
    before: Place | None = None  # what is said to come next

    @property
    def reverses(self) -> bool:
        """Whether things put here one by one end up last first."""
        return self.relation in ("start", "after")


# Values on the tracker


class Who(Value, frozen=True):
    """Named rows; or every, any or no `noun`; or whoever is acting."""

    names: tuple[str, ...] = ()
    noun: str = ""
    quantifier: Literal["every", "any", "no"] = "every"
    excepted: tuple[str, ...] = ()
    having: tuple["Compare", ...] = ()  # all of which hold
    at_least: int = 1  # how many "any" stands for
    extreme: tuple[str, str] | None = None  # "highest" or "lowest", and of which variable
    is_one: bool = False  # "the" or "a", so that it is a question if several fit
    table: str = ""  # its heading, where several tables have a row of that name


ACTOR = Who()
THOSE = Who(noun="those")  # the rows that were last changed


# For a variable that goes unsaid.
AS_BEFORE = "<as before>"  # "Ash's Gold to 1 and Birch's to 2"
BY_ITS_VALUE = "<by its value>"  # "each Sailor in the Galley", "Ash gains a Rope"


class Cell(Value, frozen=True):
    variable: str
    who: Who | None = None


class Constant(Value, frozen=True):
    text: str
    is_quoted: bool = False


class Default(Value, frozen=True):
    pass


class DieRoll(Value, frozen=True):
    sides: int


class LastResult(Value, frozen=True):
    pass


class Members(Value, frozen=True):
    """How often a name stands in the holder's list."""

    name: str
    variable: str
    is_before: bool = False  # as the list stood before the plan


class Arithmetic(Value, frozen=True):
    operator: Literal["+", "-", "*", "min", "max", "/", "/down", "/up", "/zero", "/nearest"]
    operands: tuple["Amount", ...]


Amount = Cell | Constant | Default | DieRoll | LastResult | Members | Arithmetic


# Conditions

Comparator = Literal["=", "≠", "<", "≤", ">", "≥"]


class Compare(Value, frozen=True):
    left: Amount
    comparator: Comparator
    right: Amount


class Enacted(Value, frozen=True):
    title: str


class SameProposals(Value, frozen=True):
    """Those that the last condition named: "it", "either of them"."""

    passed: bool
    needs_all: bool = True


class Exists(Value, frozen=True):
    place: Place


class Reads(Value, frozen=True):
    place: Place
    text: Text


class Not(Value, frozen=True):
    condition: "Condition"


class Joined(Value, frozen=True):
    needs_all: bool
    conditions: tuple["Condition", ...]


class Otherwise(Value, frozen=True):
    pass


class Unknown(Value, frozen=True):
    """Only a person can say whether it holds."""


Condition = Compare | Enacted | SameProposals | Exists | Reads | Not | Joined | Otherwise | Unknown


# Instructions


class Instruction(Value, frozen=True):
    pass


class Several(Instruction, frozen=True):
    instructions: tuple[Instruction, ...]
    share_a_verb: bool = False  # so "that sentence" means the same one for them all


class Conditional(Instruction, frozen=True):
    condition: Condition
    wording: str
    then: Instruction


class Stop(Instruction, frozen=True):
    """The proposal does nothing, or nothing more."""

    whole: bool


class Following(Instruction, frozen=True):
    """Introduces the instructions after it, and may give them a scope."""

    scope: Place | None = None
    adds: "AddRule | None" = None  # for "add these subrules:", where each then gives only its title


class Either(Instruction, frozen=True):
    """Readings that the words alone cannot decide between. The pages may rule some out."""

    readings: tuple[Instruction, ...]


class ForEach(Instruction, frozen=True):
    """Each of these rows in turn is the one that "their" and "its" mean."""

    who: Who
    then: Instruction


class Unread(Instruction, frozen=True):
    """Beyond the reader, which matters only if the condition over it holds."""


class AddRule(Instruction, frozen=True):
    """Without a title, the text's own headings give one rule each."""

    title: str
    text: Text | None
    position: Position | None
    number: str = ""
    is_several: bool = False


class Copy(Instruction, frozen=True):
    place: Place
    position: Position | None
    title: str = ""  # of a rule's copy


class Rename(Instruction, frozen=True):
    rule: Place
    title: str


class Retag(Instruction, frozen=True):
    rule: Place
    tag: str


class Move(Instruction, frozen=True):
    place: Place
    position: Position | None  # without one, it becomes a rule of its own in its section
    is_paragraph: bool = False  # as which it is to stand there


class Swap(Instruction, frozen=True):
    places: tuple[Place, ...]


class Split(Instruction, frozen=True):
    part: Place
    title: str
    parent: Place | None  # without one, the rule that it is taken from


class Replace(Instruction, frozen=True):
    """The pairs are found first and replaced together, so one cannot act on another's result."""

    pairs: tuple[tuple[Place, Text | Part], ...]
    verb: str = "replace"


class Remove(Instruction, frozen=True):
    places: tuple[Place, ...]


class Insert(Instruction, frozen=True):
    text: Text
    kind: str  # as the lexicon's PIECE has it, or "listed" for a game's own word
    position: Position
    indices: tuple[int, ...] = ()
    term: str = ""  # that the text defines
    in_order: bool = False


class StripMarker(Instruction, frozen=True):
    marker: str
    titles: bool
    lines: bool


class CarryOut(Instruction, frozen=True):
    """The instructions in a rule; without one, in whatever was just stripped of its marker."""

    rule: Place | None = None


class Change(Instruction, frozen=True):
    cell: Cell
    operation: Operation
    amount: Amount
    limit: Amount | None = None
    was: Constant | None = None  # what the value is said to be now, or the member that gives way
    unit: str = ""  # "Gold", in "take 5 Gold from the Bank"
    receiver: Cell | None = None  # of what it takes away

    @property
    def cells(self) -> tuple[Cell, ...]:
        return (self.cell, self.receiver) if self.receiver else (self.cell,)


class Become(Instruction, frozen=True):
    """Whichever variable can hold this value is set to it: "make Ash a Cook"."""

    who: Who
    value: str


class AddColumn(Instruction, frozen=True):
    variable: str


class ResetAll(Instruction, frozen=True):
    who: Who
    excepted: tuple[str, ...]


class NameRoles(Instruction, frozen=True):
    names: tuple[tuple[str, str], ...]  # "player" or "referee", and the new term


class NameTracker(Instruction, frozen=True):
    title: str


class ResetTags(Instruction, frozen=True):
    """Of the Special Case rules. Without a tag, each gets its default."""

    tag: str
    spares_those_set: bool


class Templated(Instruction, frozen=True):
    """A clause that matches one of a game's own templates. The game says what it holds."""


class Invoke(Instruction, frozen=True):
    """A term that the ruleset defines, such as "explode"."""

    term: str
    who: Who


@lru_cache(maxsize=512)  # each instruction is looked through a dozen times
def parts(value: Hashable) -> tuple[object, ...]:
    """The value, and all that it is made of."""
    found: list[object] = []
    waiting: list[object] = [value]
    while waiting:
        found.append(part := waiting.pop())
        if isinstance(part, Value):
            waiting += astuple(part)[::-1]
        elif isinstance(part, tuple):
            waiting += part[::-1]
    return tuple(found)


def rebuilt(value: T, change: Callable[[Any], Any]) -> T:
    """With `change` applied to each of its parts, from the inside out."""
    if isinstance(value, Value):
        return change(type(value)(*rebuilt(astuple(value), change)))  # type: ignore[no-any-return]
    if isinstance(value, tuple):
        return tuple(rebuilt(each, change) for each in value)  # type: ignore[return-value]
    return value


def several(instructions: Sequence[Instruction], *, share_a_verb: bool = False) -> Instruction:
    return instructions[0] if len(instructions) == 1 else Several(tuple(instructions), share_a_verb)


def _where_added(instruction: object) -> Position | None:
    return instruction.position if isinstance(instruction, Insert | AddRule) else None


def in_standing_order(named: Iterable[T]) -> list[T]:
    """So that several things added in one place stand there as they were named."""
    ordered: list[T] = []
    for where, run in groupby(named, _where_added):
        ordered += list(run)[:: -1 if where and where.reverses else 1]
    return ordered


def leaves(instruction: Instruction) -> Iterator[Instruction]:
    if isinstance(instruction, Several):
        for each in instruction.instructions:
            yield from leaves(each)
    elif isinstance(instruction, Conditional):
        yield from leaves(instruction.then)
    elif isinstance(instruction, Either):
        yield from leaves(instruction.readings[0])
    else:
        yield instruction
