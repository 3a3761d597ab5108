"""A sentence as what it says of variables. Words that fit no phrase are kept, never dropped."""

from collections.abc import Iterator
from typing import NamedTuple

from wikisync.english.chart import Chart, Match, longest
from wikisync.english.facts import FACT, HEAD, OWN_NAME, UNREAD, Fact, Head, Option
from wikisync.english.lexicon import GUARDS
from wikisync.english.tokens import Names, tokenise

_ARTICLES = ("a", "an", "some")
_SAY_NOTHING = ("filler", "plural", "gloss", "reference")
_OF_SEVERAL = ("plural", "defaults in turn")
_AFTER_A_SUBJECT = frozenset(
    ", ( is are has defaults default starts start begins may can must shall number "
    "score value".split()
)
_NO_NOUNS = GUARDS | frozenset("in on at by for to from or any several one two three".split())
_CATCHES = frozenset("if when whenever unless until while each".split())
_LIMITS = GUARDS | {"which", "must", "cannot"}
_MOST_WORDS = 200


class Declared(NamedTuple):
    owner: str
    name: str
    facts: list[Fact]


def _is_a_rate(chart: Chart, match: Match) -> bool:
    """ "At most 5 Oil for each Lamp" sets no fixed bound."""
    after = chart.lows[match.end : match.end + 2]
    is_per = after[0] == "per" or after in (("for", "each"), ("for", "every"))
    return is_per and match.value[0].kind in ("minimum", "maximum")


def _step(chart: Chart, at: int) -> Match:
    """The longest phrase here, or else one unread word. A gloss may not hide a limit."""
    fitting = [
        match
        for match in chart.at(FACT, at)
        if match.value[0].kind != "gloss"
        or not any(x.isdigit() or x in _LIMITS for x in chart.lows[at : match.end])
    ]
    fitting.sort(key=lambda match: match.value[0].kind in _SAY_NOTHING)
    found = longest(fitting)
    if found and _is_a_rate(chart, found):
        return Match(found.end, (Fact(UNREAD, chart.wording(at, found.end)),))
    return found or Match(at + 1, (Fact(UNREAD, chart.tokens[at].raw),))


def _chart(text: str, names: Names) -> Chart:
    return Chart(tokenise(text)[:_MOST_WORDS], names)


def _facts_from(chart: Chart, at: int) -> Iterator[Fact]:
    while at < len(chart.tokens):
        at, facts, _ = _step(chart, at)
        yield from facts


def facts_in(text: str, names: Names) -> list[Fact]:
    return list(_facts_from(_chart(text, names), 0))


def _name_at(chart: Chart, at: int) -> Match | None:
    """One in lower case is the few plain words that end a noun phrase."""
    if name := longest(chart.at(OWN_NAME, at)):
        return name

    def is_plain(index: int) -> bool:
        return (
            bool(chart.at("LOWER", index))
            and chart.lows[index] not in _NO_NOUNS
            and not chart.at(FACT, index)
        )

    end = at
    while is_plain(end) or (end > at and chart.lows[end] == "of" and is_plain(end + 1)):
        end += 1
    is_an_adjective = chart.at(OWN_NAME, end) or any(
        x.value[0].kind == "name" for x in chart.at(FACT, end)
    )
    is_a_noun = at < end <= at + 3 and not is_an_adjective
    return (
        Match(end, chart.wording(at, end))
        if is_a_noun and not _is_named_later(chart, end)
        else None
    )


def _is_named_later(chart: Chart, at: int) -> bool:
    """As in "a hefty number of Coins", where "hefty" is no name."""
    while at < len(chart.tokens) and chart.lows[at] not in (",", ".", "which", "that", "and", "in"):
        if chart.at(OWN_NAME, at) and _step(chart, at).value[0].kind == UNREAD:
            return True
        at, (fact, *_), _ = _step(chart, at)
        if fact.kind == "name":
            return True
    return False


def _opens_another(chart: Chart, at: int, facts: list[Fact]) -> bool:
    """At "and a Wick", but not at ", a whole number that…"."""
    is_and, at = chart.lows[at] == "and", at + 1
    at += chart.lows[at] in ("has", "also")
    if chart.lows[at] not in _ARTICLES:
        after_a_name = chart.tokens[at - 2].is_capitalised or chart.lows[at - 2] == ","
        said = [fact.kind for fact in facts if fact.kind != "filler"]
        is_in_unread_words = said[-1] == UNREAD  # where names in a row may be values
        return bool(after_a_name and not is_in_unread_words and chart.at(OWN_NAME, at))
    while at < len(chart.tokens) and chart.lows[at] not in (",", "which", "that", "and", "."):
        if chart.at(OWN_NAME, at):
            return True
        at, (fact, *_), _ = _step(chart, at)
        if fact.kind == "name" or (is_and and fact.kind == "list"):
            return True
    return False


