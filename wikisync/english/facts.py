"""What a rule can say of a variable: who has it, its type, bounds, default and where it is kept.

The kinds of these phrases have a space in their names, which keeps their words out of the
vocabulary by which proposals are read.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wikisync.english import phrases  # noqa: F401  (importing them registers them)
from wikisync.english.chart import EMPTY, Chart, Match, phrase, scanner
from wikisync.english.lexicon import GUARDS

FACT, HEAD, OWN_NAME = "a fact", "a head", "its name"
UNREAD = "unread"  # the kind of a word that fits no phrase
_ENDS_A_VALUE = frozenset(
    ", . ; ( ) and which that for when at upon but tracked is defaulting starting initially".split()
)
_NO_NAMES = frozenset(
    "the a an each every everyone everybody all no it its this these they their new both".split()
)
_PLACES = frozenset("gndt gdnt wiki tracker gamestate table column".split())
_CURRENCIES = "$ £ € ¥ ₤ ¢"
_FUNCTION_WORDS = _ENDS_A_VALUE | _NO_NAMES - {"new", "all"} | {"or", "be", "may", "of", "them"}
_JOINS_A_NAME = frozenset("of with the per".split())


class Fact(NamedTuple):
    kind: str
    value: Any = True
    about: str = ""  # the variable, if the phrase itself names it


class Option(NamedTuple):
    text: str
    is_indefinite: bool = False  # "a Quay", which may stand for any of a class
    is_default: bool = False


class Head(NamedTuple):
    owner: str  # empty for the game as a whole
    name: str = ""  # unless the variables are listed after it
    gives_defaults: bool = False  # "New Monks start with…"


def _fact(kind: str, pattern: str, build: Any = None) -> None:
    def make(about: str = "", **slots: Any) -> tuple[Fact, ...]:
        only = next(iter(slots.values()), True)
        value = only if build is None else build(**slots) if callable(build) else build
        return (Fact(kind, value, about),)

    phrase(FACT, pattern, make)


@scanner(OWN_NAME, "CAPITAL QUOTE")
def _own_name(chart: Chart, start: int) -> Iterator[Match]:
    """The whole run of capitals, which may be words of the reader's own, such as "Level"."""
    if text := chart.tokens[start].text:
        yield Match(start + 1, text.source.rstrip(".,"))
        return
    is_capital = [token.is_capitalised for token in chart.tokens] + [False, False]
    end = start + 1
    while is_capital[end] or (chart.lows[end] in _JOINS_A_NAME and is_capital[end + 1]):
        end += 1
    if chart.lows[start] not in _NO_NAMES:
        yield Match(end, chart.wording(start, end))
        short = next((at for at in range(start, end) if not is_capital[at]), end)
        yield Match(short, chart.wording(start, short))


@scanner("a symbol", EMPTY)
def _symbol(chart: Chart, start: int) -> Iterator[Match]:
    end = next((at for at in range(start + 1, start + 4) if ")" in chart.lows[at : at + 1]), start)
    words = chart.wording(start, end)
    if (
        0 < len(words) < 5
        and not words.replace(" ", "").isalnum()
        and not chart.at("a span", start)
    ):
        yield Match(end, words)


@scanner("a span", "DIGITS")
def _span(chart: Chart, at: int) -> Iterator[Match]:
    """ "0-100", which is one word."""
    low, _, high = chart.lows[at].partition("-")
    if low.isdecimal() and high.isdecimal() and len(low + high) < 19:
        yield Match(at + 1, (int(low), int(high)))


@scanner("its value", f"WORD QUOTE - – {_CURRENCIES}")
def _value(chart: Chart, start: int) -> Iterator[Match]:
    """Up to the end of the clause. Whether the words are a value is for the variable's type."""
    if text := chart.tokens[start].text:
        yield Match(start + 1, Option(f'"{text.source.removesuffix(",")}"'))
        return
    if chart.lows[start] == "is":
        return
    enders = _ENDS_A_VALUE | GUARDS
    ends = (x for x in range(start + 1, len(chart.tokens)) if chart.lows[x] in enders)
    end = next(ends, len(chart.tokens))
    yield Match(end, Option(chart.wording(start, end)))


