"""Ways to name rules, their parts and their words, and to say where something goes."""

import re
from functools import partial, reduce
from typing import Any

from msgspec.structs import replace

from wikisync.english.chart import GUESS, LOOSE, UNKNOWN, phrase
from wikisync.english.instructions import (
    ITS,
    RULESET,
    THAT_RULE,
    Onwards,
    Part,
    Place,
    Position,
    Quoted,
    RuleRef,
    Rules,
    Subrules,
    Text,
    inside,
)

PENDING = Text("…")  # what "the following" stands for, until the text that it announces is found


def as_rule(place: Place) -> Place:
    """Where only a rule can be meant, a bare quotation is a title."""
    is_bare = isinstance(place, Quoted) and place == Quoted(place.text, within=place.within)
    if isinstance(place, Quoted) and is_bare and not place.text.is_block:
        return RuleRef(place.text.source, within=place.within)
    return place


def as_container(place: Place) -> Place:
    """After "in" or "to", it may be a title, or name a list, a row or some words."""
    rule = as_rule(place)
    return replace(rule, is_bare=True) if isinstance(rule, RuleRef) and rule is not place else place


def _in_section(rule: Place, section: str = "") -> Place:
    return inside(rule, RuleRef(section) if section else None)


# Rules

_NUMBER = "[#|number|-] {number:rule_number} [.]"
_TITLE_TOO = "[< {title} >|[,|-|:] {title}|[,] {_:called} {title}]"
phrase("called", "CALLED", True, LOOSE)
phrase("identity", f"{_NUMBER} {_TITLE_TOO}", lambda number, title="": RuleRef(title, number))
phrase("identity", "{title} [< [rule] {number:rule_number} >]", RuleRef)
phrase("identity", "< {title:known_title} >", RuleRef)

_A = "[the|a|an] [the] [EXISTING]"
_CALLED = "[[,] [currently|now] CALLED] [:]"
phrase(
    "rule",
    f"{_A} [{{section:SECTION}} [RULESET]] RULE [,] {_CALLED} {{rule:identity}}",
    _in_section,
)
phrase(
    "rule",
    f"{_A} building block {_CALLED} {{rule:identity}}",
    lambda rule: _in_section(rule, "Building Blocks"),
)
phrase(
    "rule",
    f"{_A} {{title}} ([{{section:SECTION}}] RULE|building block) [[created|added] above]",
    lambda title, section="": _in_section(RuleRef(title), section),
)
phrase(
    "rule",
    f"{{number:dotted_number}} [.] {_TITLE_TOO}",
    lambda number, title="": RuleRef(title, number),
)
phrase("rule", f"its RULE {_CALLED} {{title}}", lambda title: RuleRef(title, within=THAT_RULE))
phrase("rule", "[the] {title:section_name} [RULESET] [section]", RuleRef)
phrase("rule", "[the] [EXISTING] RULESET [and [the] gamestate]", RULESET)
phrase("rule", "{pointer:SAID} [SECTION] RULE", RuleRef)
phrase("rule", "(the|this|that) NEWLY [SECTION] RULE", RuleRef(pointer="new"))
phrase(
    "rule",
    "the RULE ([that|which] ([you|was] just|this proposal [just]) "
    "(created|creates|added|adds|enacted)"
    "|(created|added|enacted) (above|by this proposal|in this proposal))",
    RuleRef(pointer="new"),
)
phrase("rule", "the RULE {_:no_name}", THAT_RULE, UNKNOWN)
phrase(
    "rule", "[the rest of|the remainder of|the text of] this proposal", RuleRef(pointer="proposal")
)
# "Castes > Harvest" is a subrule, by way of its parent.
phrase(
    "path",
    "({_:separator} {title}|< RULE {title} >|, RULE {title}) [{rest:path}]",
    lambda title, rest=(): (title, *rest),
)
phrase("separator", "(/|→|{_:bar})", True)
phrase(
    "rule",
    f"{_A} [[SECTION] RULE] {{title}} {{path}}",
    lambda title, path: reduce(lambda outer, x: RuleRef(x, within=outer), path, RuleRef(title)),
    LOOSE,
)
phrase(
    "rule",
    "[the] [RULE] {outer:title} : {title:known_title}",
    lambda outer, title: RuleRef(title, within=RuleRef(outer)),
    UNKNOWN,
)


