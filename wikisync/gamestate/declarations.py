"""Gathering what every sentence says of each variable."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from wikisync.english.declarations import Declared, declared_in, facts_in, in_turn
from wikisync.english.facts import UNREAD, Fact
from wikisync.english.lexicon import GUARDS, both_numbers
from wikisync.english.tokens import Names
from wikisync.gamestate.conventions import Conventions
from wikisync.gamestate.cues import (
    CUES,
    MOST_KEPT,
    OF_PLAY,
    OF_SEVERAL,
    SAYS_EACH_HAS,
    bearings,
    figures,
    may_declare,
    may_refer_back,
    may_remark,
    named_in,
)
from wikisync.gamestate.dossiers import Dossier
from wikisync.gamestate.live import Sentence
from wikisync.gamestate.variables import ANY_PLAYER, Bearing, SpecialType, Unclear, Variable
from wikisync.patterns import regex
from wikisync.wikitext.visible import key, plain

_NAMES_THAT = regex(r"(?:This|That)(?: [a-z]+)? is (?:known as|called|referred to as) ")
_LEADS_A_LIST = regex(
    r"(?P<head>(?:Each|Every|All) [\w ]+? ha(?:s|ve)) (?:the following|these|two|three|four|five|"
    r"six|several)"
    r"(?: \w+(?= .*s\b))??(?P<before>[a-z -]*)(?:[A-Z]\w+s)?(?P<after>[^:]*):-?"
)
_LISTS_FOR_EACH = regex(
    r"(?:The following|These)(?P<before>[a-z -]*) (?:are|is) (?P<after>[a-z -]*) for "
    r"(?:each|every) (?P<owner>[\w ]+):-?"
)
_ONLY_DESCRIBE = frozenset(["who", "whose", "other"])
_BEARS_ON = {"options": "type", "list": "maximum"}
_IS_TYPED = ("number", "date", "list", "options", "listed", "special", "minimum", "maximum")


@lru_cache(maxsize=MOST_KEPT)
def _declared(text: str, special_types: tuple[SpecialType, ...]) -> list[Declared]:
    for special in special_types:
        if special.name in text and (found := re.search(special.pattern, text)):
            rest = declared_in(f"{text[: found.start()]}value{text[found.end() :]}")
            return [x._replace(facts=[*x.facts, Fact("special", special)]) for x in rest]
    return declared_in(text)


@lru_cache(maxsize=MOST_KEPT)
def _facts(text: str, variables: tuple[tuple[str, ...], ...]) -> list[Fact]:
    names = Names()
    for known in variables:
        for spelling in (x for name in known for x in both_numbers(name)):
            names.add("variable", spelling, known[0])
    return facts_in(text, names)


def _unread(facts: Sequence[Fact]) -> str:
    return " ".join(fact.value for fact in facts if fact.kind == UNREAD)


def _list_lead(text: str) -> re.Match[str] | None:
    if not text.endswith((":", ":-")):
        return None
    found = _LISTS_FOR_EACH.fullmatch(text)
    return _LEADS_A_LIST.fullmatch(
        found.expand(r"Each \g<owner> has these\g<before>, \g<after>:") if found else text
    )


def _candidates(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, str]]:
    """A bullet under "Each Sailor has these tracked numbers:" is read as the end of that."""
    lead = None
    for sentence in sentences:
        if (
            lead
            and len(sentence.line.mark) == 1
            and sentence.text[:8] in plain(sentence.line.words)[:8]
        ):
            item = re.sub("^(?:an?|their) ", "", sentence.text.rstrip(".;,"), flags=re.I)
            yield sentence, f"{lead['head']} a {item}, {lead['before']} {lead['after']}"
        elif not sentence.line.mark and (lead := _list_lead(sentence.text)):
            continue
        elif may_declare(sentence.text):
            yield sentence, sentence.text


def _declarations(
    sentences: Sequence[Sentence], special_types: tuple[SpecialType, ...]
) -> dict[Sentence, list[Dossier]]:
    """The first sentence for each name, and any that opens with "Each X has" it again."""
    known: dict[tuple[str, str], Dossier] = {}
    found: dict[Sentence, list[Dossier]] = {}
    for sentence, text in _candidates(sentences):
        for owner, name, facts in _declared(text, special_types):
            stem = key(name).removesuffix("s")
            is_listed = Fact("named") in facts
            earlier = known.get((key(owner).removesuffix("s"), stem))
            if not is_listed and (earlier or any(stem == each for _, each in known)):
                continue
            is_plain = not any(fact.kind in ("page", "private", "default") for fact in facts)
            if not owner and is_plain and re.match("There (?:are|exist)\\b", sentence.text):
                continue  # it lists things
            if earlier and earlier.name.endswith("s") and not owner:
                earlier.name = name
            dossier = earlier or Dossier(name, owner, sentence)
            known[key(owner).removesuffix("s"), stem] = dossier
            found.setdefault(sentence, []).append(dossier)
            _take_declaration(dossier, sentence, facts)
            known |= {(key(owner).removesuffix("s"), key(x)): dossier for x in dossier.all("alias")}
    return found


def _take_declaration(dossier: Dossier, sentence: Sentence, facts: list[Fact]) -> None:
    dossier.add(sentence, facts)
    if unread := _unread(facts):
        dossier.unread = dossier.unread or unread
        dossier.hints.append(sentence)
        dossier.doubts += [
            Unclear(x, sentence) for x in sorted({*bearings(unread), *_caught(facts)})
        ]


def _caught(facts: list[Fact]) -> Iterator[Bearing]:
    """A stray figure may be a bound or a default, and an "unless" qualifies what came before."""
    last = "type"
    for before, (kind, word, _) in zip([Fact(""), *facts], facts, strict=False):
        if kind == UNREAD and (re.search(r"\d", word) or figures(word)) and before.value != "by":
            yield from ("default", "minimum", "maximum")
        elif kind == UNREAD and word in ("either", "even", "odd"):
            yield "type"
        elif kind == UNREAD and word.lower() in GUARDS - _ONLY_DESCRIBE:
            yield from (each for each in CUES if each == _BEARS_ON.get(last, last))
        last = kind if kind in (*CUES, *_IS_TYPED) else last


def _adds_nothing(rest: str, first: str) -> bool:
    """As "and any excess over 15 is lost" adds nothing to "Oil cannot exceed 15"."""
    are_known = set(re.findall(r"\d+", rest)) <= set(re.findall(r"\d+", first))
    has_catch = re.search(r"\b(?:unless|except|until|during|while|only)\b", rest)
    return are_known and not has_catch and set(bearings(rest)) <= set(bearings(first))


def _take_remark(sentence: Sentence, about: list[Dossier], *, is_named: bool) -> None:
    """A sentence that is read in full counts. Of any other, only where the value is kept does."""
    names = tuple(tuple(dossier.names) for dossier in about)
    facts = _facts(sentence.text, names)
    for joint in re.finditer(r",? and |; |, but ", sentence.text) if _unread(facts) else ():
        first, rest = sentence.text[: joint.start()], sentence.text[joint.end() :]
        if _adds_nothing(rest, first) and not _unread(shorter := _facts(first, names)):
            facts = shorter
    is_read = not _unread(facts)
    subjects = {fact.about for fact in facts if fact.kind == "reference"}
    if is_read and not subjects and len(about) == 1:  # nothing else could be meant
        subjects = {about[0].name}
    for at, dossier in enumerate(about):
        is_subject = dossier.name in subjects or not is_named
        own = [x for x in facts if x.about == dossier.name or (is_subject and not x.about)]
        if is_read:
            dossier.add(sentence, in_turn(own, at, len(about)))
        elif not OF_PLAY.search(sentence.text):
            _take_in_part(dossier, sentence, facts, own, is_named=is_named)


def _take_in_part(
    dossier: Dossier, sentence: Sentence, facts: list[Fact], own: list[Fact], *, is_named: bool
) -> None:
    """Of a sentence with unread words, a little is sure. The rest of what it says is in doubt."""
    unread = _unread(facts)
    is_plain = not re.search(r"\d", unread) and GUARDS.isdisjoint(unread.lower().split())
    opens_with_it = is_named and any(x.kind == "reference" for x in facts[:1])
    sure = [
        fact
        for fact in own
        if fact.kind in ("page", "private")
        or (is_plain and fact.kind == "default" and _stands_alone(fact, facts))
        or (is_plain and fact.kind == "list" and opens_with_it and not dossier.has("number"))
    ]
    dossier.facts += sure
    bounds: list[Bearing] = ["minimum", "maximum"]
    has_figure = re.search(r"\d", unread) and any(fact.kind == "number" for fact in own)
    said = [x for x in bounds if opens_with_it and (has_figure or any(y.kind == x for y in own))]
    unsettled = {*bearings(sentence.text), *said} - {fact.kind for fact in sure}
    dossier.doubts += [Unclear(x, sentence) for x in sorted(unsettled)]
    is_of_values = any(x.kind in (*_IS_TYPED, "page") for x in facts) or " value" in sentence.text
    if is_of_values or SAYS_EACH_HAS.match(sentence.text):
        dossier.hints.append(sentence)


def _stands_alone(default: Fact, facts: list[Fact]) -> bool:
    """Unlike "start with 2 Oil or the Keeper's Oil", where the unread words go on with it."""
    later = facts[facts.index(default) + 1 :]
    rest = _unread(later)
    goes_on = _unread(later[:1]) or rest.partition(" ")[0] in ("or", "plus", "minus", "times")
    return bool(default.about) and not (goes_on or bearings(_unread(facts)))


def _is_of_each(dossier: Dossier) -> bool:
    return any(
        re.search(r"(?i)\b(?:each|every|all|per)\b|^An? |^\w+s ", x.text) for x in dossier.sentences
    )


def _from_the_tracker(dossiers: list[Dossier], labels: Mapping[str, str]) -> list[Dossier]:
    """The page shows what is tracked and for whom, however the rules come to speak of it."""
    stems = {key(name).removesuffix("s"): each for each in dossiers for name in each.names}
    owned = {key(each.name).removesuffix("s") for each in dossiers if each.owner}
    taken = {*stems, *ANY_PLAYER, *(key(each.owner).removesuffix("s") for each in dossiers)}
    unknown = []
    for label, owner in labels.items():
        stem = key(label).removesuffix("s")
        if stem not in taken and re.fullmatch(r"[^\W\d][\w '-]{2,40}", label):
            unknown.append(Dossier(label, owner, None))
        elif stem in stems and stem not in owned:
            stems[stem].owner = owner
        elif stem in stems and not owner and not _is_of_each(stems[stem]):
            stems[stem].owner = ""  # "The town has a Mood"
    return unknown


def _follows(sentence: Sentence, before: Sentence | None) -> bool:
    return bool(before and before.rule is sentence.rule and not sentence.line.mark)


def _subjects(text: str, named: list[Dossier]) -> list[Dossier]:
    opening = " ".join(text.split()[:4]).lower()
    return [each for each in named if key(each.name) in opening]


def _gathered(
    sentences: Sequence[Sentence], special: tuple[SpecialType, ...], labels: Mapping[str, str]
) -> Iterator[Dossier]:
    declaring = _declarations(sentences, special)
    dossiers = list(dict.fromkeys(each for found in declaring.values() for each in found))
    owned = {key(each.name).removesuffix("s") for each in dossiers if each.owner}
    # "There are a number of Locations in the desert" is of the places, if each player has one.
    dossiers = [
        x for x in dossiers if x.owner or not (x.unread and key(x.name).removesuffix("s") in owned)
    ]
    dossiers += _from_the_tracker(dossiers, labels)
    names = [(name, each) for each in dossiers for name in each.names]
    spelt = tuple(name for name, _ in names)
    last: list[Dossier] = []
    beside: list[Dossier] = []  # named in the last declaration, and declared nowhere
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        text = sentence.text
        places = named_in(text, spelt)
        named = list(dict.fromkeys(names[at][1] for at in places)) if places else []
        if sentence in declaring:
            last = declaring[sentence]
            others = [each for each in named if each not in last]
            for other in others:
                other.hints.append(sentence)  # it may be about this one after all
            if subjects := _subjects(text, others):  # "The Tide has a minimum of 2"
                _take_remark(sentence, subjects, is_named=True)
            beside = [each for each in others if not each.sentences]
        elif named:
            last = named if "tracked" in text.lower() else _subjects(text, named)
            if may_remark(text) or may_declare(text):
                _take_remark(sentence, named, is_named=True)
            if before and _follows(sentence, before) and _NAMES_THAT.match(text):
                _take_remark(before, named, is_named=False)
        elif last and _follows(sentence, before) and may_refer_back(text):
            if may_remark(text):
                also = beside if before in declaring and OF_SEVERAL.match(text) else []
                _take_remark(sentence, last + also, is_named=False)
        else:
            last = []
    yield from dossiers


def read_variables(
    sentences: Sequence[Sentence],
    special_types: tuple[SpecialType, ...],
    conventions: Conventions,
    labels: Mapping[str, str],
) -> list[Variable]:
    """`labels` are the tracker's columns, each with its rows' noun, and its fields, with none."""
    made = cache(lambda special: special.make(sentences))
    return [
        dossier.variable(sentences, made, conventions)
        for dossier in _gathered(sentences, special_types, labels)
        if dossier.has("page", "private", "default")
        or (
            (dossier.owner or dossier.name in labels)
            and (
                dossier.has(*_IS_TYPED)
                or dossier.doubts
                or (dossier.hints and dossier.name in labels)
            )
        )
    ]
