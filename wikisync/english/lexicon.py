"""Every word that has a meaning of its own, by class. A phrase names a class in capitals."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

PUSH, DELAY = "PUSH:", "DELAY:"
MARKERS = (PUSH, DELAY)

_UP_TO_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
NUMBER_WORDS = {word: number for number, word in enumerate(_UP_TO_TWENTY)}
NUMBER_WORDS |= {"thirty": 30, "forty": 40, "fifty": 50}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS = _ORDINALS.split()

# Each sense has a frame of that name. A verb may have several senses.
VERBS = {
    "add": "add|insert|append|prepend|put|place|include|write|attach|paste|readd|re-add",
    "create": "create|enact|introduce|establish|make|propose|adopt|institute|give|define",
    "extend": "extend|prefix|preface|begin",
    "replace": "replace|change|amend|alter|modify|reword|rewrite|re-write|rephrase|update|edit|"
    "revise|correct|substitute|restate|overwrite|swap|swap out|switch|fix|redefine|adjust|rename|"
    "set|make|give|read|become|increase|raise|reduce|decrease|lower",
    "remove": "remove|delete|repeal|strike|strike out|strip|erase|drop|cut|cut out|scrap|abolish|"
    "get rid of|do away with|take out|eliminate|excise|rescind|omit",
    "move": "move|relocate|make|turn|split|split off|convert|promote|demote|transfer",
    "copy": "copy|duplicate",
    "swap": "swap|switch|exchange",
    "rename": "rename|re-name|retitle|re-title|name|call|title",
    "retag": "set|make|mark|change|switch|turn|activate|deactivate|reactivate|enable|disable",
    "tag": "tag|mark|add|append|give|remove",
    "introduce": "amend|modify|change|alter|edit|update|do|make|apply|enact|perform|carry out",
    "strip marker": "remove|strip|delete",
    "carry out": "carry out|follow|execute|perform|apply|obey",
    "set": "set|reset|put|change|become|return|make",
    "increase": "increase|raise|increment|advance|rise|go up",
    "reduce": "reduce|decrease|lower|decrement|fall|drop|go down",
    "give": "give|grant|award|add|pay|put",
    "take": "take|subtract|deduct|remove",
    "gain": "gain|regain|receive|get|lose",
    "clear": "clear|empty",
    "scale": "double|triple|halve|multiply|divide",
    "transfer": "transfer|move",
    "pay": "pay|give|transfer|spend|take|steal",  # with a row as its subject
    "add column": "add|create",
}
# Their subject is what changes: "Ash gains 1 Gold", "its Oil falls by 2".
INTRANSITIVE = frozenset(
    "gain|regain|receive|get|lose|become|return|reset|increase|rise|go up|decrease|fall|drop|"
    "go down|double|halve|read".split("|")
)
_PARTICIPLES = {
    "make": "made", "give": "given", "take": "taken", "write": "written", "rewrite": "rewritten",
    "strike": "struck", "set": "set", "reset": "reset", "put": "put", "cut": "cut", "do": "done",
    "split": "split", "pay": "paid", "read": "read",
}  # fmt: skip
_DOUBLED = "set reset put cut split get drop strip scrap swap tag omit transfer begin".split()

# These change what a sentence does, so nothing takes them as part of a name or passes over them.
GUARDS = frozenset(
    "not no never don't except only unless if but without other besides excluding apart save until "
    "when whenever once provided who whose instead respectively".split()
)

# In lower case these say when or for how long, so they are no part of an unquoted title.
TIMES = frozenset("hours day days week weeks month dynasty today tomorrow".split())

# Any other unknown word that opens a sentence before "the" or "every" is taken for a verb.
NOT_VERBS = GUARDS | frozenset(
    "about against although among around at between by despite during even for from given half "
    "hence here how however like maybe more most much neither of often or over per perhaps plus "
    "quite rather still such than though today twice unlike upon what where whether while why with "
    "yet i we you they it he she there some many".split()
)

# The reader knows these only within fixed phrases, so a game may have its own meaning for them.
IDIOM_NOUNS = frozenset("order orders effect effects place position result time turn copy".split())

_ITEM = (
    "bullet|bullet point|bulletpoint|bullet-point|bullet item|bulleted item|list item|item|step|"
    "entry|point|list entry|bulleted point|numbered step|line item|option|dot point|list element"
)
_SUBITEM = (
    "sub-bullet|subbullet|sub bullet|sub-bullet point|sub-step|substep|sub-item|sub-point|"
    "nested bullet|nested bullet point"
)
_SUBRULE = (
    "subrule|sub-rule|sub rule|subsection|sub-section|subsubrule|sub-subrule|sub-sub-rule|"
    "subheading"
)


def _plurals(nouns: str) -> str:
    return "|".join(re.sub("y$", "ie", noun) + "s" for noun in nouns.split("|"))


def both_numbers(noun: str) -> list[str]:
    """It as a singular and as a plural, whichever it is, with itself last."""
    if noun.endswith("s") and not noun.endswith("ss"):
        return [noun[:-1], re.sub("ies$", "y", re.sub("(ch|sh|ss|x|o)es$", r"\1", noun)), noun]
    return [noun + "s", re.sub("y$", "ies", re.sub("(ch|sh|ss|x|o)$", r"\1es", noun)), noun]


def _nouns(**nouns: str) -> dict[str, str]:
    return {meaning: f"{words}|{_plurals(words)}" for meaning, words in nouns.items()}


_PARTS = _nouns(
    paragraph="paragraph|line|para",
    sentence="sentence",
    item=_ITEM,
    list="list|bullet list",
    table="table",
    row="row",
    column="column",
)

# A class is its words, or a map from each meaning to the words for it.
CLASSES: dict[str, str | Mapping[Any, str]] = {
    # Orders that no frame reads, so that a sentence that opens with one is asked about.
    "ORDER": "select|choose|pick|roll|randomly|secretly|draw|deal|assign|revert|undo|uphold|fail|"
    "idle|unidle|blank|wipe|restore|refund|treat|deem|declare|cancel|discard|destroy|"
    "shuffle|generate|initialise|initialize|renumber|reorder|sort|merge|combine|reinstate|end",
    # Things
    "RULE": {"rule": "rule|§", "section": "section", "subrule": _SUBRULE},
    "RULES": {"rule": "rules", "section": "sections", "subrule": _plurals(_SUBRULE)},
    "SECTION": {
        "Dynastic Rules": "dynastic|dynasty",
        "Core Rules": "core",
        "Appendix": "appendix",
        "Glossary": "glossary",
        "Special Case": "special case",
        "Building Blocks": "building blocks|building block",
    },
    "RULESET": "ruleset|rule set|rules",
    "PART": _PARTS,
    "PIECE": _PARTS
    | _nouns(
        subitem=_SUBITEM,
        words="word|phrase|clause|parenthetical|fragment|string",
        definition="definition|keyword|term|glossary entry|glossary definition",
        text="text|rule text|ruletext|passage|wording|language|statement|content",
    ),
    "EXCERPT": "number|value|part|portion|bit|section|quote|figure",
    "BODY": "text|contents|content|body|wording|entirety|rule text|ruletext|description|body text",
    "DETAILS": "details|statistics|stats|properties|attributes|definition|effect|effects|values",
    "HEADING": _nouns(title="title|name|heading|header"),
    "ACTION": "atomic action|action",
    "INSTANCE": _nouns(
        instance="instance|occurrence|occurence|occurance|use|mention|appearance|usage|reference"
    ),
    "PROPOSAL": "proposal|cfj|call for judgement|call for judgment",
    "TRACKER": "gndt|tracker|gamestate tracker|gamestate tracking page|gamestate page",
    "VALUE": "score|scores|status|value|values|stat|field|number|total|totals|count",
    "QUANTITY": {x: x for x in "cost price limit maximum minimum reward duration".split()},
    "STATE": {"Active": "active", "Inactive": "inactive", "On": "on", "Off": "off"},
    # Describing them
    "CALLED": "called|named|titled|entitled|known as|with the title|with the name|with title|"
    "with name|with the titles|with the heading|under the name|under the title|under the heading|"
    "headed|labelled|labeled|marked",
    "NEW": "new|further|additional|separate|extra|single|blank|empty|unbulleted|non-bulleted|"
    "unnumbered|standalone|short|brief|top-level|top level|full|brand new",
    "NEWLY": "new|newly created|newly-created|newly added|newly-added|just-added|just added|"
    "created|added|newly enacted|just-created|just created",
    "EXISTING": "existing|current|entire|whole|full|complete|remaining|subsequent",
    "BULLETED": "bulleted|bulletted|numbered|bullet point|bullet-point|bulletpoint|bullet pointed|"
    "bullet-pointed|bulletpointed|ordered|unordered",
    "SAID": {
        "this": "this",
        "that": "that|said|the above|the aforementioned|the previous|the preceding|the said",
        "same": "that same|this same|the same|same",
    },
    "EVERY": {False: "all|every|each|any", True: "both"},  # whether there are just two
    "JUST": "immediately|directly|just|right|straight",
    "BEGINS": "begins|begin|starts|start|beginning|starting|opens|opening|began|started",
    "ENDS": "ends|end|ending|finishing|finishes",
    "CONTAINS": "contains|contain|containing|mentions|mention|mentioning|includes|include|"
    "including|has|have",
    "READS": "reads|read|reading|says|say|saying|states|state|stating",
    "APPEARS": "appears|appear|occurs|occur|is used|are used|is found|is mentioned",
    "BELOW": "as follows|as below|thus|like so|as such|as so|like this",
    # Where
    "IN": "in|within|inside|under|on|underneath",
    "TO": "to|into|onto",
    "BESIDE": {
        "after": "after|following|below|beneath|underneath",
        "before": "before|preceding|above|in front of|prior to|ahead of",
    },
    "EDGE": {"end": "end|bottom", "start": "start|beginning|top|front"},
    "THROUGHOUT": "throughout|across|everywhere in|anywhere in",
    "EVERYWHERE": "throughout|globally|everywhere|each time|every time|in all places|"
    "in each place|in all cases|in all instances",
    "BOTH_TIMES": "both times|in both places|in both cases|in both instances",
    "EXCEPT": "except|except for|other than|apart from|besides|but|but not|save for|excluding",
    # Joining and leading in
    "LEAD": "then|also|next|finally|lastly|first|firstly|second|secondly|thirdly|additionally|"
    "furthermore|immediately|please|now|in addition|afterwards|after that|similarly|likewise|"
    "anyway|meanwhile|therefore|accordingly|subsequently|further|simply|in any case|either way|"
    "regardless|effective immediately|in either case|in any event|separately|"
    "moreover|hereby|as well|too|at once|straight away|right away|entirely|completely|"
    "in its entirety|in their entirety|in full|before enacting it|before it is enacted",
    "OPENER": "and|but|so|oh|ok|okay|let 's|let us|i propose that we|i propose to|i propose we|"
    "i propose that|i also propose that|i also propose to",
    "IF": {
        True: "if|should|provided that|provided|only if|if and only if|in the event that|assuming|"
        "but only if|iff|so long as|as long as",
        False: "unless|except if",
    },
    "OTHERWISE": "otherwise|else|if not|if it did not|if it does not|if it didn't|if it doesn't|"
    "if it was not|if it wasn't|failing that",
    "BECAUSE": "since|because|in order to|so as to|to avoid|to prevent|to reflect|as",
    "NOTHING": "does nothing|has no effect|does not do anything|shall have no effect|is void|"
    "will have no effect|shall do nothing|will do nothing|is null and void|is ignored|"
    "is to be ignored|ignored|has no effects|have no effect|doesn't do anything",
    "PASSED": {
        True: "passed|enacted|adopted|successful|pass|passes|enacts|succeeded|succeeds|enact",
        False: "failed|fails|fail|unsuccessful|voted down|rejected",
    },
    "WAS": "is|was|were|are|has|have|has been|have been|gets|had been|had|does|did|do",
    "WASN'T": "isn't|wasn't|weren't|aren't|hasn't|haven't|doesn't|didn't|don't",
    # Amounts
    "COUNT": {number: word for word, number in NUMBER_WORDS.items()},
    "ORDINAL": {number: f"{word}|now-{word}" for number, word in enumerate(ORDINALS, 1)}
    | {-1: "last|final", -2: "penultimate|second-to-last|second to last|second last|next to last"},
    "COMPARATOR": {
        "=": "equal to|exactly",
        "≠": "not|not equal to|other than",
        "<": "lower than|less than|smaller than|fewer than|below|under",
        ">": "higher than|greater than|more than|larger than|above|over",
        "≤": "at most|no more than|no greater than|no higher than|less than or equal to|"
        "lower than or equal to",
        "≥": "at least|no less than|no fewer than|no lower than|greater than or equal to|"
        "higher than or equal to|more than or equal to",
    },
    "OR_BEYOND": {
        "≤": "or lower|or less|or smaller|or fewer|or below",
        "≥": "or higher|or greater|or more|or larger|or later|or above",
    },
}


class Verb(NamedTuple):
    word: str  # as an order has it
    form: Literal["order", "s", "ing", "ed"]


def _stem(word: str) -> str:
    stem = word + word[-1] if word in _DOUBLED else word.removesuffix("e")
    return re.sub("(?<=[^aeiou])y$", "i", stem)


def _forms(verb: str) -> Iterator[tuple[str, Verb]]:
    head, space, rest = verb.partition(" ")
    stem = _stem(head)
    third = stem + "es" if stem.endswith(("i", "ch", "sh", "x", "o")) else head + "s"
    yield verb, Verb(verb, "order")
    yield third + space + rest, Verb(verb, "s")
    yield re.sub("i$", "y", stem) + "ing" + space + rest, Verb(verb, "ing")
    yield _PARTICIPLES.get(head, stem + "ed") + space + rest, Verb(verb, "ed")


@cache
def senses() -> dict[str, list[str]]:
    """Of each verb."""
    found: dict[str, list[str]] = {}
    for sense, verbs in VERBS.items():
        for verb in verbs.split("|"):
            found.setdefault(verb, []).append(sense)
    return found


@cache
def entries() -> dict[str, list[tuple[tuple[str, ...], str, Any]]]:
    """By first word: the words, their class and their meaning."""
    listed: list[tuple[str, str, Any]] = [
        (words, "VERB", verb) for each in senses() for words, verb in _forms(each)
    ]
    for name, members in CLASSES.items():
        meanings = {name: members} if isinstance(members, str) else members
        listed += [
            (x, name, meaning) for meaning, each in meanings.items() for x in each.split("|")
        ]
    found: dict[str, list[tuple[tuple[str, ...], str, Any]]] = {}
    for text, name, meaning in listed:
        words = tuple(text.split())
        found.setdefault(words[0], []).append((words, name, meaning))
    return found


def classes_of(word: str) -> set[str]:
    """Of the word alone, and not of a longer entry that it starts."""
    return {name for words, name, _ in entries().get(word, ()) if len(words) == 1}