def _named_thing(title: str) -> RuleRef:
    return RuleRef(title, is_bare=True)


phrase("bare", "[the] {title:known_title} [{_:tag}]", _named_thing, LOOSE)
phrase("bare", "[the] {title:long_name}", _named_thing, UNKNOWN + LOOSE)
phrase("bare", "the {title:quoted_name} [{_:game_word}|{_:name}]", _named_thing, LOOSE)
phrase("bare", "the {title:long_name} {_:game_word}", _named_thing, UNKNOWN + LOOSE)
phrase("bare", "the ({_:game_word} [CALLED]|{_:name} CALLED) {title}", _named_thing, LOOSE)
phrase(
    "bare",
    "the ({column:game_word}|{column:QUANTITY}) (of|for) {row:thing_name}",
    lambda column, row: _named_thing(f"{column} of {row}"),
    2 * UNKNOWN,
)


def _page(title: str) -> RuleRef:
    return RuleRef(title, pointer="page")


phrase(
    "rule", "[the] ({title:page_name} [wiki] page|[wiki] page [CALLED] {title:page_name})", _page
)
phrase("bare", "[the] {title:page_name}", _page, LOOSE)


def _range(first: str, last: str) -> tuple[RuleRef, ...] | None:
    (stem, dot, start), (same_stem, _, end) = first.rpartition("."), last.rpartition(".")
    if stem != same_stem or len(end) > 2 or len(start) > 2 or int(start) >= int(end):
        return None
    return tuple(RuleRef(number=f"{stem}{dot}{at}") for at in range(int(start), int(end) + 1))


def _one_a_line(text: Text) -> tuple[RuleRef, ...]:
    lines = (line.lstrip("*# ").strip('“”"') for line in text.source.split("\n"))
    return tuple(RuleRef(title) for title in lines if title)


phrase("identities", "[:] {rules:identity+}")
phrase("identities", "{first:rule_number} through|to|- {last:rule_number}", _range)
phrase("identities", "[:] {text:BLOCK}", _one_a_line)


def _rules(rules: tuple[RuleRef, ...], section: str = "") -> Rules:
    return Rules(rules, RuleRef(section) if section else None)


phrase(
    "rules",
    "[the|any|each of the|both] [following] [{section:SECTION}] RULES [CALLED] {rules:identities}",
    _rules,
)
phrase(
    "rules",
    "the {titles:title+} [SECTION] RULES",
    lambda titles: Rules(tuple(map(RuleRef, titles))),
)
phrase("spared", "({place:rule}|{place:bare}|{place:quoted})", as_rule)
phrase("exceptions", "[,|<] EXCEPT [in] {spared:spared+} [>]")
phrase(
    "exceptions",
    "[,|<] EXCEPT [in] {rules} [>]",
    lambda rules: rules.rules if isinstance(rules, Rules) else None,
)
phrase("all", "{is_pair:EVERY}")
phrase("all", "the two", True)
_OF_THE = "[of] [the] [EXISTING]"
_BUT = "[{excepted:exceptions}]"
phrase(
    "rules",
    f"{{is_pair:all}} {_OF_THE} {{section:SECTION}} rules|rule {_BUT}",
    lambda section, **said: Subrules(RuleRef(section), **said),
)


def _subrules(noun: str, owner: str = "", **said: Any) -> Subrules | None:
    return Subrules(THAT_RULE if owner else None, **said) if noun == "subrule" else None


phrase("its", "its|their", "its")
phrase(
    "rules",
    f"([{{is_pair:all}}] [of] {{owner:its}}|{{is_pair:all}} {_OF_THE}|the) {{noun:RULES}} {_BUT}",
    _subrules,
)
phrase("rules", f"(every|each) {{noun:RULE}} {_BUT}", _subrules)

# Parts

phrase("ordinals", "{ordinals:nth_one+}")
phrase("nth_one", "[the] {ordinal}")
phrase(
    "ordinals",
    "[the] {end:ordinal} {count}",
    lambda end, count: tuple(
        range(-min(count, 99), 0) if end < 0 else range(end, end + min(count, 99))
    ),
)
phrase(
    "ordinals",
    "{first:nth_one} through|to {last:nth_one}",
    lambda first, last: tuple(range(first, last + 1)) if 0 < first < last else None,
)

