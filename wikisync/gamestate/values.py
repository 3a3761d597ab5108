"""The kinds of value that a variable can hold. Values travel as text, spelled as the rules do."""

from collections.abc import Sequence

from wikisync.patterns import regex
from wikisync.wikitext.members import Members, is_none
from wikisync.wikitext.visible import key, plain

_INTEGER = regex(r"[-+]?(?:[0-9]{1,18}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5})")
_WITH_UNIT = regex(
    r"[$¢-¥₠-₿]? ?([-−+]?\d[\d,]*)(?: ?(?:%|°[CF]?|[^\x00-\x7f\w]+|(?![kKM]\b)[A-Za-z]+\.?"
    r"|(?:/|of|out of) ?\d+|\((?:(?:out )?of \d+|[A-Za-z ]+)\)))?"
)
_COUNTED = regex(r"^\d+ ?[x×]? | ?\(?[x×] ?\d+\)?$| \(\d+\)$")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", rf"(?P<month>(?:{'|'.join(_MONTHS)})[a-z]*)\.?"
_DATES = [
    regex(rf"(?i)(?:\w+day,? )?(?:{form})(?:,? (?:at )?|T)?(?:\d\d?:\d\d(?::\d\d)? ?(?:UTC|Z)?)?")
    for form in (
        r"\d{4}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)(?:[-/.]\d{2,4})?",
        rf"{_DAY}(?: of)? {_MONTH}(?:,? \d{{4}})?",
        rf"{_MONTH} {_DAY}(?:,? \d{{4}})?",
    )
]


def integer(text: str) -> int | None:
    if text.isascii() and text.isdecimal() and len(text) < 19:
        return int(text)
    text = plain(text)
    return int(text.replace(",", "")) if _INTEGER.fullmatch(text) else None


def either(choices: Sequence[str], word: str = "or") -> str:
    return f" {word} ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


class ValueType:
    """Free text. Subclasses narrow it."""

    description = "any text"
    choices: Sequence[str] = ()
    minimum: int | None = None
    maximum: int | None = None
    allows_negative = False
    has_lines = False
    is_list = False

    def bare(self, text: str) -> str:
        """Without a unit or the like, which stays on the page when the value changes."""
        return text

    def spell(self, text: str) -> str | None:
        """The value as it should be written, or None if the variable cannot hold it."""
        return text


class ShortText(ValueType):
    def __init__(self, least: int, most: int) -> None:
        self._least, self._most = least, most
        self.description = f"text of {f'{least} to' if least else 'at most'} {most} characters"

    def spell(self, text: str) -> str | None:
        return text if is_none(text) or self._least <= len(plain(text)) <= self._most else None


class Word(ValueType):
    description = "one word"

    def spell(self, text: str) -> str | None:
        return text if len(plain(text).split()) < 2 else None


TEXTS = (ValueType, ShortText, Word)  # the types that nearly any words fit


class OneOf(ValueType):
    def __init__(self, choices: Sequence[str]) -> None:
        self.choices = choices
        self.description = either([choice or "blank" for choice in choices])

    def spell(self, text: str) -> str | None:
        if "" in self.choices and is_none(text):
            return next((choice for choice in self.choices if choice == text), "")
        exact = [choice for choice in self.choices if choice == text]
        wanted = key(text).removeprefix("the ")
        alike = [x for x in self.choices if key(x).removeprefix("the ") == wanted]
        return next(iter(exact or alike), None)


class Integer(OneOf):
    """A whole number within bounds, or one of a few other values such as `-`."""

    def __init__(
        self, minimum: int | None = None, maximum: int | None = None, others: Sequence[str] = ()
    ) -> None:
        self.minimum, self.maximum, self.choices = minimum, maximum, others
        self.allows_negative = minimum is None or minimum < 0
        name = "a non-negative integer" if minimum == 0 else "an integer"
        bounds = [f"at least {minimum}"] * bool(minimum)
        bounds += [f"at most {maximum}"] * (maximum is not None)
        self.description = either(
            [f"{name} of {' and '.join(bounds)}" if bounds else name, *others]
        )

    def spell(self, text: str) -> str | None:
        number = integer(text)
        if number is None:
            return super().spell(text)
        too_low = self.minimum is not None and number < self.minimum
        too_high = self.maximum is not None and number > self.maximum
        return None if too_low or too_high else str(number)

    def bare(self, text: str) -> str:
        found = None if text.isdecimal() else _WITH_UNIT.fullmatch(text)
        return found[1] if found else text


class Date(ValueType):
    description = "a date, such as 2031-03-14 or 14 March"

    def spell(self, text: str) -> str | None:
        found = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
        if not found:
            return text if is_none(text) else None
        day, month = int(found["day"]), found["month"]
        number = int(month) if month.isdecimal() else _MONTHS.index(month[:3].lower()) + 1
        day, number = (number, day) if number > 12 and "/" in text else (day, number)
        return text if 0 < number <= 12 and 0 < day <= _DAYS[number - 1] else None


class ListOf(ValueType):
    is_list = True

    def __init__(self, members: Sequence[str], most: int | None, noun: str = "") -> None:
        self.members = members  # that it may hold, if the rules list them
        self.noun = noun  # for any one of its members
        self._member, self._most = OneOf(members) if members else ValueType(), most
        self.description = "a list" + f" of at most {most}" * (most is not None)
        self.description += f", each {self._member.description}" * bool(members)

    def spell(self, text: str) -> str | None:
        names = Members(text.replace("\n", "<br>")).names
        spelled = [self._member.spell(_COUNTED.sub("", name)) for name in names]
        if None in spelled or (self._most is not None and len(names) > self._most):
            return None
        return spelled[0] if names == [text] and not _COUNTED.search(text) else text
