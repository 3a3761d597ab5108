"""Moving, copying, renaming and retagging rules and their parts."""

from msgspec.structs import replace

from wikisync.english.frames.adding import each_rule
from wikisync.english.frames.slots import PLACED, Slots, frame, is_text, require
from wikisync.english.instructions import (
    ITS,
    THAT_RULE,
    Copy,
    Instruction,
    Move,
    Part,
    Place,
    Position,
    Quoted,
    Rename,
    Replace,
    Retag,
    RuleRef,
    Split,
    Swap,
    Text,
    inside,
    is_scoped,
    rule_of,
    several,
)
from wikisync.english.phrases.chunks import Chunk, New
from wikisync.english.phrases.places import as_rule

_DYNASTIC = RuleRef("Dynastic Rules")
_SWITCHES = {"activate": "Active", "reactivate": "Active", "enable": "Active"}
_SWITCHES |= {"deactivate": "Inactive", "disable": "Inactive"}


def _sources(slots: Slots) -> list[Place]:
    """What moves. An "in" or "of" after the destination begins is part of the destination."""
    start = next(
        (
            at
            for at, x in enumerate(slots.left)
            if x.role in ("to", "at") or isinstance(x.value, New)
        ),
        len(slots.left),
    )
    is_destination = [
        x.role in ("to", "at") or (x.role == "in" and at > start) for at, x in enumerate(slots.left)
    ]
    if slots.left[start:] and any(
        x.role in ("object", "objects") and not isinstance(x.value, New)
        for x in slots.left[start + 1 :]
    ):
        is_destination = [x.role in ("to", "at") for x in slots.left]
    later = slots.take(
        [
            x
            for x, is_later in zip(slots.left, is_destination, strict=True)
            if is_later and x.role == "in"
        ]
    )
    ahead = [x for x in slots.left if x.role == "at"]
    slots.take(ahead)
    places = slots.locate([each for target in slots.objects() for each in each_rule(target)])
    slots.left += [*ahead, *(Chunk("in", each) for each in later)]
    slots.all("inclusive")
    return places


def _beside(place: Place, where: Position) -> tuple[Place, Position]:
    """A bare quotation is a title if the other is a rule, and a part stays within its rule."""
    if isinstance(where.place, RuleRef) and where.relation in ("before", "after"):
        return as_rule(place), where
    if isinstance(place, RuleRef) and not place.is_bare:
        return place, replace(where, place=as_rule(where.place))
    if not is_scoped(where.place):
        return place, replace(where, place=inside(where.place, rule_of(place.within or ITS)))
    return place, where


@frame("move", takes=f"{PLACED}|object|objects|to|as|into|called|inclusive")
def _move(slots: Slots) -> Instruction:
    first = next((x.value for x in slots.left if x.role in ("object", "objects")), None)
    require(not isinstance(first, New))  # in "make a rule X", nothing that exists is named
    places = _sources(slots)
    new: New | None = slots.maybe("object|as|into", New)
    is_paragraph = new == New("paragraph") and slots.verb in ("move", "relocate")
    new = None if is_paragraph else new
    require(new.kind in ("rule", "subrule") if new else slots.verb in ("move", "relocate"))
    title = (new and new.title) or slots.maybe("called")
    where = slots.position() if slots.peek("at|in|to") else None
    if new and title:
        require(len(places) == 1 and not isinstance(places[0], RuleRef))
        require(where is None or where.relation in ("in", "end"))
        parent = as_rule(where.place) if where else _DYNASTIC if new.kind == "rule" else None
        return Split(places[0], title, parent)
    if new:
        places = [as_rule(each) for each in places]
        require(all(isinstance(x, RuleRef) or not isinstance(x, Part | Quoted) for x in places))
        where = where or (Position("in", RuleRef(new.section)) if new.section else None)
        require(where or new.kind == "rule")
    if where is None:
        require(new)
        return several([Move(place, None) for place in places], share_a_verb=True)
    moves = [Move(*_beside(place, where), is_paragraph) for place in places]
    return several(moves[::-1] if where.reverses else moves, share_a_verb=True)


@frame("copy", takes=f"{PLACED}|object|to|as|called|titled|inclusive")
def _copy(slots: Slots) -> Instruction:
    new: New | None = slots.maybe("as", New)
    title = (new and new.title) or slots.maybe("called|titled") or ""
    places = _sources(slots)
    where = slots.position() if slots.peek("at|in|to") else None
    require(len(places) == 1 and (title or where))
    return Copy(as_rule(places[0]) if title else places[0], where, title)


@frame("swap", takes="object|objects|with|in|order of")
def _swap(slots: Slots) -> Instruction:
    is_about_order = slots.maybe("order of")
    places = [x for each in (*slots.objects(), *slots.all("with", Place)) for x in each_rule(each)]
    require(is_about_order or not any(map(is_text, places)))
    require(sum(len(x.positions or (1,)) if isinstance(x, Part) else 1 for x in places) == 2)
    return Swap(tuple(slots.locate(places)))


@frame("rename", takes="object|in|titled")
def _rename(slots: Slots) -> Instruction:
    named = as_rule(slots.one("object", Place))
    if isinstance(named, Part) and named.kind == "column" and named.name:
        [heading] = slots.locate([Quoted(Text(named.name), within=named)])
        return Replace(((heading, Text(slots.one("titled"))),))
    require(
        isinstance(named, RuleRef) and (slots.verb.startswith("re") or named in (ITS, THAT_RULE))
    )
    if named == ITS and (where := slots.position("in")):
        named = where.place  # as in "amend the rule X by renaming it"
    [rule] = slots.locate([named])
    return Rename(rule, slots.one("titled"))


@frame("retag", takes="object|objects|in|state|was")
def _retag(slots: Slots) -> Instruction:
    rules = slots.locate([as_rule(x) for target in slots.objects() for x in each_rule(target)])
    require(all(isinstance(each, RuleRef) for each in rules))
    slots.maybe("was")
    tag = _SWITCHES.get(slots.verb) or slots.one("state")
    return several([Retag(rule, tag) for rule in rules], share_a_verb=True)