_THAT = "[,] [that|which] [currently]"
_WORDS = "[the] [PIECE] {text}"
phrase("described", f"{_THAT} BEGINS [with] {_WORDS}", lambda text: ("opening", text.source))
phrase("described", f"{_THAT} ENDS [with|in] {_WORDS}", lambda text: ("closing", text.source))
phrase(
    "described",
    f"{_THAT} (CONTAINS|about|with the word) {_WORDS} [or {{other:text}}]",
    lambda text, other=None: ("containing", tuple(x.source for x in (text, other) if x)),
)
phrase(
    "described",
    f"{_THAT} (CONTAINS|[is] about) [the] {{word:long_name}}",
    lambda word: ("containing", (word,)),
    GUESS,
)
phrase("described", f"{_THAT} READS [BELOW] {{text}}", lambda text: ("reads", text))
phrase(
    "described",
    "[that|which] [comes|is] [JUST] (after|following|follows|below) {place}",
    lambda place: ("follows", place),
    LOOSE,
)
phrase("described", "for {name:thing_name}", lambda name: ("name", name), LOOSE)
_UNDER_IT = (
    "[that|which] [JUST] [follows|follow|following|below|after|under|beneath|comes after] [it]"
)
_ALONG = "[,] (and|along with|together with|including|plus) [all] [of] (the|its)"
phrase(
    "extent",
    f"{_ALONG} [BULLETED|following] (list|bullets|bullet points|steps) {_UNDER_IT}",
    ("with_list", True),
)
phrase(
    "extent", f"{_ALONG} {{count}} [following] PART {_UNDER_IT}", lambda count: ("with_next", count)
)
phrase(
    "extent",
    f"{_ALONG} ((sentence|paragraph) [JUST] (after|following) it|(next|following) "
    "(sentence|paragraph))",
    ("with_next", 1),
)


def described(part: Place, detail: tuple[str, Any]) -> Place | None:
    """The part, singled out by its words or its neighbour."""
    if not isinstance(part, Part) or part.is_described:
        return None
    how, value = detail
    if how == "reads":
        return Quoted(
            value, noun=part.kind, within=part if part.positions and part.within else part.within
        )
    if how == "name" and part.kind in ("text", "title", "paragraph", "sentence"):
        return None
    return (
        None if part.name or (part.pointer and how != "follows") else replace(part, **{how: value})
    )


def _pointed(kind: Any, pointer: str = "new") -> Part:
    return Part(kind, pointer="that" if pointer == "same" else pointer)  # type: ignore[arg-type]


def _named(kind: str) -> Any:
    return lambda name, section="": _in_section(Part(kind, name=name), section)  # type: ignore[arg-type]


phrase(
    "entry",
    "({kind:PART}|definition|keyword [entry]|glossary entry)",
    lambda kind="item": {"row": "item", "paragraph": None, "sentence": None}.get(kind, kind),
)
phrase(
    "plain_part", "[[the] [only|sole] [EXISTING]|{positions:ordinals}] [BULLETED] {kind:PART}", Part
)
phrase("plain_part", "{is_pair:all} [of the] {kind:PART}", partial(Part, every=True))
phrase("plain_part", "{kind:PART} [number|#] {positions:count+}", Part)
phrase("plain_part", "{pointer:SAID} [BULLETED] {kind:PART}", _pointed)
phrase("plain_part", "(the|that|this) NEWLY {kind:PART}", _pointed)
phrase("plain_part", "the {kind:PART} [that] [was] just added", _pointed)
phrase("plain_part", "{pointer:SAID} ACTION", lambda pointer: _pointed("list", pointer))
phrase("plain_part", "[the] (glossary entry|definition)", Part("item"), UNKNOWN)
phrase(
    "plain_part",
    "[the|all [of] the] (ACTION|bullet points|bullets|[list of] steps "
    "[performed|taken|listed|given])",
    Part("list"),
)
phrase(
    "plain_part",
    "[the] [{section:SECTION}] {kind:entry} [CALLED|for|of] {name:thing_name}",
    lambda kind, name, section="": _named(kind)(name, section),
    LOOSE,
)
phrase(
    "plain_part",
    "{name:thing_name} [BULLETED] {kind:entry}",
    lambda name, kind: _named(kind)(name),
    LOOSE,
)
phrase("plain_part", "{name:thing_name} (ACTION|bullet points|bullets|steps)", _named("list"))
phrase("plain_part", "the {name:game_word} list", _named("list"))
phrase(
    "plain_part",
    "[the] (ACTION [CALLED|of|for|(done|performed|taken|used) (when|for|to) "
    "[performing|perform]]|[list of] steps for) {name:thing_name}",
    _named("list"),
)
phrase(
    "plain_part",
    "[the] [BULLETED] (list|table) of [possible|available] "
    "({name:thing_name}|{name:description}) [actions]",
    _named("list"),
)
phrase("plain_part", "[the] HEADING", Part("title"))
phrase(
    "plain_part",
    "the HEADING {title:quoted_name}",
    lambda title: Part("title", within=RuleRef(title)),
)
phrase("plain_part", "([the|all [of] the|all] [EXISTING] BODY|the whole)", Part("text"))
phrase(
    "plain_part",
    "{title:thing_name} description",
    lambda title: Part("text", within=_named_thing(title)),
    LOOSE,
)
phrase("own_part", "{part:plain_part}")
phrase("own_part", "its|their {part:plain_part}", lambda part: inside(part, ITS))
phrase(
    "own_part",
    "({owner:rule}|{owner:bare}) 's {part:plain_part}",
    lambda owner, part: inside(part, owner),
)


