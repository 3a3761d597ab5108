"""The phrases of a clause, each with the role that its preposition gives it."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

from msgspec.structs import replace

from wikisync.english.chart import EMPTY, GUESS, LOOSE, UNKNOWN, Chart, Match, phrase, scanner
from wikisync.english.instructions import (
    ITS,
    RULESET,
    THAT_RULE,
    CarryOut,
    Cell,
    Part,
    Place,
    Quoted,
    Remove,
    RuleRef,
    Stop,
    Subrules,
    Text,
    Value,
    Who,
)
from wikisync.english.lexicon import GUARDS, INTRANSITIVE, MARKERS, Verb, senses
from wikisync.english.phrases.places import PENDING

Mood = Literal["order", "gerund", "stated", "described"]


class Chunk(Value, frozen=True):
    role: str
    value: Any = True


class Action(Value, frozen=True):
    """A verb: "repeal", "by repealing", "is repealed" or "this repeals"."""

    word: str
    mood: Mood = "order"
    is_term: bool = False  # one that the ruleset defines
    variable: str = ""  # of "has their Oil set"
    subject: Who | None = None  # of "Ash pays"


class New(Value, frozen=True):
    """What is being added or made: a rule, a subrule, a sentence…"""

    kind: str
    indices: tuple[int, ...] = ()
    section: str = ""
    number: str = ""
    title: str = ""
    is_plural: bool = False


NO_ROLE = Chunk("")


def _chunk(inventory: str, role: str, pattern: str, build: Any = None, cost: int = 0) -> None:
    """Without `build`, the value is that of its one slot."""

    def chunk(**slots: Any) -> Chunk | None:
        only = next(iter(slots.values()), True)
        value = only if build is None else build(**slots) if callable(build) else build
        return None if value is None else Chunk(role, value)

    phrase(inventory, pattern, chunk, cost)


def common(role: str, pattern: str, build: Any = None, cost: int = 0) -> None:
    _chunk("common_chunk", role, pattern, build, cost)


def of_edits(role: str, pattern: str, build: Any = None, cost: int = 0) -> None:
    _chunk("edit_chunk", role, pattern, build, cost)


def of_values(role: str, pattern: str, build: Any = None, cost: int = 0) -> None:
    _chunk("value_chunk", role, pattern, build, cost)


# In any clause


def _verb(mood: Mood, *forms: str) -> Callable[[Verb], Action | None]:
    return lambda verb: Action(verb.word, mood) if verb.form in forms else None


def _intransitive(verb: Verb) -> Action | None:
    is_finite = verb.form in ("order", "s") and verb.word in INTRANSITIVE
    return Action(verb.word, "stated") if is_finite else None


_BE = "(is|are|be|(shall|will|should|must) be|(is|are) to be) [LEAD] [both|each]"
common("verb", "{verb:VERB}", _verb("order", "order"))
common("verb", "[by] [LEAD] {verb:VERB}", _verb("gerund", "ing"))
common("verb", f"{_BE} {{verb:VERB}}", _verb("stated", "ed"))
common("verb", "[each] [shall|will] [LEAD] {verb:VERB}", _intransitive, LOOSE)
common("verb", "this [PROPOSAL|one] (also|additionally) {verb:VERB}", _verb("order", "s"))
common(
    "verb",
    "this [PROPOSAL|one] (will|shall) (also|additionally) {verb:VERB}",
    _verb("order", "order"),
)
common("verb", "[this [PROPOSAL|one]] {verb:VERB}", _verb("described", "s"), LOOSE)
common("if", "{it:proviso}")
common("together", "simultaneously")
common("each", "for {it:all_of} [in turn]")
phrase("common_chunk", "(,|;|:|-|—|–|...|<|>|LEAD)", NO_ROLE)
phrase(
    "common_chunk",
    "((upon|on) [the|its] (enactment|passage|passing) [of this PROPOSAL]"
    "|(when|if|once|should) this [PROPOSAL] (passes|pass|is enacted|be enacted))",
    NO_ROLE,
)
phrase(
    "opening",
    "(OPENER|LEAD|...|,|(part|step) {_:count} (:|.|-)|(edit|ps|p . s) (:|.)) [{_:opening}]",
    True,
)

_THIS_POST = "this [whole|entire] [PROPOSAL|one]"
_THE_REST = "the (rest|remainder) of (this|the) PROPOSAL"
common("whole", f"({_THIS_POST} NOTHING|(ignore|disregard) this PROPOSAL)", Stop(whole=True))
common(
    "whole",
    f"({_THE_REST} NOTHING|(ignore|disregard|skip) {_THE_REST}"
    f"|{_THIS_POST} (does nothing (else|further|more)|has no (further|other) (effect|effects)|"
    "stops here))",
    Stop(whole=False),
)
common("idle", "do nothing [else|further]", Stop(whole=False))
common(
    "whole",
    "this RULE [LEAD] (repeals|deletes|removes) itself [from the ruleset]",
    Remove((RuleRef(pointer="this"),)),
)


@scanner("reason", "BECAUSE (")
def _reason(chart: Chart, start: int) -> Iterator[Match]:
    """ ", since nobody uses it" and "(it is obsolete)", to the end of the sentence."""
    first, second = (*chart.lows[start : start + 2], "")[:2]
    is_clause = second in ("it", "they", "nobody", "no", "we", "there", "this", "i", "which")
    if first in ("(", "as") and not is_clause and not chart.at("BECAUSE", start + 1):
        return
    for at in range(start + 1, len(chart.tokens)):
        low = chart.lows[at]
        if low in GUARDS - {"no", "not"} | {"and", "then", "also", ",", ";", ":"} or chart.at(
            "BLOCK", at
        ):
            return
        if low == ")" if first == "(" else chart.lows[at + 1] == "." or at + 1 == len(chart.tokens):
            yield Match(at + 1, chart.wording(start, at + 1), 10 * UNKNOWN)
            return


common("aside", "{it:reason}")

# In a clause that edits the ruleset

_A_NEW = "[NEW] [< NEW >] [NEW]"
_ONE = "(a|an|one|another|its own|their own|{_:count} [more])"
_SOME = f"[{_ONE}|the|these|this] [following] [{{_:count}}] {_A_NEW}"
_ITS_OWN = "[of its own|of their own]"


def _new_rule(kind: str, title: str = "", ordinal: int = 0, **details: Any) -> New:
    """ "A second subrule" is one more, not one to stand second."""
    return New(kind, (ordinal,) * (ordinal == 1), title=title, **details)


phrase(
    "new",
    f"{_SOME} [{{ordinal}}] [NEW] [{{section:SECTION}}] [rule] {{kind:RULE}} {_ITS_OWN} "
    "[[,] [number|numbered|of number|#] {number:rule_number} [.]] "
    "[< {title:new_title} >|[,|:|-] {title:bare_title}]",
    _new_rule,
)
phrase(
    "new",
    f"{_SOME} [{{section:SECTION}}] {{kind:RULES}}",
    lambda **said: New(is_plural=True, **said),
)
of_edits("object", "(one|such a rule|a rule (by|of|with) that name)", ITS)
phrase("new", f"{_SOME} building block", New("rule", section="Building Blocks"))
phrase("new", "a|an [new] {title:new_title} {kind:RULE}", New, UNKNOWN + LOOSE)
phrase("new", "a|an [new] {title:name} {kind:RULE}", New, GUESS)
phrase("new", f"({_ONE}|new) {_A_NEW} [{{indices:ordinals}}] [NEW] [BULLETED] {{kind:PIECE}}", New)
# "Add a Hazard to the list": a game's own word for one of the list's items.
phrase("new", "(a new one|another one|one more|another)", New("listed"), LOOSE)
phrase(
    "new",
    "(a|an|the following|these|this|another|{_:count}) [new] "
    "({_:name}|{_:game_word} [{_:game_word}] [{_:game_word}])",
    New("listed"),
    UNKNOWN,
)


@scanner("before_subrule", EMPTY)
def _before_subrule(chart: Chart, at: int) -> Iterator[Match]:
    return (
        Match(at, True)
        for each in chart.at("new", at)
        if each.value.kind == "subrule" and chart.lows[at] in ("a", "the")
    )


phrase("joiner", "([,|;] (and|then)|;) [{_:opening}]", True)
phrase("joiner", ",", True, LOOSE)
phrase("joiner", ". and", False)  # only for a clause that has no verb of its own
phrase("joiner", "[,] containing|with {_:before_subrule}", True)

_PLACE = "({it:place}|{it:bare_words})"
of_edits("object", f"({_PLACE}|{{it:new}})")
of_edits("object", "[the|a|an] [tag] {tag} [tag]", lambda tag: Quoted(Text(tag), noun="tag"), LOOSE)
of_edits("objects", "{places:place+}", lambda places: places if len(places) > 1 else None)
of_edits("tags", "[the|a|an] [tag|tags] {it:tag+} [tag|tags]")
of_edits("in", "IN {it:container}")
of_edits("in", "of {it:container}", cost=LOOSE)
of_edits(
    "amending",
    "(amend|modify|change|alter|edit|update) {it:located} [,] (by|to|so as to|,)",
    cost=LOOSE,
)
of_edits("to", "[back] TO ({it:container}|{it:bare_words})")
of_edits("from", "(from|out of) [(being|under) [a RULE of]] ({it:container}|{it:bare_words})")
of_edits(
    "from",
    "(from READS|where it [now|currently] READS|instead of|rather than|in place of) {text}",
    Quoted,
)
of_edits("for", f"for {_PLACE}")
of_edits(
    "at",
    "[[,] (to be|to|so [that] it (is|comes|appears)|placed|placing it|and (place|put) it)] "
    "{it:position}",
)
of_edits("as", "as ({it:place}|{it:new} [of its own])")
of_edits(
    "into",
    "(TO [instead] [be|being|become]|so [that] it is|and make it) {new}",
    lambda new: None if new.number else new,
    LOOSE,
)
of_edits("with", f"[instead] (with|by) ({_PLACE}|{{it:new}})")
of_edits(
    "with",
    "with {part:located}",
    lambda part: part if isinstance(part, Part) and part.positions and part.within else None,
    LOOSE,
)
of_edits("withs", "(with|to|by) {texts:words+} [,] respectively")
of_edits("instead", "(in its place|in their place|instead)")
of_edits("described", "{it:described}", cost=LOOSE)
of_edits("extent", "{it:extent}", cost=LOOSE)

_TEXT = "(BODY|DETAILS)"
_ANNOUNCEMENTS = (
    "[.] [and] (give it|giving it|with|containing|having|using|consisting of) [the|this] "
    f"[following] [new] {_TEXT} [BELOW|of|READS|below]",
    "[.] [and] (give it|giving it|containing|consisting of) (the following|this)",
    f"(. its|. the|whose|and its) {_TEXT} [of (the|this) rule] [shall|will|should] (is|be|READS) "
    "[BELOW|the following]",
    "[and] [that|which|. it] [shall|will|should] READS [BELOW|the following]",
    "([back] to|so as to) [instead|now] (READS|be|become) [instead|as|[,] in full] "
    "[BELOW|the following [PIECE]]",
    "(so|such) [that] [instead] (it|they) [instead|now] (READS|becomes) [instead] [BELOW]",
    "[worded|defined] BELOW",
    f"and [the] [following] {_TEXT}",
    "containing",
)
for _announcement in _ANNOUNCEMENTS:
    of_edits("with", _announcement, Quoted(PENDING))

_NAMED = "[to be|which is|that is] CALLED"
_CALL_IT = "[.] [and] (call|name|title|entitle|calling|naming) (it|this|[this|the] RULE)"
of_edits("called", f"({_NAMED}|{_CALL_IT}|[.] [and] give it the HEADING) [:|,] {{it:new_title}}")
of_edits("called", ", {it:bare_title}", cost=UNKNOWN)
of_edits(
    "titles", "[CALLED] {titles:quoted_name+}", lambda titles: titles if len(titles) > 1 else None
)
of_edits("titled", "[to|as] [be] [CALLED] [:] {it:new_title}")
of_edits("copy", "[which is|that is|as] a|an [exact] copy|duplicate of {it:place}")

_APPEARS = "(it|they|(that|the) (word|term|phrase)) APPEARS"
of_edits(
    "every",
    "THROUGHOUT {place:container} [{excepted:exceptions}]",
    lambda place, excepted=(): Subrules(place, excepted) if excepted else place,
)
of_edits(
    "every",
    f"(EVERYWHERE [[where|that] {_APPEARS}]|(where|wherever|wheresoever|whenever) {_APPEARS})",
    RULESET,
)
of_edits(
    "every",
    "in EVERY [of] [the] [{section:SECTION}] rule|rules",
    lambda section="": RuleRef(section) if section else RULESET,
)
of_edits("both", f"BOTH_TIMES [[where|that] {_APPEARS}]")
of_edits(
    "wherever",
    "((wherever|everywhere|whenever) {it:words} APPEARS|(where|wherever) it READS {it:words})",
)
of_edits("first", "(where|the first time) it first APPEARS")
of_edits("except", "{it:exceptions}")
of_edits("not in titles", "EXCEPT [in] [the] [rule] HEADING")
of_edits(
    "in order",
    "([(in|at) (the|its) [correct|appropriate|proper|right] (position|place) [when] "
    "[organising|organizing|sorting|sorted|ordered] [[the] entries]] "
    "(alphabetically|(in|by) alphabetical order)|(in|at|keeping|maintaining|preserving) "
    "[the|its] [correct|appropriate|proper] alphabetical (position|place|order))",
)
of_edits("state", "[to|as] [be] {it:state}")
of_edits("was", "from {it:state}")
phrase(
    "state",
    "({state:STATE}|{quoted:quoted_name}|{quoted:tag})",
    lambda state="", quoted="": (
        state
        or {"active": "Active", "inactive": "Inactive", "on": "On", "off": "Off"}.get(
            quoted.strip("[].").lower()
        )
    ),
)
of_edits("object", "the status|state of {it:place}")
of_edits("order of", "the order|positions of")
# The old figure must occur just once in what is named, so which quantity it is need not be known.
of_edits("quantity", "the QUANTITY (of|for|in) {it:place}")
phrase(
    "labelled",
    "[a|an|the] {label:name} ([of] {cell:quoted_name}|of ({cell:figure}|{cell:name}))",
    lambda label, cell: f"{label}: {cell}",
)
of_edits(
    "cells",
    "([.] [and] give it|with) {cells:labelled+}",
    lambda cells: Text("\n".join(cells), is_block=True),
)
_CHANGES = "changes|amendments|edits|instructions|change|amendment|edit"
of_edits(
    "changes",
    f"[all of] (the following [{_CHANGES}]|(these|this) ({_CHANGES})) [in order|in sequence]",
)
of_edits("changes", "(BELOW|in the following (ways|way))")
# These restate what happens anyway: text goes before a rule's subrules, which a rewrite keeps.
of_edits("as usual", "(before|above|ahead of) [the|its|any] RULES")
of_edits(
    "as usual",
    "(with no [rule] text [of its own]|[as] (after|below|following) [the|its] [EXISTING] text)",
)
of_edits("as usual", "with the following HEADING and (BODY|texts)")
of_edits("keeping", "(keeping|leaving|but not|not including|but keep) [all of] its RULES [intact]")
of_edits(
    "inclusive",
    "(and|along with|together with|including) ([all] [of] (its|their)|any) (RULE|RULES|PIECE)",
    cost=UNKNOWN,
)
of_edits("inclusive", "including [in] [the|their] [rule] (HEADING|plurals)")

phrase(
    "marker",
    "[the] [text|prefix|marker|word] ({marker:quoted_name}|{marker:bare_marker})",
    lambda marker: marker if marker in MARKERS else None,
)
_SO_MARKED = (
    "[[which|that|whose HEADING|where (the line|the title|it)] BEGINS with "
    "({marker}|it|(that|this) (text|marker))"
    "|so marked|(that|which) (has|have) it|where it appears]"
)
_FROM = "[and] [from] [the EDGE of]"
of_edits("marker", "{it:marker}")
of_edits(
    "marked",
    f"{_FROM} (the HEADING of EVERY [dynastic] (rule|rules)|EVERY [dynastic] [(rule|rules) ['s]] "
    f"HEADING) {_SO_MARKED}",
    lambda marker="": ("titles", marker),
)
of_edits(
    "marked",
    f"{_FROM} [EVERY] [dynastic] [rule] line|lines [of|in] [a|EVERY|the] [dynastic] "
    f"[rule|RULESET] {_SO_MARKED}",
    lambda marker="": ("lines", marker),
)
_INSTRUCTIONS = "[any|the|all [of] [the]] instructions"
_FOUND = "[contained|found|given|written|set out]"
of_edits(
    "instructions",
    f"([all] [of] its instructions|{_INSTRUCTIONS} [that] it (contains|holds|gives))",
    CarryOut(THAT_RULE),
)
of_edits(
    "instructions",
    f"(their instructions|{_INSTRUCTIONS} ({_FOUND} (in them|within them|therein)|[that] they "
    "(contain|hold|give|contained|held)))",
    CarryOut(),
)


def _in_rule(rule: Place) -> CarryOut | None:
    is_named = isinstance(rule, RuleRef) and rule != ITS
    return CarryOut(replace(rule, is_bare=False)) if is_named else None


of_edits("instructions", f"{_INSTRUCTIONS} {_FOUND} (in|within|of|from) {{rule:spared}}", _in_rule)

# In a clause that changes tracked values

of_values(
    "verb", "({word:KNOWN_TERM}|{word:KNOWN_TERMS})", lambda word: Action(word, "stated", True)
)
of_values("verb", "{word:KNOWN_TERM}", lambda word: Action(word, "order", True))
of_values("cells", "{it:cells}")
of_values("all of cells", "all [of] {it:cell}")
of_values(
    "verb",
    "(has|have|shall have) their|its {variable} {verb:VERB}",
    lambda variable, verb: (
        Action(verb.word, "stated", variable=variable) if verb.form == "ed" else None
    ),
)


def _done_by(subject: Who, verb: Verb, each: bool = False) -> Action | None:
    """ "Ash and Birch pay 4" may be each or in all."""
    is_clear = len(subject.names) < 2 or each
    is_payment = verb.form in ("order", "s") and "pay" in senses()[verb.word]
    return Action(verb.word, "stated", subject=subject) if is_clear and is_payment else None


phrase("each", "each", True)
phrase("payer", "{names:KNOWN_PAYER+}", Who)
phrase("payer", "{who:all_of}", lambda who: who if who.noun else None)
of_values("verb", "{subject:payer} [{each}] [shall|will] [LEAD] {verb:VERB}", _done_by)
of_values("who", "({it:all_of}|{it:actor})")
of_values("taken", "(it|them|the same (amount|number))")
of_values("gifts", "{it:gift+}")
of_values("amount", "({it:number}|{it:die}|{it:a result})")
of_values("amount", "{it:cell}", cost=LOOSE)
of_values("to", "[back|equal] to [be [equal to]] {it:value}")
of_values("value", "{it:value}", cost=LOOSE)
of_values("to who", "to {it:all_of}")
of_values("to cells", "(TO|in) {it:cells}")
of_values("with cells", "(with|and) {it:cells}")
of_values("to gifts", "to {it:gift+}")
of_values("from who", "[away] from {it:all_of}")
of_values("to fund", "TO [the] {variable:known_variable}", Cell)
of_values("from fund", "(from|out of) [the] {variable:known_variable}", Cell)
of_values("from cells", "(from|out of) {it:cells}")
of_values("old value", "from {it:literal}")
of_values("by", "by {it:amount}")
of_values("minimum", "[down] to a minimum of {it:amount}")
of_values("maximum", "[up] to a maximum of {it:amount}")
of_values("rounding", "{it:rounding}")
of_values("times", "once", 1)
of_values("times", "twice", 2)
of_values("times", "{count} times", lambda count: count if 0 < count < 100 else None)
of_values("respectively", "to {it:literal+} [,] respectively")
for _article, _removal in (
    ("[all|every|each|any]", "unlist"), ("(a|an|one)", "unlist one"), ("the", "unlist only"),
):  # fmt: skip
    phrase(
        "a member",
        f"{_article} ({{name}}|{{name:quoted_name}})",
        lambda name, removal=_removal: (name, removal),
    )
of_values("member", "{it:a member+}", cost=UNKNOWN)
of_values("with member", "(with|for) {it:a member}", cost=UNKNOWN)
of_values("role", "(a|an|the) ({it:name}|{it:quoted_name}|{it:game_word})")
of_values("role", "{it:name}", cost=UNKNOWN)
of_values("to role", "TO [the] {it:name}", cost=UNKNOWN)
of_values(
    "column",
    "(a [new] [TRACKER] column [CALLED|for] {it:variable}|(a|an) [new] {it:variable} column|"
    "{it:variable} as a [new] column) (to|in) the TRACKER",
)
of_values(
    "everything",
    "[the values of] all [tracked] (gamestate|variables|values) [information] "
    "[[,|<] except [for] {excepted:variable+} [,|>]] (for|of) {who:all_of}",
    lambda who, excepted=(): (who, excepted),
)
phrase("value_chunk", "(in|on) the TRACKER", NO_ROLE)
of_values("apiece", "each")
