"""The seam between wikisync and wherever the pages are kept."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from wikisync.errors import OutsideError
from wikisync.plan.model import Page
from wikisync.wiki.summaries import SignedEdit, Summary


class Landing(NamedTuple):
    """How an edit was saved: as it was sent, or together with someone else's."""

    is_merged: bool = False
    parent: int = 0  # the revision that it was made on, if that is known


class Survey(NamedTuple):
    pages: dict[str, Page]
    recent: list[SignedEdit]  # to any page of the wiki, newest first


class Unconfirmed(OutsideError):
    """The edit was sent, and there is no telling yet whether it was saved."""


class Wiki(Protocol):
    name: str

    def read(self, titles: Sequence[str]) -> dict[str, Page]:
        """The pages that exist, as at one instant, under the titles that were asked for."""

    def survey(self, titles: Sequence[str]) -> Survey:
        """The same, with what any wikisync has saved of late."""

    def old_text(self, revision: int) -> str | None:
        """The text of an earlier revision, if it is kept."""

    def missing(self, title: str) -> str:
        """What to tell someone who needs this page and has not got it."""

    def prepare(self, titles: Sequence[str], to_edit: Sequence[str]) -> dict[str, int]:
        """Make sure that editing is allowed, and give the current revisions."""

    def write(self, base: Page, text: str, summary: Summary, *, was_sent: bool) -> Landing:
        """Save once, even if an earlier run may have sent it. Any error but Unconfirmed means
        that nothing has been saved so far."""

    def landing(self, base: Page, text: str, token: str) -> Landing | None:
        """How the edit with this token was saved, if it was. An error if there is no telling."""

    def has_other_save(self, base: Page, token: str) -> bool:
        """Whether some other wikisync has edited the page since this revision."""

    def editors_since(self, base: Page) -> list[str]:
        """Who has edited the page since this revision, as far as is kept."""
