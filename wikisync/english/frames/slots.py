"""A clause's phrases, for a frame to take. A reading counts only if the frame takes them all."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from types import UnionType
from typing import Any, NamedTuple

from msgspec.structs import replace

from wikisync.english.chart import LOOSE
from wikisync.english.instructions import (
    ITS,
    RULESET,
    SAME_RULE,
    THAT_RULE,
    UNITS,
    AddRule,
    Cell,
    Instruction,
    Part,
    Place,
    Position,
    Quoted,
    RuleRef,
    Rules,
    Subrules,
    Text,
    inside,
    is_scoped,
    parts,
    rebuilt,
    rule_of,
)
from wikisync.english.lexicon import CLASSES
from wikisync.english.phrases.chunks import Action, Chunk
from wikisync.english.phrases.places import PENDING, as_container, described

SECTIONS = frozenset(CLASSES["SECTION"])
_WIDTHS = {"sentence": 1, "item": 2, "row": 2, "column": 2, "title": 4, "text": 4}


class Unfit(Exception):
    """The phrases do not fill this frame."""


class Context(NamedTuple):
    """What a clause inherits from those before it."""

    scopes: tuple[Chunk, ...] = ()
    topic: Cell | RuleRef | None = None  # what "it" is, in "if …, set it to 3" or "create it"
    adding: AddRule | None = None


class Frame(NamedTuple):
    inventory: str
    roles: frozenset[str]  # of the phrases that it can take
    fill: Callable[["Slots"], Instruction]


FRAMES: dict[str, list[Frame]] = {}


# The roles that locate.
PLACED = "in|from|at|every|both|first|except|not in titles|described|extent"


def frame(*senses: str, takes: str, inventory: str = "edit_chunk") -> Callable[[Any], Any]:
    """The sense "" is that of a clause with no verb."""

    def register(fill: Callable[["Slots"], Instruction]) -> Callable[["Slots"], Instruction]:
        for sense in senses:
            FRAMES.setdefault(sense, []).append(Frame(inventory, frozenset(takes.split("|")), fill))
        return fill

    return register


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def is_text(value: object) -> bool:
    """Whether it is words that could go on the page, rather than a way to find some."""
    return isinstance(value, Quoted) and value == Quoted(value.text, noun=value.noun)


def is_section(place: Place) -> bool:
    return isinstance(place, RuleRef) and (place.title in SECTIONS or place == RULESET)


def _width(place: Place) -> int:
    """Containers nest by what they are, whichever is named first."""
    if isinstance(place, Part):
        return _WIDTHS.get(place.kind, 3)
    if isinstance(place, RuleRef):
        return 8 if place.pointer in ("ruleset", "page") else 7 if is_section(place) else 5
    return 0 if isinstance(place, Quoted) else 6


def _receiver(place: Place) -> Place:
    """What is added to "the bullet “…”" goes at the end of that bullet, not of those words."""
    if (
        isinstance(place, Quoted)
        and is_text(replace(place, within=None))
        and place.noun in ("item", "paragraph")
    ):
        return Part(
            "item" if place.noun == "item" else "paragraph",
            opening=place.text.source,
            within=place.within,
        )
    return as_container(place)


def bound(chunks: Sequence[Chunk]) -> list[Chunk]:
    """With "the following" joined to its text, and "which begins…" to the part that it is about."""
    found: list[Chunk] = []
    for index, chunk in enumerate(chunks):
        if chunk.role in ("described", "extent"):
            at = max((at for at, x in enumerate(found) if _last_part(x)), default=-1)
            require(at >= 0)
            found[at] = _with_detail(found[at], chunk)
            continue
        waiting = [at for at, x in enumerate(found) if _is_waiting(x)]
        later = [x.value.text for x in chunks[index:] if _is_loose_text(x)] if waiting else []
        if (
            later
            and _is_loose_text(chunk)
            and (len(later) <= len(waiting) or later[0].is_block or not later[-1].is_block)
        ):
            found[waiting[0]] = _substituted(found[waiting[0]], PENDING, chunk.value.text)
        else:
            found.append(chunk)
    require(not any(map(_is_waiting, found)))
    return found


def _substituted(chunk: Chunk, old: object, new: object) -> Chunk:
    return rebuilt(chunk, lambda x: new if x == old else x)


@lru_cache(maxsize=4096)
def _is_waiting(chunk: Chunk) -> bool:
    return PENDING in parts(chunk.value)


def _is_loose_text(chunk: Chunk) -> bool:
    return chunk.role == "object" and is_text(chunk.value) and not chunk.value.noun


def _last_part(chunk: Chunk) -> Part | None:
    found = (x for x in reversed(parts(chunk.value)) if isinstance(x, Part))
    return next(found, None)


def _with_detail(chunk: Chunk, detail: Chunk) -> Chunk:
    part = _last_part(chunk)
    assert part
    more = (
        described(part, detail.value)
        if detail.role == "described"
        else replace(part, **dict([detail.value]))
    )
    require(more)
    return _substituted(chunk, part, more)


def _described_alike(listed: Sequence[Place]) -> list[Place]:
    """ "The bullets containing “a”, “b” and “c”" as three bullets."""
    first, *later = listed
    words = [x.text.source for x in later if isinstance(x, Quoted) and not x.noun]
    if not (isinstance(first, Part) and first.is_described and len(words) == len(later)):
        return []
    if first.containing:
        return [first, *(replace(first, containing=(each,)) for each in words)]
    edge = "opening" if first.opening else "closing"
    return [first, *(replace(first, **{edge: each}) for each in words)]


def _with_noun(place: Place, noun: str) -> Place:
    """In "the bullets “a” and “b”", both are bullets."""
    return replace(place, noun=noun) if isinstance(place, Quoted) and not place.noun else place


def _is_bare(place: Place) -> bool:
    """A quotation or a name, with no word such as "rule" to say what it is."""
    if isinstance(place, Quoted):
        return place == Quoted(place.text)
    return isinstance(place, RuleRef) and place.is_bare


def _ends_with_rules(place: Place) -> bool:
    return isinstance(place, Rules) or bool(place.within and _ends_with_rules(place.within))


def _may_go_on(part: Place, title: Place) -> bool:
    return isinstance(part, Part) and isinstance(part.within, RuleRef) and _is_bare(title)


def _may_lie_in(part: Place, container: Place | None) -> bool:
    """As in "the first sentence and the last sentence of the second paragraph"."""
    is_loose = isinstance(part, Part) and not (part.within or part.pointer)
    return is_loose and isinstance(container, Part) and _width(part) < _width(container)


class Slots:
    def __init__(
        self, action: Action, chunks: Sequence[Chunk], context: Context, *, flipped: bool = False
    ) -> None:
        self.action, self.verb, self.context = action, action.word, context
        self.left = [chunk for chunk in chunks if chunk.role != "apiece"]
        self.is_apiece = len(self.left) < len(chunks)  # "2 Gold each"
        self.cost, self.doubt = 0, ""
        self.flipped, self.has_tie = flipped, False  # "in A, in B" may nest either way

    def guess(self, doubt: str) -> None:
        """The reading is only offered."""
        self.doubt = doubt

    def peek(self, roles: str, kind: type | UnionType = object) -> list[Chunk]:
        wanted = roles.split("|")
        return [x for x in self.left if x.role in wanted and isinstance(x.value, kind)]

    def take(self, chunks: list[Chunk]) -> list[Any]:
        for chunk in chunks:
            self.left.remove(chunk)
        return [chunk.value for chunk in chunks]

    def all(self, roles: str, kind: type | UnionType = object) -> list[Any]:
        return self.take(self.peek(roles, kind))

    def maybe(self, roles: str, kind: type | UnionType = object) -> Any:
        found = self.all(roles, kind)
        require(len(found) < 2)
        return found[0] if found else None

    def one(self, roles: str, kind: type | UnionType = object) -> Any:
        found = self.maybe(roles, kind)
        require(found is not None)
        return found

    def texts(self, roles: str) -> list[Quoted]:
        return self.take([x for x in self.peek(roles) if is_text(x.value)])

    def text(self, roles: str) -> Text | None:
        found = self.texts(roles)
        require(len(found) < 2)
        return found[0].text if found else None

    def objects(self) -> list[Place]:
        """In "“a” and “b” of the rule X", both are in X."""
        if not (listed := self.maybe("objects")):
            return [self.one("object", Place)]
        require(not any(isinstance(x, Subrules) and x.excepted for x in listed[:-1]))
        # "The rules “A” and “B”" are two rules, and not a rule and some words.
        require(not any(_ends_with_rules(x) and _is_bare(y) for x, y in pairwise(listed)))
        last: Place | None = None if isinstance(listed[-1], RuleRef) else rule_of(listed[-1])
        if isinstance(first := listed[0], Quoted) and first.noun in UNITS:
            listed = [_with_noun(each, first.noun) for each in listed]
        if alike := _described_alike(listed):
            self.guess("The later quotations may pick out more such parts, or be words themselves.")
            listed = alike
        # In "the last line of A and B", B may be a second container, which costs as much.
        self.cost += LOOSE * any(_may_go_on(x, y) for x, y in pairwise(listed))
        if any(_may_lie_in(each, listed[-1].within) for each in listed[:-1]):
            self.has_tie = True
            last = listed[-1].within if self.flipped else last
        return [*(x if is_scoped(x) else inside(x, last) for x in listed[:-1]), listed[-1]]

    def nested(self, places: Sequence[Place]) -> Place | None:
        """Containers as one place, the narrowest innermost."""
        places = list(dict.fromkeys(x for x in places if x != RULESET)) or places[:1]
        if any(isinstance(x, RuleRef) and x.title and not is_section(x) for x in places):
            places = [x for x in places if x not in (THAT_RULE, SAME_RULE)]  # it is the one named
        ordered = sorted(places[::-1] if self.flipped else places, key=_width)
        self.has_tie |= len({_width(x) for x in ordered}) < len(ordered)
        for at in range(len(ordered) - 1, 0, -1):
            inner = ordered[at - 1]
            is_in_that_rule = (
                isinstance(inner, RuleRef) and inner.pointer and _width(ordered[at]) < 7
            )
            is_in_a_title = isinstance(inner, Part) and getattr(ordered[at], "kind", "") == "title"
            require(not (is_in_that_rule or is_in_a_title))
            ordered[at - 1] = inside(inner, ordered[at])
        return ordered[0] if ordered else None

    def _inherited(self, *roles: str) -> list[Place]:
        return [as_container(x.value) for x in self.context.scopes if x.role in roles]

    def surroundings(self) -> Place | None:
        """The scope that an earlier clause gave."""
        return self.nested(self._inherited("in", "to", "from", "every"))

    def locate(self, places: Sequence[Place], roles: str = "in|from") -> list[Place]:
        """The places within the clause's scope, and at every occurrence if it says so."""
        edges = self.take([x for x in self.peek("at") if x.value.relation in ("start", "end")])
        require(not edges or not any(isinstance(each, RuleRef) for each in places))
        is_pair = bool(self.maybe("both"))
        everywhere = [as_container(x) for x in self.all("every")] + [RULESET] * is_pair
        own = [
            *map(as_container, self.all(roles, Place)),
            *(x.place for x in edges if x.place != ITS),
        ]
        scope = self.nested([*own, *everywhere])
        if excepted := self.maybe("except"):
            require(all(isinstance(each, Quoted) for each in places))
            scope = Subrules(scope or RULESET, excepted)
        is_every = bool(everywhere or (not own and self._inherited("every")))
        changes: dict[str, object] = {"every": True} if is_every else {}
        if is_pair:
            changes["is_pair"] = True
        if not is_every and self.maybe("first"):
            changes["positions"] = (1,)
        if self.maybe("not in titles"):
            changes["spares_titles"] = True
        found = []
        for place in places:
            require(isinstance(place, Quoted) or not (changes and (everywhere or not is_every)))
            place = replace(place, **changes) if isinstance(place, Quoted) else place
            if scope == RULESET and (is_scoped(place) or not isinstance(place, Quoted)):
                found.append(place)
            else:
                found.append(self.completed(inside(place, scope)))
        return found

    def completed(self, place: Place) -> Place:
        """With the scope of an earlier clause, unless it names a rule of its own."""
        scope = self.surroundings()
        is_loose = isinstance(place, RuleRef) and place.is_bare and not place.within
        if scope is None or (is_scoped(place) and not is_loose):
            return place
        return place if is_loose and not isinstance(scope, Part) else inside(place, scope)

    def position(self, roles: str = "in|to|for") -> Position | None:
        """Several phrases about where, as one: "in the rule X, after “…”"."""
        anchors: list[Position] = self.all("at")
        containers = [_receiver(x) for x in self.all(roles, Place)]
        beside = [x for x in anchors if x.relation in ("before", "after")]
        edges = {x.relation for x in anchors if x not in beside}
        containers += [x.place for x in anchors if x not in beside and x.place != ITS]
        require(len(beside) < 2 and len(edges) < 2 and not (beside and "start" in edges))
        if beside:
            # "…after “a”, in the same bullet" adds nothing to "after “a”".
            containers = [
                x for x in containers if not (isinstance(x, Part) and x.pointer == "that")
            ]
            scope = self.nested(containers)
            place = inside(beside[0].place, None if scope == RULESET else scope)
            return replace(beside[0], place=self.completed(place))
        scope = self.nested(containers)
        if scope is None or scope == ITS:
            scope = self.surroundings() or scope or (ITS if edges else None)
        return Position(edges.pop() if edges else "in", self.completed(scope)) if scope else None
