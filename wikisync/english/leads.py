"""The sentence that leads into an action: who takes it, when, and how its steps are to be taken."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from wikisync.english import facts, lexicon  # noqa: F401  (the first registers "its name")
from wikisync.english.chart import Chart, longest, phrase
from wikisync.english.tokens import Names, tokenise
from wikisync.patterns import regex

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_MODALS = frozenset("must shall should will may can".split())
_CUE, _WHEN, _AGENT, _NAMING = "a cue", "a time", "an agent", "a naming"
_OPENS_A_TRIGGER = regex(
    r"(?i)(?:whenever|when|while|as long as|if|once(?! (?:an?|per|each|every|in)\b)|as soon as) "
)


class _Said(dict[str, Any]):
    """Some of a Lead's fields. The chart needs its values to be hashable."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Lead(NamedTuple):
    name: str = ""
    agent: str = ""
    is_anyones: bool = False  # the agent is a kind of player, and not one person
    is_required: bool = False
    is_unhurried: bool = False  # "at a time of her choosing"
    period: str = ""  # "day" or "week"
    weekday: int | None = None
    trigger: str = ""
    picks: str = ""  # "one", "one at random" or "some", if not all the steps are taken
    times: int = 1
    for_each: str = ""
    order: str = ""  # all that there is to do, where no list follows
    unread: str = ""


def _cue(pattern: str, kind: str = _CUE, **said: Any) -> None:
    phrase(kind, pattern, lambda **slots: _Said(said, **slots))


for _number, _day in enumerate(WEEKDAYS):
    phrase("a weekday", f"({_day}|{_day}s)", _number + 1)
for _period, _nouns, _adjective in (("day", "day|morning", "daily"), ("week", "week", "weekly")):
    _cue(
        f"[as] (a|an) [communal] {_adjective} [communal] [atomic] [communal] action",
        _WHEN,
        period=_period,
    )
    _cue(
        f"[exactly] once (a|per|each|every|in each|during each|in every) [utc|calendar] {_nouns}",
        _WHEN,
        period=_period,
    )
    _cue(f"[at the (start|beginning) of] (each|every) [utc|new] {_nouns}", _WHEN, period=_period)
    _cue(f"[once] {_adjective}", _WHEN, period=_period)
phrase(
    _WHEN,
    "([on] (each|every)|on|(which|that) (may|can) only be (performed|taken) on [a]) "
    "{day:a weekday}",
    lambda day: _Said(period="week", weekday=day - 1),
)
_cue("at (a|any) time of (her|his|their|its) [own] choosing", is_unhurried=True)
phrase(_CUE, "{it:a time}")

phrase("a modal", "(must|shall|should|will|is to|has to|is required to|is expected to)", True)
phrase("a modal", "(may|can)", "may")
phrase("a doer", "[the] {agent:its name}", _Said)
phrase("a doer", "the {agent:LOWER}", _Said)
_cue(
    "(any|a|an|each|every) [one|active|other] ({agent:its name}|{agent:LOWER})",
    "a doer",
    is_anyones=True,
)
_cue("(anyone|anybody)", "a doer", agent="player", is_anyones=True)
phrase(_AGENT, "{_:a doer} or {rest:an agent}", lambda rest: _Said(rest, is_anyones=True))
phrase(
    _AGENT,
    "{who:a doer} [then] {how:a modal}",
    lambda who, how: _Said(who, is_required=how is True),
)
phrase(_AGENT, "(he|she|they|it) {how:a modal}", lambda how: _Said(is_required=how is True))
_DONE = "(performed|taken|carried out|done|undertaken)"
_DO = (
    "(perform|performs|performing|carry out|carries out|carrying out|take|takes|taking|do|does|"
    "doing|follow|follows|following|undertake|execute|executes|complete|conduct|conducts|hold|"
    "holds|run|runs|works through|goes through)"
)
phrase(_CUE, "{it:an agent}")
phrase(_CUE, "(in which|whereby|where) {it:a doer} :")
phrase(
    _CUE,
    f"{{how:a modal}} be {_DONE} by {{who:a doer}}",
    lambda who, how: _Said(who, is_required=how is True),
)
phrase(
    _CUE,
    f"({_DONE} by {{who:a doer}}|{{who:a doer}} {_DO}|for {{who:a doer}} to {_DO})",
    lambda who: who,
)
_cue("(CALLED|known as) [the] {name:an action}")
_cue(
    "(;|,|-|–|—) [and] (this|which|that) [action] is (CALLED|known as) [the] {name:an action}",
    _NAMING,
)
phrase("an action", "({it:its name}|{it:long_name})")
_cue(
    f"[{_DO}] [exactly|just|only|whichever] one [and only one] [of] [(it|she|he|they) "
    f"(prefers|prefer|chooses|choose|likes)]",
    picks="one",
)
_cue(
    "(either|(of|at) (her|his|their|its) (choice|discretion)|(it|she|he|they) (prefers|prefer|"
    "chooses|choose))",
    picks="one",
)
_cue("[chosen|selected|picked] (at random|randomly)", is_random=True)
_cue("(any|some|any number) of", picks="some")
_cue("{times:count} times [over|in a row|in succession]")
_cue("twice [over]", times=2)
_cue("once (a|per|each|in each) {_:its name}", is_unhurried=True)  # of the game's own time
_cue("[once] for (each|every) {for_each:its name} [in turn]")
_cue(
    f"({_DO}|,|:|.|-|–|—|<|>|which|that|is|are|a|an|the|this|these|its|it|of|and|then|as|by|with|"
    f"in which|"
    "whose|where|whereby|has|having|consists of|consisting of|comprises|comprising|made up of|"
    "[communal] atomic action|[communal] action|atomically|steps|step|effects|things|following|"
    "as follows|"
    "below|listed|all|each of|in (order|sequence|turn)|in (this|the following|the listed) order|"
    "there|also|another|in the order (listed|given|shown)|at any time|immediately|promptly|as "
    "soon as possible|to|once|single|in all|in total|altogether|repeat|repeats|repeated|"
    "{_:count} steps|carried out|performed|taken|done)"
)