# Who has it


@scanner("its owner", "WORD")
def _owner(chart: Chart, start: int) -> Iterator[Match]:
    """A noun, after any adjectives that narrow it no further than to those who play."""
    for at in range(start, min(start + 4, len(chart.tokens))):
        if chart.lows[at] in GUARDS or chart.lows[at] in _NO_NAMES - {"new"}:
            return
        yield from (match._replace(cost=at - start) for match in chart.at(OWN_NAME, at))
        if chart.at("LOWER", at):
            yield Match(at + 1, chart.tokens[at].raw, at - start)
        elif at or chart.lows[at] not in ("new", "active", "idle"):
            return


_NOUN = "{owner:its owner}"
_EACH = f"[EVERY|a|an] [of the] {_NOUN}"
_HAS = (
    "[each|all] [also|always|additionally] [shall|will|may|can|must] (has|have|holds|hold|"
    "possesses|"
    "possess|keeps|keep|carries|carry|owns|own|maintains|tracks|controls|belongs to|belong to|"
    "occupies|is of|(is|are|be) (assigned|given)) [also|each]"
)
phrase(HEAD, f"{_EACH} {_HAS}", lambda owner: Head(owner))
phrase(
    HEAD,
    f"{_EACH} (starts|start|begins|begin) [out|off|the game] with",
    lambda owner: Head(owner, "", True),
)
phrase(HEAD, f"for {_EACH} (, [there is]|there is)", lambda owner: Head(owner))
phrase(HEAD, "there [also] (is|are|exists|exist|shall be) [also]", Head(""))
phrase(
    HEAD,
    "there (is|exists|shall be) a [new] "
    "(TRACKER [statistic] (column|field|stat|statistic)|column (in|on) the TRACKER)",
    Head("player"),
)
phrase(HEAD, f"(the|this) ({{_:its name}}|{{_:LOWER}}) {_HAS}", Head(""))
phrase(HEAD, "the (game|dynasty) is (divided into|played in|played over)", Head(""))
phrase(HEAD, f"[the] {_EACH} 's [current] {{name:its name}}", Head)
phrase(HEAD, "the (number|amount) of {name:long_name}", lambda name: Head("", name))
phrase(HEAD, "[the] [current] {name:its name}", lambda name: Head("", name))

_fact("owner", f"(that|which) EVERY {_NOUN} {_HAS}")
_fact("owner", f"(held|kept|owned|possessed) by EVERY {_NOUN}")
_fact("owner", "(for (each|every)|per|of (each|every)) {owner:its name}")
_fact(
    "alias",
    "< [or|abbreviated [to|as]|abbr .|also known as|known as|shown as] ({it:its name}|"
    "{it:a symbol}) [for short] >",
)
_fact(
    "filler",
    "unless (otherwise (specified|stated)|a rule says otherwise) [(in|by) (other|the) rules]",
)
_fact("number", "level of")
phrase(
    FACT,
    "CALLED {whose:its name} 's {name:its name}",
    lambda whose, name: (Fact("name", f"{whose}'s {name}"),),
)
_fact(
    "name",
    "[(which|that) is] (CALLED|referred to as) [a|an|the|their|its] ({name:its name}|{name:LOWER})",
)
_fact(
    "reference",
    f"[(the|their|its|a|an|[the] "
    f"{_EACH.replace('{owner', '{_')} 's) [current]] {{about:KNOWN_VARIABLE}}",
)
_fact("plural", "(both|each|all) [of (which|them|these)]")
_fact("plural", "are")
_fact(UNREAD, "each (with|having|of which has)", "each")  # what follows is of something else
_fact(
    "filler",
    "(,|;|:|.|-|–|—|<|>|and|which|that|is|it|its|this|these|they|their|a|an|the|of|with|as|be|being|"
    "also|always|has|have|value|values|variable|variables|statistic|stat|stats|attribute|field|"
    "single|inclusive|exactly one|current|personal|own|whose|but|then|must|shall|will|may|can|"
    "holds|hold|contains|consists of|consist of|comma separated|level|attribute|quality|equal|"
    "take|takes|only|at (all times|any [given] time)|for {_:a noun})",
)
phrase("a noun", "([EVERY|a|an] (new|newly joined)|EVERY|a|an) ({_:its name}|players|player)", True)
_fact("filler", "[EVERY|a|an|the] {_:its name} (has|have|shall have|must have)")
_fact("filler", "EVERY {_:its name} is")
_fact(
    "gloss",
    "(they|he|she|it) (may|can) [freely] (change|set|update|choose|edit) [it|this] "
    "[freely|at will|as they (wish|like|please)]",
)
_fact(
    "gloss",
    "(representing|represents|reflecting|reflects|measuring|measures|indicating|indicates|"
    "showing|shows|denoting|denotes|recording|records|counting|counts|describing|stands for|"
    "measured in|given in|in {_:LOWER}) [{_:its value}]",
)