def _part(part: Place, detail: Any = None, extent: Any = None) -> Place | None:
    found = described(part, detail) if detail else part
    if isinstance(found, Quoted) and extent:
        found = Part("paragraph", opening=found.text.source, within=found.within)
    return replace(found, **dict([extent])) if found and extent else found


phrase("part", "{part:own_part} [{detail:described}] [{extent}]", _part)
phrase(
    "part",
    "[the] {kind:PART} {text} {extent}",
    lambda kind, text, extent: _part(Part(kind, opening=text.source), None, extent),
)

# Quotations


def _quoted(text: Text, noun: str = "", others: tuple[Text, ...] = ()) -> Quoted:
    return Quoted(text, others, noun)


phrase("noun", "({noun:PIECE}|EXCERPT)", lambda noun="text": noun)
phrase("or_quotes", "[,] or {text:QUOTE} [{more:or_quotes}]", lambda text, more=(): (text, *more))
phrase("words", "{text} [{others:or_quotes}]", _quoted)
phrase(
    "words",
    f"[the|this|these|its] [following|EXISTING|ORDINAL] [{{_:count}}] {{noun}} [{_THAT} READS] "
    f"{{text}} [{{others:or_quotes}}]",
    _quoted,
)
phrase(
    "words", "[the] [PIECE] {marker:bare_marker}", lambda marker: Quoted(Text(marker), noun="text")
)
phrase(
    "words",
    "the word|words|term|keyword {word:long_name}",
    lambda word: Quoted(Text(word), noun="words"),
    LOOSE,
)
phrase("words", "the number|figure {word:figure}", lambda word: Quoted(Text(word), noun="words"))
phrase(
    "bare_words",
    "({word:long_name}|{word:figure} [{unit:known_variable}])",
    lambda word, unit="": Quoted(Text(f"{word} {unit}".strip()), noun="words"),
    UNKNOWN,
)
_OCCURRENCES = "({words}|{words:bare_words})"
phrase("quoted", "{words}")
phrase(
    "quoted",
    f"{{is_pair:all}} [other|remaining] [of] [the] INSTANCE of|to {_OCCURRENCES}",
    lambda words, is_pair: replace(words, every=True, is_pair=is_pair),
)
phrase(
    "quoted",
    "((the following|this|these|the below) [{_:count}] [NEW|< NEW >] [BULLETED] [{noun}] [below]"
    "|following {noun}|the {noun} below)",
    lambda noun="text": Quoted(PENDING, noun=noun),
)
phrase("quoted", "the|a|an {text:QUOTE}", Quoted, UNKNOWN)
phrase("quoted", "{is_pair:all} {text:QUOTE}", partial(Quoted, every=True))
phrase(
    "quoted",
    f"{{positions:ordinals}} (INSTANCE of {_OCCURRENCES}|{{text:QUOTE}})",
    lambda positions, words=None, text=None: replace(words or Quoted(text), positions=positions),
)
phrase("quoted", "the [only] INSTANCE of {words}")


