"""A sentence's readings: the exact ones, or failing those the nearest, to offer to a person."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from wikisync import limits
from wikisync.english.assembly import assembled, context_after, topic_of, with_owner
from wikisync.english.chart import GUESS, Chart
from wikisync.english.clauses import Clause, Cut, clauses, cuts
from wikisync.english.frames.slots import FRAMES, Context
from wikisync.english.instructions import (
    Condition,
    Conditional,
    Either,
    Enacted,
    Following,
    Instruction,
    Stop,
    leaves,
    parts,
)
from wikisync.english.lexicon import GUARDS, entries, senses
from wikisync.english.phrases.chunks import Action, Mood
from wikisync.english.slips import Slips, corrections, strangers
from wikisync.english.tokens import Names, Token, lows_of, wording

NO_CONTEXT = Context()
_MOST_SEQUENCES = 24
_MOST_CLAUSES = 40
_SIGNS_OF_AN_EDIT = set("QUOTE RULE RULES RULESET KNOWN_TITLE HEADING PART instructions".split())
_CLAUSE_OPENERS = (",", "and", "then", ".")
_COMMONEST_VERBS = ("add", "replace", "remove")


class Reading(NamedTuple):
    instruction: Instruction
    end: int
    cost: int = 0
    mood: Mood = "order"
    slips: Slips = ()
    aside: str = ""  # a reason that it gives, which is no part of the instruction
    unread: tuple[str, ...] = ()
    doubt: str = ""

    @property
    def is_exact(self) -> bool:
        return self.cost < GUESS

    @property
    def drops_a_guard(self) -> bool:
        """Whether the words passed over may reverse it, limit it or say what it is about."""
        lows = lows_of(" ".join(self.unread))
        return any(low in GUARDS or low.endswith("rule") for low in lows)


def _opens_an_alternative(tokens: Sequence[Token], index: int) -> bool:
    """As "otherwise" and "if not," do, and "if it does not exist" does not."""
    lows = (*(token.low for token in tokens[index : index + 5]), "")
    return any(
        tag == "OTHERWISE" and (words == lows[:1] or (*words, ",") == lows[: len(words) + 1])
        for words, tag, _ in entries().get(lows[0], ())
    )


def sentence_end(tokens: Sequence[Token], index: int) -> int | None:
    """Where the next sentence starts, if one can end before this token."""
    if index == len(tokens):
        return index
    low, last = tokens[index].low, tokens[index - 1]
    if low in (".", "!") or (low in (";", ",") and _opens_an_alternative(tokens, index + 1)):
        return index + 1
    if last.kind == "block":
        return index if tokens[index].is_capitalised else None
    is_closed = last.text and last.text.ends_sentence and last.text.source.endswith((".", "!", "?"))
    return index if is_closed else None


def first_sentence(tokens: Sequence[Token]) -> int:
    """Its length, by punctuation alone."""
    for at in range(1, len(tokens)):
        mark, after = tokens[at - 1 : at + 1]
        is_stop = mark.low in (".", "!", "?") or (mark.text and sentence_end(tokens, at) == at)
        is_apart = after.source is not mark.source or after.start > mark.end
        is_initial = (
            at > 1
            and len(tokens[at - 2].low) == 1
            and tokens[at - 2].kind == "word"
            and tokens[at - 2].low.isalpha()
        )
        if (
            is_stop
            and is_apart
            and not is_initial
            and not after.raw[:1].islower()
            and after.kind != "block"
        ):
            return at
    return len(tokens)


class _Sentence:
    def __init__(self, chart: Chart, templates: str, *, lenient: bool = False) -> None:
        self.chart, self.lenient = chart, lenient
        tagged = [chart.tags(at) for at in range(len(chart.tokens))]
        places = (at for at, each in enumerate(tagged) if "VERB" in each)
        verbs = {x.value.word for at in places for x in chart.at("VERB", at)}
        used = {frame.inventory for verb in verbs for x in senses()[verb] for frame in FRAMES[x]}
        tags = set[str]().union(*tagged)
        # Most of a game's steps name no text, and trying them as edits would slow every preview.
        may_edit = not templates or not _SIGNS_OF_AN_EDIT.isdisjoint(tags)
        may_change = "value_chunk" in used or not tags.isdisjoint(["KNOWN_TERM", "KNOWN_TERMS"])
        wanted = {"edit_chunk": may_edit, "value_chunk": may_change, templates: bool(templates)}
        self.inventories = [name for name, is_wanted in wanted.items() if is_wanted]
        self._cuts: dict[int, list[Cut]] = {}
        self._rest: dict[object, list[tuple[int, tuple[Clause, ...]]]] = {}

    def _can_end(self, at: int) -> bool:
        return sentence_end(self.chart.tokens, at) is not None or bool(self.chart.at("joiner", at))

    def sequences(
        self, start: int, context: Context, previous: Clause | None = None, depth: int = 0
    ) -> list[tuple[int, tuple[Clause, ...]]]:
        """Each row of clauses from here to the end of a sentence, the cheapest first."""
        place = (
            start,
            context,
            previous and (previous.action, previous.frame, *previous.with_role("object")),
        )
        if place not in self._rest:
            found = (
                list(self._sequences(start, context, previous, depth))
                if depth < _MOST_CLAUSES
                else []
            )
            found.sort(
                key=lambda each: (-each[0], sum(x.cost + GUESS * bool(x.doubt) for x in each[1]))
            )
            # A comma or a "then" may go with either clause, and such twins would crowd others out.
            distinct: dict[object, tuple[int, tuple[Clause, ...]]] = {}
            for end, row in found:
                said = tuple((x.cut.chunks, x.instruction, x.is_gapped) for x in row)
                distinct.setdefault((end, said), (end, row))
            self._rest[place] = list(distinct.values())[:_MOST_SEQUENCES]
        return self._rest[place]

    def _sequences(
        self, start: int, context: Context, previous: Clause | None, depth: int
    ) -> Iterator[tuple[int, tuple[Clause, ...]]]:
        if start not in self._cuts:
            every = (
                x
                for each in self.inventories
                for x in cuts(self.chart, start, each, lenient=self.lenient)
            )
            self._cuts[start] = [cut for cut in every if self._can_end(cut.end)]
        for cut in self._cuts[start]:
            topics = [topic_of(x.value.condition) for x in cut.chunks if x.role == "if"]
            own = context._replace(topic=next(filter(None, topics), context.topic))
            for clause in clauses(cut, own, previous):
                stop = sentence_end(self.chart.tokens, cut.end)
                if stop is not None and self._may_stand(clause, previous):
                    yield stop, (clause,)
                if isinstance(clause.instruction, Following):
                    continue
                for joiner in self.chart.at("joiner", cut.end):
                    if joiner.cost and self._runs_past_a_stop(start, cut.end):
                        continue
                    joined = clause._replace(cost=clause.cost + joiner.cost)
                    for end, rest in self.sequences(
                        joiner.end, context_after(clause), clause, depth + 1
                    ):
                        is_apposition = (
                            joiner.cost and len(rest) == 1 and len(rest[0].cut.chunks) == 1
                        )
                        if not is_apposition and (joiner.value or rest[0].is_gapped):
                            yield end, (joined, *rest)

    def _runs_past_a_stop(self, start: int, end: int) -> bool:
        """In "…to “Air.” In that rule, add…", the comma is the next sentence's own."""
        tokens = self.chart.tokens
        inner = (at for at in range(start + 1, end) if tokens[at - 1].kind == "quote")
        return any(sentence_end(tokens, at) == at for at in inner)

    def _may_stand(self, clause: Clause, previous: Clause | None) -> bool:
        """A clause with no verb introduces others only if it is a line of its own."""
        if clause.with_role("idle"):
            conditions = [x.value.condition for x in clause.with_role("if")]
            return any(isinstance(x, Enacted) for x in parts(tuple(conditions)))
        if not isinstance(clause.instruction, Following):
            return True
        is_last = clause.cut.end == len(self.chart.tokens)
        is_permission = {"may", "must", "shall", "can"}.intersection(self.chart.lows)
        is_heading = clause.with_role("in") and not clause.with_role("if")
        has_colon = (
            is_heading or self.chart.lows[clause.cut.end - 1] in (":", ",", "—")
        ) and not is_permission
        return not previous and (bool(clause.action.word) or (is_last and has_colon))

    def readings(self, context: Context) -> list[Reading]:
        starts = {0, *(opening.end for opening in self.chart.at("opening", 0))}
        found = []
        for end, sequence in (x for start in starts for x in self.sequences(start, context)):
            skipped = [x.value for clause in sequence for x in clause.with_role("unread")]
            asides = [x.value for clause in sequence for x in clause.with_role("aside")]
            found += [
                Reading(
                    instruction,
                    end,
                    cost + GUESS * bool(doubt),
                    sequence[0].action.mood,
                    aside=" ".join(asides),
                    unread=tuple(self.chart.wording(*each) for each in skipped),
                    doubt=doubt,
                )
                for instruction, cost, doubt in assembled(sequence)
            ]
        return found