# Its type

phrase("a sign", "(non-negative|nonnegative|non negative|natural|unsigned)", lambda: 0)
phrase("a sign", "[strictly] positive", 1)
_fact("minimum", "{it:a sign}")
_fact("number", "[any] (integer|integers|integer-valued|signed)", "integer")
_fact(
    "number",
    "(number|numbers|amount|amounts|score|scores|quantity|count|total|tally|counter|numeric|"
    "numerical|number value|supply|stock|balance|rating|sum)",
    "number",
)
phrase(
    FACT, "(whole number|whole numbers|whole-number)", (Fact("number", "integer"), Fact("floor", 0))
)
phrase(FACT, "percentage", (Fact("number", "number"), Fact("floor", 0), Fact("maximum", 100)))
_fact("signed", "(may|can) [also] (be|go|become|fall|drop) (negative|below zero|below 0)")
_fact("signed", "(possibly negative|positive or negative)")
_fact(
    "date",
    "(date|dates|timestamp|date and time|time and date|time [that|at which|when] they "
    "{_:its value})",
)
_fact("text", "([flavour|flavor|free] text|string [of text]|[word or] phrase)")
_fact("word", "word")
_fact("length", "(letters|characters) [long|in length]")  # which is what its bounds are of
_KIND_OF_LIST = "[ordered|unordered|comma-separated|possibly empty]"
_OF_MEMBERS = "of [zero or more|any number of|one or more] ({member:its name}|{member:LOWER})"
_fact(
    "list",
    f"{_KIND_OF_LIST} ((list|collection|inventory) [{_OF_MEMBERS}]|set {_OF_MEMBERS})",
    lambda member="": member,
)
_fact(
    "list", "[may] [contain|hold] (multiple|several) [comma-separated] (values|items|entries)", ""
)
# In "a list of Rubies and Pearls", neither is the word for all its members.
_fact("list", f"{_KIND_OF_LIST} list of {{_:its name+}} [,] (and|or) {{_:its name}}", "")
_fact("list", "(zero|one) or more {member:its name}")
_fact("list", "any number of {member:its name}")


def _limited_list(most: int, member: str) -> tuple[Fact, ...]:
    return Fact("list", member), Fact("maximum", most)


phrase(
    FACT,
    "(list|set|collection) of (up to|at most|no more than) {most:count} "
    "({member:its name}|{member:LOWER})",
    _limited_list,
)

phrase("an option", "[the] {text:its name} [{is_default:the default}]", Option)
phrase("the default", "< [which is] [the|by] default >", True)
phrase(
    "an option",
    "(a|an|any|one of the|the name of (a|an)) {text:its name}",
    lambda text: Option(text, True),
)
phrase("an option", "({text:figure}|{text:letter})", Option)
phrase("an option", "(blank|empty|unset|nothing|left blank)", Option(""))
phrase("an option", "(a|an) [{_:a sign}] (integer|number)", Option("integer", True))
phrase("any option", "{it:an option}")
phrase("a plain word", "{text:LOWER}", lambda text: None if text in _FUNCTION_WORDS else text)
phrase("any option", "{text:a plain word}", Option)
for _kind in ("an option", "any option"):
    phrase(
        f"{_kind} or",
        f"{{first:{_kind}}} [,] (or|and) [else] {{last:{_kind}}}",
        lambda first, last: (first, last),
    )
    phrase(
        f"{_kind} or",
        f"{{first:{_kind}}} (,|;|/) {{rest:{_kind} or}}",
        lambda first, rest: (first, *rest),
    )
