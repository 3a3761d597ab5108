"""Numbers, quotations and names: the phrases that are told by their shape."""

import re
from collections.abc import Iterator

from wikisync.english.chart import EMPTY, LOOSE, UNKNOWN, Chart, Match, phrase, scanner, vocabulary
from wikisync.english.lexicon import GUARDS, IDIOM_NOUNS, MARKERS, TIMES
from wikisync.english.slips import meant_as
from wikisync.english.tokens import lows_of
from wikisync.patterns import regex

_IN_A_NAME = frozenset("a an and of the for on & 's - / to in".split())
_IN_A_TITLE = _IN_A_NAME | set("at by from is or with as { } [ ] ( ) ! ? , _ * # +".split())
_OWN_WORDS = frozenset(["KNOWN_VARIABLE", "KNOWN_TERM", "KNOWN_TERMS"])  # that end a name
_OWN_NOUNS = frozenset("rule text word list line subrule".split())
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DATE = regex(
    rf"\d{{4}}-\d\d-\d\d|(?:\d\d?(?:\w\w)? (?:of )?{_MONTH}|{_MONTH} \d\d?(?:[a-z]{{2}})?)(?:,? "
    rf"\d{{4}})?"
)
_LONGEST_TITLE = 14
_ENDS_A_TITLE = GUARDS | TIMES


def _shape(kind: str, starts: str, pattern: str) -> None:
    @scanner(kind, starts)
    def scan(chart: Chart, at: int) -> Iterator[Match]:
        if found := re.fullmatch(pattern, chart.lows[at]):
            yield Match(at + 1, int(found[1]) if found.groups() else chart.tokens[at].raw)


_shape("digits", "DIGITS", r"(\d{1,9})")
_shape("figure", "DIGITS", r"[-+]?\d[\d,.]*")
_shape("rule_number", "DIGITS", r"\d+(?:\.\d+)*")
_shape("dotted_number", "DIGITS", r"\d+(?:\.\d+)+")
_shape("nth", "DIGITS", r"([1-9]\d?)(?:st|nd|rd|th)")
_shape("sides", "CAPITAL LOWER", r"dice([1-9]\d{0,5}|1000000)")
_shape("address", "LOWER", r"https?://.+")
_shape("letter", "WORD -", r"[^\W\d]|-")
_shape("bar", "| >", r"[|>]")
_shape("bare_marker", "CAPITAL", "|".join(MARKERS).lower())

phrase("count", "({n:COUNT}|{n:digits})")
phrase("ordinal", "({n:ORDINAL}|{n:nth})")
phrase("quoted_name", "{text:QUOTE}", lambda text: text.source)
phrase("text", "([,] [:] {text:QUOTE}|[,] [:|;|-|...|.] {text:BLOCK})")


def _runs_on(chart: Chart, at: int) -> bool:
    """Whether this word carries on the name before it: "Cargo Strips" does not name "Cargo"."""
    if not 0 < at < len(chart.tokens):
        return False
    before, word = chart.tokens[at - 1 : at + 1]
    is_name = word.is_capitalised and word.low not in vocabulary() and word.source is before.source
    return is_name and before.is_capitalised


def _known(kind: str) -> None:
    @scanner(f"known_{kind}", f"KNOWN_{kind.upper()}")
    def scan(chart: Chart, at: int) -> Iterator[Match]:
        for match in chart.at(f"KNOWN_{kind.upper()}", at):
            is_numbered = kind == "title" and chart.lows[match.end].isdecimal()
            has_variable = kind == "row" and chart.at("KNOWN_VARIABLE", match.end)
            if has_variable or not (is_numbered or _runs_on(chart, match.end)):
                yield match


for _kind in ("title", "variable", "row"):
    _known(_kind)


@scanner("page_name", "KNOWN_PAGE QUOTE")
def _page_name(chart: Chart, at: int) -> Iterator[Match]:
    yield from (x for x in chart.at("KNOWN_PAGE", at) if not _runs_on(chart, x.end))
    for quoted in chart.at("QUOTE", at):
        lows = lows_of(quoted.value.source)
        for kind, end, title in chart.names.at(lows, 0) if lows else ():
            if (kind, end) == ("page", len(lows)):
                yield Match(at + 1, title)


@scanner("a date", "DIGITS CAPITAL")
def _date(chart: Chart, at: int) -> Iterator[Match]:
    if not any(low[:1].isdigit() for low in chart.lows[at : at + 2]):
        return
    for end in range(at + 1, min(at + 5, len(chart.tokens)) + 1):
        if _DATE.fullmatch(words := chart.wording(at, end)):
            yield Match(end, words)


def _capitalised(chart: Chart, start: int, small_words: frozenset[str]) -> Iterator[Match]:
    tokens = chart.tokens
    if chart.at("RULE", start) and not chart.at("CAPITAL", start + 1):
        return  # as in "Rule 2.1", the word is no name
    opens_sentence = not start or chart.lows[start - 1] in (".", "!", "")
    if opens_sentence and chart.lows[start] in vocabulary() and not chart.at("KNOWN_ROW", start):
        return
    for at in range(start, min(len(tokens), start + _LONGEST_TITLE)):
        word = tokens[at]
        if word.source is not tokens[start].source:
            return
        if word.is_capitalised or (at > start and word.low[:1].isdigit()):
            is_joined = _runs_on(chart, at + 1) and _OWN_WORDS.isdisjoint(chart.tags(at + 1))
            if not is_joined and (at > start or word.low not in ("the", "an")):
                joins = sum(x.low in small_words for x in tokens[start + 1 : at])
                yield Match(at + 1, chart.wording(start, at + 1), joins)
        elif word.low not in small_words:
            return


