"""Everything that can stop a command.

WikisyncError        the message names the cause and the remedy
  OutsideError       exit 1: the wiki, the network or the disk failed
  UsageError         exit 2: wrong usage, config or input
  Doubt              exit 3: a person must decide
  Conflict           exit 4: a page changed under the plan
"""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from msgspec import Struct

ANYTHING = "*"  # as what a Doubt is `missing`


class WikisyncError(Exception):
    exit_code = 1
    status = "error"
    messages: Sequence[str] = ()  # what else had happened by then, such as a recovery


class OutsideError(WikisyncError):
    pass


class UsageError(WikisyncError):
    exit_code = 2


class Offer(Struct, frozen=True):
    """One way to answer a question."""

    answer: str  # as `--as` takes it
    label: str
    effects: tuple[str, ...] = ()


class Doubt(WikisyncError):
    """Raised wherever going on would be a guess. Inside a step it becomes the plan's question."""

    exit_code = 3
    status = "needs-human"

    def __init__(
        self,
        reason: str,
        *,
        near: Iterable[str] = (),
        answers: Iterable[str] = (),
        missing: str = "",
        offers: Iterable[Offer] = (),
        suggested: str = "",
        unread: Iterable[str] = (),
        is_misquotation: bool = False,
        diff: str = "",
    ) -> None:
        super().__init__(reason)
        self.near = list(near)
        self.diff = diff  # both sides, if it is an overlap of two edits
        self.offers = list(offers)
        self.answers = list(answers) or [each.answer for each in self.offers]
        if not self.offers:
            self.offers = [Offer(x, x[:1].upper() + x[1:].replace("-", " ")) for x in self.answers]
            self.offers += [Offer(x, f"Use “{x}”") for x in self.near]
        self.suggested = suggested  # the likeliest answer, which only a person may pick
        self.unread, self.is_misquotation = list(unread), is_misquotation
        # The name or quotation that was not found: an earlier open step may be about to supply it.
        self.missing = missing


class Conflict(WikisyncError):
    exit_code = 4
    status = "conflict"

    def __init__(self, reason: str, diff: str = "") -> None:
        super().__init__(reason)
        self.diff = diff


def near_matches(wanted: str, known: Iterable[str]) -> list[str]:
    """Suggestions for a person. Nothing is ever chosen from these."""
    by_key = {name.casefold(): name for name in known if name}
    key = wanted.casefold()[:200]
    close = get_close_matches(key, by_key, n=3, cutoff=0.6)
    containing = [name for name in by_key if key and (key in name or name in key)]
    return [by_key[name] for name in dict.fromkeys(close + containing)][:3]