phrase(
    "any option or", "{first:an option} or {rest:an option or}", lambda first, rest: (first, *rest)
)
phrase("some options", "{first:an option} , {rest:an option+}", lambda first, rest: (first, *rest))
_ONE_OF = "[any|exactly] one of [the following|these] [values|options] [:]"
_fact("options", f"(either [be]|{_ONE_OF}|chosen from|from among|one from) {{it:any option or}}")
_fact("options", "(is|be|equal|to) {it:an option or}")
_fact("options", "< {it:an option or} >")
_VALID = "[the] [only] (possible|legal|valid|allowed|permitted|available|allowable)"
_fact(
    "options",
    f"{_VALID} (values|options|settings) [(of|for) [{{_:an owner}}] {{about:KNOWN_VARIABLE}}] "
    f"are [in order] [:] ({{it:any option or}}|{{it:some options}})",
)
_fact("options", "[take|takes|have] the values {it:any option or}")
_fact(
    "options",
    "(is|be|equal|names) (a|an|any|one of the|the name of (a|an)) {it:its name}",
    lambda it: (Option(it, True),),
)
_fact(
    "listed",
    f"({_ONE_OF}|{_VALID} (values|options) [(of|for) [{{_:an owner}}] {{about:KNOWN_VARIABLE}}] "
    f"are) [as follows|listed below|below|the following] [:]",
)
_fact("listed", "[chosen|taken] from (the following [list]|the list below|this list) [:]")
_fact("options", "(one|any) of (these|those) {_:count}", (Option("", True),))
_fact("optional", "[or [it]] (may|can) [also] be (blank|empty|left blank|unset)")
phrase("an owner", "(the|their|[EVERY|a|an|the] {_:its name} 's|a|an)", True)

# Its bounds

phrase(
    "a limit",
    "({n:COUNT}|{n:figure})",
    lambda n: int(str(n).replace(",", "")) if "." not in str(n) else None,
)
phrase("a limit", "minus {n:count}", lambda n: -n)
_ITS = "[{_:an owner}] [{about:KNOWN_VARIABLE}]"
_OF = (
    f"[possible|legal|allowed] [value|score|amount] [(of|for|on) {_ITS}] [{{about:KNOWN_VARIABLE}}]"
)
_N = "{n:a limit} [{about:KNOWN_VARIABLE}]"
_NOT = "((can|may|must|shall|will) (not|never)|cannot|can't|never|(is|are) never|not)"
_GO = (
    "[ever] [be|go|goes|rise|rises|fall|falls|drop|drops|have|hold|carry|be raised|be reduced|"
    "be increased]"
)
_NO_ONE = "no ({_:its name}|player|one) ['s {about:KNOWN_VARIABLE}] (may|can|shall)"
_ABOVE = "((more|greater|higher|larger) than|above|over|beyond|past|exceed|exceeds|exceeding|pass)"
_BELOW = "((less|lower|fewer|smaller) than|below|under)"
_SUBJECT = "[(a|an|EVERY) {_:its name}]"


def _or_equal(beyond: str) -> str:
    return f"({beyond}) than or equal to|equal to or ({beyond}) than"