@scanner("name", "CAPITAL")
def _name(chart: Chart, at: int) -> Iterator[Match]:
    return (x for x in _capitalised(chart, at, frozenset()) if not re.search(r" \d", x.value))


@scanner("long_name", "CAPITAL")
def _long_name(chart: Chart, at: int) -> Iterator[Match]:
    return _capitalised(chart, at, _IN_A_NAME)


@scanner("section_name", "SECTION")
def _section_name(chart: Chart, at: int) -> list[Match]:
    """ "The dynasty" alone is a time, not a place."""
    is_a_time = chart.lows[at] == "dynasty" and not chart.at("RULESET", at + 1)
    return [] if is_a_time else chart.at("SECTION", at)


@scanner("no_name", EMPTY)
def _no_name(chart: Chart, at: int) -> Iterator[Match]:
    """Takes no word, and fails where a name or number comes next."""
    if {"QUOTE", "CAPITAL", "DIGITS", "KNOWN_TITLE"}.isdisjoint(chart.tags(at)):
        yield Match(at, True)


@scanner("tag", "[ { QUOTE")
def _tag(chart: Chart, at: int) -> Iterator[Match]:
    for end in [at + 1] if chart.tokens[at].text else range(at + 1, at + 6):
        if re.fullmatch(
            r"\[[\w !-]+\]|\{[\w -]+\}", text := chart.wording(at, end).strip("“”\"'‘’.")
        ):
            yield Match(end, text)
            return


@scanner("game_word", "LOWER")
def _game_word(chart: Chart, at: int) -> Iterator[Match]:
    """A game's own noun: one that is neither a word of the reader's nor a slip for one."""
    low = chart.lows[at]
    if low not in vocabulary() and low not in GUARDS and _OWN_NOUNS.isdisjoint(meant_as(low)):
        yield Match(at + 1, low, LOOSE)
    elif low in IDIOM_NOUNS:
        yield Match(at + 1, low, UNKNOWN)


@scanner("description", "WORD")
def _description(chart: Chart, start: int) -> Iterator[Match]:
    """What a list is a list of: any words, up to one that may say where."""
    for at in range(start, min(len(chart.tokens), start + 8)):
        low, is_verb = chart.lows[at], at > start and chart.lows[at] in ("add", "insert", "replace")
        says_where = low in ("in", "within", "under", "at", "as", "with", "from", "and", "by")
        if not chart.at("WORD", at) or low in GUARDS or is_verb or says_where:
            return
        if chart.at("BESIDE", at) or chart.at("CALLED", at) or chart.at("RULE", at):
            return
        yield Match(at + 1, chart.wording(start, at + 1), UNKNOWN + at - start)


@scanner("bare_title", "WORD _ *")
def _bare_title(chart: Chart, start: int) -> Iterator[Match]:
    """Capitalised words; or any few words, where what follows shows the title's end."""
    tokens, cost, is_headline, has_colon = chart.tokens, 0, True, False
    if chart.lows[start] in vocabulary() and not (start and tokens[start].is_capitalised):
        return
    for at in range(start, min(len(tokens), start + _LONGEST_TITLE)):
        word, following = tokens[at], chart.lows[at + 1]
        is_plain = word.is_capitalised or word.low[:1].isdigit()
        if word.text or word.low in (".", ";") or (word.low in _ENDS_A_TITLE and not is_plain):
            return
        has_colon |= word.low in (":", ",")
        is_headline &= is_plain or word.low in _IN_A_TITLE or word.low == ":"
        cost += (
            0 if is_plain or word.kind == "mark" else UNKNOWN + 2 * (word.low not in _IN_A_TITLE)
        )
        is_marked_off = any(x.value.is_block for x in chart.at("text", at + 1)) and not has_colon
        if is_headline:
            is_marked_off = not has_colon or bool(chart.at("text", at + 1))
        elif not has_colon:
            is_marked_off |= following in (":", ",", "with")
            is_its_own = word.low in _IN_A_TITLE or word.low not in vocabulary()
            is_marked_off &= is_its_own or following == ":"
        ends_well = (
            is_plain
            or word.low in "}])!?_*"
            or (word.kind == "word" and word.low not in _IN_A_TITLE)
        )
        if not (is_marked_off and ends_well):
            continue
        is_followed = chart.at("CALLED", at + 1) or _starts_a_kind(chart, at + 1)
        runs_on = is_plain and chart.at("CAPITAL", at + 1) and not is_followed
        is_cut_short = runs_on or _starts_a_kind(chart, at)
        if not is_cut_short and _is_balanced(title := chart.wording(start, at + 1)):
            yield Match(at + 1, title, cost + has_colon)


def _starts_a_kind(chart: Chart, at: int) -> bool:
    """As the "Sub" of "a Tides Sub rule" does, which is no part of the title."""
    return any(each.end > at + 1 for each in chart.at("RULE", at))


def _is_balanced(text: str) -> bool:
    return all(text.count(a) == text.count(b) for a, b in ("()", "[]", "{}"))


def _tidy_title(title: str) -> str:
    """Emphasis and stray punctuation round a title are no part of it."""
    title = title.rstrip(".,:; ")
    while dressed := re.fullmatch(r"([_*]+|'{2,})(.+)\1|[“\"](.+)[”\"]", title):
        title = (dressed[2] or dressed[3]).rstrip(".,:; ")
    return title


phrase("new_title", "({title:quoted_name}|{title:bare_title})", _tidy_title)
phrase("title", "({title:quoted_name}|{title:known_title} [{_:tag}])")
phrase("title", "{title:long_name} [{_:tag}]", cost=UNKNOWN)
phrase("thing_name", "[the] {name:quoted_name}")
phrase("thing_name", "[the] {name:long_name}", cost=LOOSE)