def _best_first(readings: list[Reading]) -> list[Reading]:
    """Of those that read furthest, each meaning once."""
    end = max((each.end for each in readings), default=0)
    kept: list[Reading] = []
    for reading in sorted((x for x in readings if x.end == end), key=lambda each: each.cost):
        if not any(reading.instruction == each.instruction for each in kept):
            kept.append(reading)
    return kept


def _read(
    tokens: Sequence[Token],
    names: Names,
    context: Context,
    templates: str = "",
    *,
    lenient: bool = False,
) -> list[Reading]:
    try:
        return _Sentence(Chart(tokens, names), templates, lenient=lenient).readings(context)
    except RecursionError:  # places within places, hundreds deep
        return []


def _with_text_where_announced(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """For "Reword X to the following and rename it Y:", whose text comes after another clause."""
    lows = [each.low for each in tokens]
    announced = next((at for at, low in enumerate(lows) if low in ("following", "follows")), None)
    if announced is not None and tokens[-1].kind == "block":
        for at in range(announced, len(tokens) - 2):
            if lows[at] == "and" and lows[at + 1] in senses():
                yield [*tokens[:at], tokens[-1], *tokens[at:-1]]


def _as_orders(tokens: Sequence[Token], names: Names) -> Iterator[list[Token]]:
    """A template is an order, which "its top level is removed" must become to match it."""
    chart, ordered = Chart(tokens, names), list(tokens)
    for at in range(len(tokens) - 1, 0, -1):
        stated = [x for x in chart.at("common_chunk", at) if _is_stated(x.value.value)]
        start = max((x + 1 for x in range(at) if chart.lows[x] in _CLAUSE_OPENERS), default=0)
        if stated and at > start and not _is_stated_before(chart, at):
            end, word = stated[0].end, stated[0].value.value.word
            verb = next((x for x in senses()[word] if x in ("increase", "reduce")), word)
            comma = replace(tokens[at], low=",", kind="mark", is_capitalised=False)
            spare = [comma] * (end - at - 1)
            ordered[start:end] = [*spare, tokens[at].read_as(verb), *tokens[start:at]]
            yield list(ordered)


def _is_stated(value: object) -> bool:
    return (
        isinstance(value, Action) and value.mood == "stated" and "gain" not in senses()[value.word]
    )


def _is_stated_before(chart: Chart, at: int) -> bool:
    return any(_is_stated(x.value.value) and x.end > at for x in chart.at("common_chunk", at - 1))


def read(
    tokens: Sequence[Token],
    names: Names,
    context: Context = NO_CONTEXT,
    *,
    templates: str = "",
    mends_slips: bool = True,
) -> list[Reading]:
    """Of the instruction that the tokens start with, which must run to the end of a sentence."""
    if first_sentence(tokens) > limits.SENTENCE_WORDS:
        return []
    found = _read(tokens, names, context, templates)
    if not any(each.end == len(tokens) for each in found):
        for reordered in _with_text_where_announced(tokens):
            found += [x for x in _read(reordered, names, context) if x.end == len(tokens)]
    for ordered in _as_orders(tokens, names) if templates and not found else ():
        found = found or _read(ordered, names, context, templates)
    if not found and mends_slips:
        for corrected, mended in corrections(tokens, first_sentence(tokens)):
            found += [x._replace(slips=mended) for x in _read(corrected, names, context)]
    return _best_first(
        found if templates else [x._replace(instruction=with_owner(x.instruction)) for x in found]
    )


def _variations(tokens: Sequence[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """Without some words that are not the reader's, or with a common verb for one of them."""
    odd = [
        at for at, x in enumerate(tokens) if x.low == '"' or (x.raw.isupper() and len(x.raw) > 2)
    ]
    unknown = [*strangers(tokens), *odd][:8]
    for dropped in [*([at] for at in unknown), *([unknown] if len(unknown) > 1 else [])]:
        yield (
            [x for at, x in enumerate(tokens) if at not in dropped],
            [tokens[at] for at in dropped],
        )
    for at in unknown[:2]:
        for verb in _COMMONEST_VERBS:
            yield [*tokens[:at], tokens[at].read_as(verb), *tokens[at + 1 :]], [tokens[at]]


def nearest(tokens: Sequence[Token], names: Names, context: Context = NO_CONTEXT) -> list[Reading]:
    """Readings of all the tokens that pass over as few words as they can."""
    if len(tokens) > limits.SUGGESTED_WORDS:
        return []
    found = [x for x in _read(tokens, names, context, lenient=True) if x.end == len(tokens)]
    for varied, unread in _variations(tokens):
        is_replaced = len(varied) == len(tokens)
        found += [
            x._replace(
                end=len(tokens),
                cost=x.cost + GUESS + (6 if is_replaced else 3) * len(unread),
                unread=tuple(wording([each]) for each in unread),
            )
            for x in _read(varied, names, context)
            if x.end == len(varied)
        ]
    is_edit = [
        x for x in found if not any(isinstance(y, Following | Stop) for y in leaves(x.instruction))
    ]
    return _best_first(is_edit)


def meaning(readings: Sequence[Reading]) -> Instruction:
    """What the cheapest readings say. Where they differ, the pages are left to decide."""
    best = tuple(each.instruction for each in readings if each.cost == readings[0].cost)
    first = best[0]
    if len(best) > 1 and isinstance(first, Conditional):
        shared = [
            x.then for x in best if isinstance(x, Conditional) and x.condition == first.condition
        ]
        if len(shared) == len(best):
            return Conditional(first.condition, first.wording, Either(tuple(shared)))
    return first if len(best) == 1 else Either(best)


def opening_condition(tokens: Sequence[Token], names: Names) -> tuple[Condition, str] | None:
    """The understood condition that a sentence opens with, even if the rest cannot be read.

    There is none if the rest may say what happens when it does not hold.
    """
    chart = Chart(tokens[: limits.SENTENCE_WORDS], names)
    found = [
        x
        for x in chart.at("premise", 0)
        if x.value.condition and chart.lows[x.end] in (",", "then")
    ]
    if not found or len(tokens) > len(chart.tokens):
        return None
    later = range(found[0].end, len(tokens))
    if any(
        chart.at("IF", at) or chart.at("OTHERWISE", at) or chart.lows[at] == ";" for at in later
    ):
        return None
    return found[0].value.condition, chart.wording(0, found[0].end)


def whole_condition(tokens: Sequence[Token], names: Names) -> Condition | None:
    found = [x for x in Chart(tokens, names).at("condition", 0) if x.end == len(tokens)]
    return found[0].value if found else None