for _kind, _extreme, _beyond, _within in (
    ("maximum", "(maximum|max|highest|greatest|upper limit|upper bound|cap|ceiling|limit)", _ABOVE,
     f"(at most|up to|(capped|caps out|tops out) at|limited to|{_or_equal('less|lower')})"),
    ("minimum", "(minimum|min|lowest|least|lower limit|lower bound|floor)", _BELOW,
     f"(at least|floored at|{_or_equal('greater|higher|more')})"),
):  # fmt: skip
    _fact(_kind, f"{_extreme} {_OF} [of|is|:] {_N}")
    _fact(
        _kind,
        f"({_SUBJECT} {_NOT}|{_NO_ONE}|[{_SUBJECT} {_HAS}] no|nor) "
        f"{_GO} [(a|an) {{about:KNOWN_VARIABLE}} [of]] "
        f"{_beyond} {_N}",
    )
    _fact(_kind, f"[{_SUBJECT} {_HAS}] {_within} {_N}")
    _fact(
        _kind,
        f"(if {_ITS} would [ever] {_GO}|any attempt to (change|set|raise|lower) {_ITS} "
        f"[to a value]) "
        f"{_beyond} {{n:a limit}} [,] [then] [instead] (sets it|set it|it (is|becomes) [instead] "
        f"[set]) [to] "
        "{_:a limit} [instead]",
    )
_fact("maximum", "out of {n:a limit}")
_fact("maximum", "{n:a limit} or (less|lower|fewer)")
_fact("minimum", "{n:a limit} or (more|higher|greater|above)")
_fact(
    "minimum",
    f"({_SUBJECT} {_NOT}|{_NO_ONE}) {_GO} [become] negative [{{about:KNOWN_VARIABLE}}]",
    lambda: 0,
)
phrase(
    "a range",
    "{low:a limit} (to|and|through|-|–|up to) {high:a limit}",
    lambda low, high: (low, high),
)
phrase("a range", "{it:a span}")
phrase(
    FACT,
    "[ranges|ranging|range|runs|running|(in|on) (the|a) (range|scale) [of]] [from|between "
    "[and including]] {it:a range}",
    lambda it: (Fact("minimum", it[0]), Fact("maximum", it[1])) if it[0] < it[1] else None,
)

# Its default

_NEWCOMERS = (
    "[EVERY|a|an] [new|newly joined|newly-joined|joining|incoming] [active] "
    "({_:its name}|{_:a plain word}|they) [(who|that) "
    "(joins|join) [the game|the dynasty]] [each|all]"
)
_STARTS = (
    "(starts|start|starting|begins|begin|beginning|opens|joins|join|arrive|arrives) "
    "[out|off|the (game|dynasty)]"
)
_fact(
    "default",
    f"(defaults|default|defaulting|{_STARTS}) (to|at|as|on|from|in) [being|be] {{it:its value}}",
)
_fact(
    "default",
    f"(default|starting|initial|opening) {_OF} [(for|of) {{_:a noun}}] (of|is|:|being) "
    "{it:its value}",
)
_fact("default", "(default :|initially|by default|at first) [,|:] [set to|is|it is] {it:its value}")
_fact("default", "default ({it:a count}|{it:an option}|{it:a none})")
_fact("default", "(starts|start|begins|starting) [out|off] {it:a none}")
_fact(
    "default", "({it:an option}|{it:a count}) (by default|at first|to (begin|start) with|initially)"
)
_fact("default", f"[{_NEWCOMERS}] {_STARTS} with [a value of] ({{it:a none}}|{{it:a count}})")
phrase("a none", "(empty|blank|none|unset)", Option(""))
phrase("a count", "{n:a limit}", lambda n: Option(str(n)))
phrase("a first word", "{text:CAPITAL}", Option)
phrase("a count", "no", Option("none"))
phrase(
    "a share",
    "({n:a count} {name:KNOWN_VARIABLE}|{name:KNOWN_VARIABLE} {n:a count})",
    lambda n, name: Fact("default", n, name),
)
phrase(
    "a share",
    "(a|an|their) {name:KNOWN_VARIABLE} [VALUE] (of|at|set to) ({it:an option}|{it:a count})",
    lambda name, it: Fact("default", it, name),
)
phrase(
    "a share",
    "(a|an) ({it:a none}|{it:a first word}) {name:KNOWN_VARIABLE}",
    lambda name, it: Fact("default", it, name),
)
phrase(FACT, f"{_NEWCOMERS} ({_STARTS} with|(default|defaults) to having) {{it:a share+}}")
phrase(
    FACT,
    f"{_NEWCOMERS} {_STARTS} (at|in|on|as) {{it:an option}}",
    lambda it: (Fact("default", it),),
)
phrase(
    FACT,
    "[EVERY|a|an] (new|newly joined|joining) ({_:its name}|players|player) "
    "(has|have|receives|receive|gets|get|(is|are) given) {it:a share+}",
)
phrase(
    FACT,
    "(when|whenever) (a|an) [new] ({_:its name}|player) joins [the game|the dynasty] "
    "[for the first time] [,] they "
    f"({_STARTS} with|have|receive|get|are given) {{it:a share+}}",
)