def _passage(first: Text, last: Text) -> Quoted:
    """Without the dots that show a quotation to be only the edge of a passage."""
    start, end = (
        replace(x, source=re.sub(r"^(…|\.\.\.) ?| ?(…|\.\.\.)$", "", x.source))
        for x in (first, last)
    )
    return Quoted(start, through=end, noun="text")


_EVERYTHING = "(everything|anything|[all] [of] [the] (BODY|EXCERPT|passage))"
phrase(
    "quoted",
    f"{_EVERYTHING} [that|which] (from|BEGINS [with|from|at]|runs from|running from) "
    f"{{first:text}} "
    "[,] (up to|to|through|until|[and] ENDS with|[and] ENDS at) [and including] {last:text} "
    "[[,] (inclusive|inclusively)]",
    _passage,
)

phrase("anchor", "({place:words}|{place:part})")
phrase("from_or_after", "(from|BEGINS (with|from)|after and including|from and including)", "from")
phrase("from_or_after", "after|following", "after")
phrase(
    "onwards",
    "([,] (to|until|through|up to) the end [of (the|that) rule]|onwards|onward|on)",
    "rule",
)
phrase("onwards", "[,] (to|until|through|up to) the end of (the|that|its) paragraph", "paragraph")
phrase(
    "stretch",
    f"({_EVERYTHING} {{how:from_or_after}} {{anchor}} [{{end:onwards}}]|from {{anchor}} "
    f"{{end:onwards}})",
    lambda anchor, how="from", end="": Onwards(anchor, how == "from", end == "paragraph"),
)
phrase(
    "stretch",
    "{anchor} (onwards|onward|and everything after it)",
    lambda anchor: Onwards(anchor, True),
)
phrase(
    "stretch",
    "all|everything EXCEPT {part}",
    lambda part: Onwards(part, False) if getattr(part, "positions", ()) == (1,) else None,
)

# Any of them

phrase(
    "head", "({place:rule}|{place:rules}|{place:part}|{place:quoted}|{place:bare}|{place:stretch})"
)
phrase("head", "it|them", ITS)
phrase("head", "that text|phrase|wording|word", RuleRef(pointer="tested"))
phrase(
    "head",
    "({rule}|{rule:bare}) [,|<] (and|including|along with|together with) "
    "[all|any] [of] [its|their] RULES [>]",
)


def _within(place: Place, outer: Place | None = None) -> Place | None:
    if isinstance(outer, Part) and outer.kind == "title" and isinstance(place, Part):
        return None
    return (
        place
        if outer == RULESET and isinstance(place, RuleRef)
        else inside(place, outer and as_container(outer))
    )


phrase("place", "{place:head} [of {outer:place}]", _within)
phrase(
    "place",
    "({place:rule}|{place:bare}) for ({outer:rule}|{outer:bare}|{outer:words})",
    _within,
    UNKNOWN,
)
phrase("located", "{place} [IN {outer:located}]", _within)


def _containers(places: tuple[Place, ...]) -> Place | None:
    """ "In Tides and Winds"."""
    found = tuple(map(as_container, places))
    rules = tuple(x for x in found if isinstance(x, RuleRef) and not x.pointer)
    return places[0] if len(places) == 1 else Rules(rules) if rules == found else None


phrase("container", "[both] {places:place+}", _containers)
phrase(
    "position",
    "(TO|at|on|in|from) (the|its) [very] {relation:EDGE} [of [TO] {place:container}]",
    lambda relation, place=ITS: Position(relation, as_container(place)),
)
phrase("position", "[JUST] {relation:BESIDE} {place}", Position)
phrase(
    "position",
    "{ordinal} (IN|among) {place:container}",
    lambda ordinal, place: (
        Position("start" if ordinal == 1 else "end", as_container(place))
        if abs(ordinal) == 1
        else None
    ),
    LOOSE,
)
phrase(
    "position",
    "(between {first:place} and|[JUST] after {first:place} [,] (and|but) before) {second:place}",
    lambda first, second: Position("after", first, second),
)


def _between(place: Place) -> Position | None:
    """ "Between the second and third paragraphs"."""
    match place:
        case Part(positions=(first, second)) if second == first + 1:
            return Position("after", replace(place, positions=(first,)))
        case Part(is_pair=True):
            one = replace(place, every=False, is_pair=False)
            return Position("after", replace(one, positions=(1,)), replace(one, positions=(-1,)))
    return None


phrase("position", "between {place}", _between)