def _trigger_end(chart: Chart, start: int) -> int | None:
    """The comma after which the sentence turns to who acts."""
    for comma in (at for at in range(start + 2, len(chart.tokens)) if chart.lows[at] == ","):
        at = comma
        while not chart.at(_AGENT, at) and (cue := longest(chart.at(_CUE, at))):
            at = cue.end
        if chart.at(_AGENT, at) or at == len(chart.tokens):
            return comma
    return None


def _order(chart: Chart, start: int, said: _Said) -> str:
    """The rest of the sentence, less any time or name at its end."""
    end = len(chart.tokens) - (chart.lows[len(chart.tokens) - 1] == ".")
    for at in range(start + 1, end):
        for when in (x for kind in (_WHEN, _NAMING) for x in chart.at(kind, at) if x.end == end):
            said |= when.value
            return chart.wording(start, at).rstrip(",")
    return chart.wording(start, end) if start < end else ""


@lru_cache(maxsize=4096)
def read_lead(text: str, *, has_list: bool) -> Lead:
    chart, at = Chart(tokenise(text)[:150], Names()), 0
    said = _Said()
    unread: list[str] = []
    while at < len(chart.tokens):
        cue, name = longest(chart.at(_CUE, at)), longest(chart.at("an action", at))
        opening = (
            None if "trigger" in said else _OPENS_A_TRIGGER.match(text, chart.tokens[at].start)
        )
        may_name = "name" not in said and chart.lows[at] not in ("to", "the", "a", "an")
        if opening and (end := _trigger_end(chart, at)):
            said["trigger"], at = text[opening.end() : chart.tokens[end].start], end
        elif not has_list and _is_a_bare_order(chart, at, said):
            said["order"], at = _order(chart, at, said), len(chart.tokens)
        elif (
            name
            and may_name
            and (not cue or name.end > cue.end or (at and name.end == cue.end and not cue.value))
        ):
            said["name"], at = name.value, name.end
        elif name and name.value == said.get("name"):
            at = name.end
        elif not has_list and (starts := _order_starts(chart, at, said)):
            said["order"], at = _order(chart, starts, said), len(chart.tokens)
        elif cue:
            said, at = _Said(said, **cue.value), cue.end
        else:
            unread.append(chart.tokens[at].raw)
            at += 1
    if said.pop("is_random", False):
        said["picks"] = "one at random"
    return Lead(**said, unread=" ".join(unread))


def _is_a_bare_order(chart: Chart, at: int, said: _Said) -> bool:
    """ "Every week, each Sailor gains 1 Oil" names a time and nobody to act."""
    is_free = _MODALS.isdisjoint(chart.lows) and "action" not in chart.lows[at:]
    return list(said)[:1] == ["period"] and is_free and chart.lows[at] != ","


def _order_starts(chart: Chart, at: int, said: _Said) -> int:
    """After "must", or after the action's name and "by"; or after the time, if nobody is named."""
    low = chart.lows[at]
    is_aside = (
        low == "," or chart.at(_WHEN, at) or chart.lows[at : at + 2] in (("at", "any"), ("at", "a"))
    )
    if "name" in said and chart.lows[at - 1] not in _MODALS:
        is_in_which = chart.lows[at : at + 2] == ("in", "which") or (
            chart.lows[at : at + 2] == (",", "which") and chart.lows[at + 2] in _plain_verbs()
        )
        return at + 2 if is_in_which else (at + 1) * (low in ("by", ":", "whereby"))
    if is_aside or chart.at(_AGENT, at):
        return 0
    is_named = any(
        chart.tokens[x].is_capitalised for x in range(at + 1, min(at + 3, len(chart.tokens)))
    )
    if is_named and low in ("perform", "do", "hold", "conduct", "carry", "the", "out"):
        return 0
    return at if "is_required" in said or ("period" in said and chart.lows[at - 1] == ",") else 0


@cache
def _plain_verbs() -> dict[str, str]:
    """From "increases" and "increasing" to "increase"."""
    forms = (x for each in lexicon.entries().values() for x in each if x[1] == "VERB")
    found = {
        words[0]: verb.word.split()[0] for words, _, verb in forms if verb.form in ("s", "ing")
    }
    return found | {x + ending: x for x in ("roll", "post") for ending in ("s", "ing")} | {
        "announces": "announce", "announcing": "announce",
    }  # fmt: skip


def as_an_order(text: str, agents: list[str]) -> str:
    """ "The Reeve then doubles the Toll and posts it" as "double the Toll and post it"."""
    subjects = "|".join([*(f"(?:the )?{re.escape(agent)}" for agent in agents), "he|she|they"])
    lead = (
        rf"(?i)^((?:then|next|finally|lastly|first|(?:if|for each) [^,]+),? )?(?:{subjects}) "
        rf"(?:(?:then|also|must|shall|should|will) )*"
    )
    text = re.sub(lead, r"\1", text)
    return re.sub(
        r"(^|, |\b(?:[Aa]nd|[Tt]hen) )(?!rounding)(\w+)",
        lambda found: found[1] + _plain_verbs().get(found[2].lower(), found[2]),
        text,
    )