phrase(
    FACT,
    "(when|whenever) (a|an) [new] ({_:its name}|player) joins [the game|the dynasty] [,] their "
    "{name:KNOWN_VARIABLE} (is|are) [set to] ({it:an option}|{it:a count})",
    lambda name, it: (Fact("default", it, name),),
)
phrase("a value", "({it:an option}|{it:a count})")
_fact(
    "defaults in turn", f"(default|defaulting|{_STARTS}) (to|at) {{it:a value+}} [,] respectively"
)

# Where it is kept

_TRACKED = "(tracked|recorded|kept|listed|stored|shown|noted)"
_KEPT_IN = "(in|on|by|at) [the|a]"
_COLUMN = "[[in|under|as] [a|the] (column|field) [of (that|the same) name|CALLED {_:its name}]]"
_fact(
    "page",
    "([publicly] tracked [publicly]|publicly-tracked|gndt-tracked|public|publicly "
    "(recorded|visible))",
    "",
)
_fact(
    "page",
    f"[publicly] {_TRACKED} [publicly] {_KEPT_IN} (TRACKER|gdnt|wiki|dynastic tracking page) "
    f"[page] {_COLUMN}",
    "",
)
_fact(
    "page",
    f"[publicly] {_TRACKED} [publicly] {_KEPT_IN} ({{it:a title}} [wiki] page [of the wiki]|"
    f"[wiki] page [CALLED] {{it:a title}})",
)
phrase("a title", "({it:its name}|{it:long_name})")


@scanner("a place", "WORD")
def _place(chart: Chart, start: int) -> Iterator[Match]:
    """Any other words for the tracker, or for a page that they quote."""
    enders = _ENDS_A_VALUE | {"as"}
    ends = (x for x in range(start, len(chart.tokens)) if chart.lows[x] in enders)
    end = next(ends, len(chart.tokens))
    quoted = [token.text.source for token in chart.tokens[start:end] if token.text]
    if not _PLACES.isdisjoint(chart.lows[start:end]):
        is_a_page = quoted and "column" not in chart.lows[start:end]
        yield Match(end, quoted[0].rstrip(".,") if is_a_page else "", 1)


_fact("page", f"[publicly] {_TRACKED} [publicly] (in|on|by|under) {{it:a place}}")
phrase(
    FACT,
    f"{_TRACKED} [(in|on|by) the (TRACKER|gdnt)] (in|under|as) (a|the) [TRACKER] column CALLED "
    f"{{it:its name}}",
    lambda it: (Fact("page", ""), Fact("alias", it)),
)
phrase(
    FACT,
    f"{_TRACKED} in (a|the) {{it:quoted_name}} column [of the (TRACKER|gdnt)]",
    lambda it: (Fact("page", ""), Fact("alias", it)),
)
phrase("a title", "the {it:its name}", lambda it: f"The {it}")
_SECRETLY = "(privately|secretly|in secret|in private)"
_BY = "[by [the] {_:its name}]"
_fact(
    "private",
    f"({_SECRETLY} {_TRACKED}|{_TRACKED} {_BY} {_SECRETLY}|privately-tracked|secretly-tracked|"
    f"secret|private|hidden) {_BY}",
)