def _listed(chart: Chart, at: int, owner: str) -> Iterator[Declared]:
    name, facts = "", list[Fact]()
    while at < len(chart.tokens):
        step = _step(chart, at)
        is_open = not name or (name.islower() and chart.lows[at - 2 : at] == ("amount", "of"))
        own = _name_at(chart, at) if is_open and step.value[0].kind != "page" else None
        if name and chart.lows[at] in (",", "and") and _opens_another(chart, at, facts):
            yield Declared(owner, name, facts)
            name, facts, at = "", [], at + 1
        elif own and own.end >= step.end:
            name, at = own.value, own.end
            facts.append(Fact("named"))
        else:
            at, (fact, *_) = step.end, step.value
            facts += step.value
            if fact.kind == "name" or (fact.kind == "list" and not name):
                name = fact.value
                facts.append(Fact("named"))
            elif not name and chart.lows[at - 1] in ("which", "that", ".", *GUARDS):
                break
    if name:
        yield Declared(owner, name, facts)


def _shared(found: list[Declared]) -> list[Declared]:
    """In "an Oil and a Wick, which are integers", and "a tracked Oil and Wick", both are meant."""

    def parted(facts: list[Fact]) -> tuple[list[Fact], list[Fact]]:
        at = facts.index(Fact("named"))
        return facts[:at], facts[at + 1 :]

    before, after = parted(found[0].facts)[0], list[Fact]()
    for each in reversed(found):
        own_before, own_after = parted(each.facts)
        plural = next((at for at, fact in enumerate(after) if fact.kind in _OF_SEVERAL), None)
        is_relative = Fact("filler") in after[1:2] and plural is None
        is_bare = all(fact.kind in (*_SAY_NOTHING, "number") for fact in own_after)
        if plural is not None or (is_bare and not is_relative):
            each.facts.extend(after if is_bare else after[plural:])
        if each is found[-1] or (plural is None and Fact("plural") in own_after):
            after = own_after
        if each is not found[0] and not own_before:
            each.facts.extend(before)
    return found


def in_turn(facts: list[Fact], at: int, count: int) -> list[Fact]:
    """One variable's share of "default to 6 and 2 respectively". Too few or many are all its."""
    shared = [x.value for x in facts if x.kind == "defaults in turn"]
    own = [x for values in shared for x in ([values[at]] if len(values) == count else values)]
    return facts + [Fact("default", each) for each in own]


def _owned(declared: Declared) -> Declared:
    """What follows an "if" that is not understood may hold only sometimes, so it is unread too."""
    owner, name, facts = declared
    owners = (fact.value for fact in facts if fact.kind == "owner")
    catches = (at for at, x in enumerate(facts) if x.kind == UNREAD and x.value.lower() in _CATCHES)
    end = next(catches, len(facts)) + 1
    doubtful = [
        x if x.kind in (UNREAD, "page", "private") else Fact(UNREAD, x.kind)
        for x in facts[end:]
        if x.kind not in _SAY_NOTHING
    ]
    return Declared(owner or next(owners, ""), name, facts[:end] + doubtful)


def declared_in(text: str) -> list[Declared]:
    """The variables that the sentence may be declaring. Whether it is depends on their facts."""
    chart = _chart(text, Names())
    heads = chart.at(HEAD, 0)
    match = max(heads, key=lambda each: (not each.value.name, -each.cost, each.end), default=None)
    if not match:
        return []
    head: Head = match.value
    if head.gives_defaults:
        return [
            Declared(
                owner, name, [Fact("default", Option(x.value)) for x in facts if x.kind == UNREAD]
            )
            for owner, name, facts in _listed(chart, match.end, head.owner)
            if "".join(fact.value for fact in facts if fact.kind == UNREAD).isdecimal()
        ]
    if not head.name:
        is_a_column = any(chart.at("TRACKER", at) for at in range(match.end))
        found = list(map(_owned, _listed(chart, match.end, head.owner)))
        found = [x._replace(facts=x.facts + [Fact("page", "")] * is_a_column) for x in found]
        found = _shared(found) if len(found) > 1 else found
        return [x._replace(facts=in_turn(x.facts, at, len(found))) for at, x in enumerate(found)]
    if chart.lows[match.end] not in _AFTER_A_SUBJECT:
        return []
    later = _facts_from(chart, match.end)
    facts = list[Fact]()
    for fact in later:
        facts.append(fact)
        if fact.kind == UNREAD:
            break
        if fact.kind not in _SAY_NOTHING:
            return [_owned(Declared(head.owner, head.name, [*facts, *later]))]
    return []
