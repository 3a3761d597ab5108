"""One clause: every way to cut its words into phrases that fill a frame."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from wikisync.english import frames, phrases  # noqa: F401  (importing them registers them)
from wikisync.english.chart import GUESS, LOOSE, Chart, Match
from wikisync.english.frames.slots import FRAMES, Context, Frame, Slots, Unfit, bound, is_text
from wikisync.english.instructions import Instruction, Part, Place, Quoted, parts
from wikisync.english.lexicon import senses
from wikisync.english.phrases.chunks import Action, Chunk

NO_VERB = Action("")
_NOT_FOR_FRAMES = ("verb", "if", "each", "aside", "unread", "together")
_IN_ANY_CLAUSE = (*_NOT_FOR_FRAMES, "apiece")
_TAKES_SEVERAL = {"object": 4, "to": 2, "in": 4, "with": 2, "at": 2, "if": 3, "marked": 2, "as": 2}
_AFTER_THE_VERB = frozenset("object objects with cells who gifts value member amount role".split())
_MOST_WAYS = 40  # to cut the words so far
_MOST_UNREAD = 25  # words in a row


class Cut(NamedTuple):
    """Some words as phrases."""

    end: int
    chunks: tuple[Chunk, ...]
    cost: int
    inventory: str


class Clause(NamedTuple):
    cut: Cut
    action: Action
    frame: Frame
    is_gapped: bool  # its verb is that of the clause before
    context: Context
    instruction: Instruction = Instruction()
    cost: int = 0
    doubt: str = ""
    flipped: bool = False

    def with_role(self, *roles: str, leading: bool | None = None) -> list[Chunk]:
        """With `leading`, only those before its verb, or only those after it."""
        chunks = self.cut.chunks
        if leading is None:
            return [x for x in chunks if x.role in roles]
        verb = next(
            (at for at, x in enumerate(chunks) if x.role in ("verb", "whole", "idle")), None
        )
        verb = (0 if self.is_gapped else len(chunks)) if verb is None else verb
        return [x for x in (chunks[:verb] if leading else chunks[verb:]) if x.role in roles]


def _frames(action: Action, inventory: str) -> list[Frame]:
    """A game's templates are whole clauses, and so count among those with no verb."""
    every = ["term"] if action.is_term else senses().get(action.word, [""])
    every = [sense for sense in every if (sense == "pay") == bool(action.subject)]
    inventory = inventory if inventory == "value_chunk" or action.word else "edit_chunk"
    return [frame for sense in every for frame in FRAMES[sense] if frame.inventory == inventory]


@cache
def _may_fill(action: Action | None, inventory: str, roles: tuple[str, ...]) -> bool:
    """Whether some frame has room for these phrases. Without a verb yet, any frame will do."""
    if any(roles.count(role) > _TAKES_SEVERAL.get(role, 1) for role in roles):
        return False
    every = _frames(action, inventory) if action else [x for each in FRAMES.values() for x in each]
    wanted = set(roles).difference(_IN_ANY_CLAUSE)
    return any(frame.roles >= wanted for frame in every)


class _Way(NamedTuple):
    """The phrases so far."""

    chunks: tuple[Chunk, ...] = ()
    roles: tuple[str, ...] = ()
    action: Action | None = None
    has_target: bool = False

    def then(self, chunk: Chunk, inventory: str) -> "_Way | None":
        if chunk.role == "amending":  # "amend X by" gives the scope of the verb that follows
            return None if self.action else self.then(Chunk("in", chunk.value), inventory)
        role, value = chunk.role, chunk.value
        if not role:
            return self
        is_target = role == "objects" or (
            role == "object" and isinstance(value, Place) and not is_text(value)
        )
        is_after_its_object = (
            role == "verb" and value.mood != "stated" and not _AFTER_THE_VERB.isdisjoint(self.roles)
        )
        action, roles = value if role == "verb" else self.action, (*self.roles, role)
        if (
            is_after_its_object
            or (is_target and self.has_target)
            or not _may_fill(action, inventory, roles)
        ):
            return None
        return _Way((*self.chunks, chunk), roles, action, self.has_target or is_target)


def _unread(chart: Chart, start: int) -> Iterator[Match]:
    """Words to pass over, for a reading that is only offered."""
    for end in range(start + 1, min(len(chart.tokens), start + _MOST_UNREAD) + 1):
        last = chart.tokens[end - 1]
        if last.kind == "block" or last.low in (".", "!", "?"):
            return
        words = sum(
            1 + 9 * (x.kind == "quote") for x in chart.tokens[start:end] if x.kind != "mark"
        )
        if words:
            yield Match(end, Chunk("unread", (start, end)), GUESS + 4 * words)


