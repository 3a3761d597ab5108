"""Edit summaries. Each ends in its save's token, so that a page's history says what was saved."""

import hashlib
from typing import NamedTuple

from wikisync.patterns import regex

_CHARACTERS = 480  # MediaWiki cuts at 500, which would lose the token
_MARKUP = regex(r"\[(?=\[)|\](?=\])|/(?=\*)|\*(?=/)|&(?=#?\w+;)")
_WORD_JOINER = "\u2060"  # shows as nothing
_TOKEN = regex(r"\(wikisync ([\w ]+)\)$")
_SECTION = regex(r"/\*\s*(.*?)\s*\*/ *")
_SIGNED = regex(rf"(.*?)(?: \(job (\w+)(?:, (\d+) of (\d+))?\))? {_TOKEN.pattern}")
TAKING_BACK = "Take back the unfinished: "
UNDOING = "Undo: "


def inert_words(words: str) -> str:
    """Summaries render [[links]] and /* sections */, even as entities, so the marks are split."""
    printable = "".join(filter(str.isprintable, " ".join(words.split())))
    return _MARKUP.sub(rf"\g<0>{_WORD_JOINER}", printable)


def job_of(intent: str) -> str:
    """The same for one command, whoever runs it."""
    return hashlib.sha256(intent.encode(errors="replace")).hexdigest()[:8]


class Summary(NamedTuple):
    words: str
    token: str
    section: str = ""  # the one rule that the edit changes
    job: str = ""
    part: tuple[int, int] = (1, 1)  # this page's number in the save, and the number of pages

    def __str__(self) -> str:
        has_link = 0 < len(self.section) < _CHARACTERS / 3
        text = f"/* {inert_words(self.section)} */ " * has_link + inert_words(self.words)
        part = ", {} of {}".format(*self.part) if self.part[1] > 1 else ""
        ending = f" (job {self.job}{part})" * bool(self.job) + f" (wikisync {self.token})"
        room = _CHARACTERS - len(ending)
        return (text if len(text) <= room else text[: room - 1] + "…") + ending


class SignedEdit(NamedTuple):
    """An edit that some wikisync made."""

    page: str
    revision: int
    user: str
    time: str
    summary: Summary


def section_and_words(summary: str) -> tuple[str, str]:
    """MediaWiki opens the summary of an edit to one section with its title."""
    found = _SECTION.match(summary)
    return (found[1], summary[found.end() :]) if found else ("", summary)


def read_summary(text: str) -> Summary | None:
    if not (found := token_in(text) and _SIGNED.fullmatch(section_and_words(text)[1])):
        return None
    words, job, number, count, token = found.groups("")
    return Summary(words, token, "", job, (int(number or 1), int(count or 1)))


def token_in(summary: str) -> str:
    """Empty for an edit that wikisync did not make."""
    found = _TOKEN.search(summary)
    return found[1] if found else ""