def cuts(chart: Chart, start: int, inventory: str, *, lenient: bool) -> Iterator[Cut]:
    """Each run of phrases from this word on."""
    ways: dict[int, dict[_Way, int]] = {start: {_Way(): 0}}
    while ways:
        at = min(ways)
        best = sorted(ways.pop(at).items(), key=lambda way: way[1])[: _MOST_WAYS * (1 + lenient)]
        yield from (Cut(at, way.chunks, cost, inventory) for way, cost in best if way.chunks)
        matches = [*chart.at("common_chunk", at), *chart.at(inventory, at)]
        for match in [*matches, *(_unread(chart, at) if lenient else ())]:
            for way, cost in best:
                if longer := way.then(match.value, inventory):
                    reached = ways.setdefault(match.end, {})
                    reached[longer] = min(cost + match.cost, reached.get(longer, 10 * GUESS))


def filled(clause: Clause) -> Iterator[Clause]:
    """The clause with its instruction, if its frame takes every phrase."""
    for flipped in (False, True) if not clause.flipped else (True,):
        try:
            chunks = bound([x for x in clause.cut.chunks if x.role not in _NOT_FOR_FRAMES])
            slots = Slots(clause.action, chunks, clause.context, flipped=flipped)
            instruction = clause.frame.fill(slots)
        except Unfit:
            return
        if not slots.left:
            cost = clause.cut.cost + slots.cost + LOOSE * clause.is_gapped
            yield clause._replace(
                instruction=instruction, cost=cost, doubt=slots.doubt, flipped=flipped
            )
        if slots.left or not slots.has_tie:
            return


def _is_allowed(action: Action, cut: Cut, previous: Clause | None) -> bool:
    if action.mood == "gerund":
        return bool(previous or any(x.role == "in" for x in cut.chunks[:3]))
    if action.mood == "described":
        return not previous or previous.action.mood == "described"
    if action.mood == "stated" and cut.inventory == "edit_chunk":
        before = cut.chunks[: [x.role for x in cut.chunks].index("verb")]
        return any(x.role in ("object", "objects") for x in before)
    return True


def _ends_with_a_description(clause: Clause) -> bool:
    """After "the bullets containing “a”", "and “b”" may well go on with it."""
    last = clause.cut.chunks[-1]
    return last.role == "described" or any(
        isinstance(x, Part) and x.is_described for x in parts(last.value)
    )


@lru_cache(maxsize=1024)  # it is asked for again after each reading of the clause before
def _by_itself(cut: Cut, action: Action, context: Context) -> list[Clause]:
    roles = {chunk.role for chunk in cut.chunks}.difference(_IN_ANY_CLAUSE)
    fitting = [frame for frame in _frames(action, cut.inventory) if frame.roles >= roles]
    return [x for frame in fitting for x in filled(Clause(cut, action, frame, False, context))]


def clauses(cut: Cut, context: Context, previous: Clause | None) -> Iterator[Clause]:
    action = next((x.value for x in cut.chunks if x.role == "verb"), NO_VERB)
    if not _is_allowed(action, cut, previous):
        return
    yield from _by_itself(cut, action, context)
    if (
        previous
        and action == NO_VERB
        and previous.action != NO_VERB
        and previous.frame.inventory == cut.inventory
    ):
        is_bare_text = len(cut.chunks) == 1 and isinstance(cut.chunks[0].value, Quoted)
        if is_bare_text and _ends_with_a_description(previous):
            return
        has_new_party = any(x.role == "who" for x in cut.chunks) and not previous.with_role("who")
        if previous.action.subject and has_new_party:
            return  # in "Ash pays 2 Gold and Birch 3", Birch is likelier to pay than be paid
        cut = cut._replace(cost=cut.cost + LOOSE * (len(cut.chunks) == 1) * (2 - is_bare_text))
        yield from filled(Clause(cut, previous.action, previous.frame, True, context))
    elif previous and action == NO_VERB and cut.chunks[0].role in ("from cells", "to cells"):
        # "Remove Silver from the list, and from each Baron's Holdings" names its object once.
        for name in (
            x.value.title
            for x in previous.with_role("object")
            if getattr(x.value, "is_bare", False)
        ):
            chunks = (
                Chunk("verb", previous.action),
                Chunk("member", ((name, "unlist"),)),
                *cut.chunks,
            )
            yield from clauses(cut._replace(chunks=chunks), context, previous)
