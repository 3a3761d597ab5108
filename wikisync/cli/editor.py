"""A step's pages in the person's own editor. What they type is kept until it has been saved."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from wikisync import limits
from wikisync.commands.planning import Options
from wikisync.errors import OutsideError, UsageError
from wikisync.patterns import regex
from wikisync.plan.draft import HAND
from wikisync.plan.handwork import as_saved, hand_edits
from wikisync.plan.model import Excerpt, HandEdit, Handwork
from wikisync.textfiles import read_file, write_file

_MARKER = regex(r"^<!-- wikisync: part (\d+)\b.*-->[ \t]*(?:\n|\Z)", re.M)
_GUIDE = (
    "Edit the wikitext below, and keep each line that starts with “wikisync: part”.",
    "This comment is not saved. Leave the file unchanged or empty to do nothing.",
)


def _commented(text: str) -> str:
    return re.sub("--+>", "→", text)


def _buffer(excerpts: Sequence[Excerpt], brief: str) -> str:
    if len(excerpts) == 1 and not brief:
        return excerpts[0].text.rstrip("\n") + "\n"
    text = "\n".join(["<!--", *([_commented(brief), ""] if brief else []), *_GUIDE, "-->"])
    for number, each in enumerate(excerpts, 1):
        place = _commented(" › ".join(filter(None, [each.sheet.title, each.rule])))
        text += f"\n\n<!-- wikisync: part {number}, {place} -->\n{each.text.rstrip()}"
    return text + "\n"


def _parts(typed: str, count: int) -> list[str]:
    head, *pieces = _MARKER.split(typed)
    is_comment = re.fullmatch(r"\s*(<!--((?!-->).)*-->\s*)?", head, re.S)
    if not is_comment or pieces[::2] != [str(number + 1) for number in range(count)]:
        raise UsageError(
            "The lines that start with “<!-- wikisync: part” say which page each text belongs to. "
            "Keep each of them once and in order, with nothing typed above the first."
        )
    return pieces[1::2]


def resumed(path: Path) -> dict[str, list[HandEdit]]:
    try:
        text = read_file(path, limits.PLAN_BYTES)[0]
        return msgspec.json.decode(text, type=dict[str, list[HandEdit]])
    except msgspec.DecodeError:
        raise UsageError(
            f"{path} is not the .json file that wikisync named for --resume."
        ) from None


def _as_flags(options: Options) -> Iterator[str]:
    for step, answers in options.answers.items():
        for answer in (each for each in answers if each.lower() != HAND):
            yield from ("--as", f"{step}={answer}")


class Editor:
    def __init__(self, folder: Path, *, is_quiet: bool) -> None:
        self._folder, self._is_quiet = folder, is_quiet
        self.kept: list[Path] = []
        self.was_emptied = False

    def edit(self, work: Handwork, brief: str) -> list[HandEdit] | None:
        """None if the file comes back unchanged or empty."""
        text = _buffer(work.excerpts, brief)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".wiki", "typed-", self._folder.resolve())
        with os.fdopen(handle, "w", encoding="utf-8", errors="replace") as file:
            file.write(text)
        path, untouched = Path(name), Path(name).read_bytes()
        self.kept.append(path)
        try:
            self._open(path)
            typed = read_file(path, len(work.sheets) * limits.PAGE_BYTES)[0]
        finally:
            if not path.exists() or path.read_bytes().strip() in (b"", untouched.strip()):
                self.kept.pop().unlink(missing_ok=True)
        self.was_emptied = not typed.strip()
        if self.was_emptied or as_saved(typed, text) == text:
            return None
        parts = _parts(typed, len(work.excerpts)) if _MARKER.search(text) else [typed]
        return hand_edits(work.sheets, list(zip(work.excerpts, parts, strict=True)))

    def _open(self, path: Path) -> None:
        named = (os.environ.get(name, "").strip() for name in ("VISUAL", "EDITOR"))
        editor = next(filter(None, named), "vi" if sys.stdin.isatty() else "")
        if not editor:
            raise UsageError("There is no editor to open. Name one in $VISUAL or $EDITOR.")
        try:
            # Standard output is the JSON's alone.
            done = subprocess.run(
                [*shlex.split(editor), path], stdout=2 if self._is_quiet else None
            )
        except (OSError, ValueError) as error:
            raise UsageError(
                f"The editor “{editor}” cannot be run: {getattr(error, 'strerror', error)}. "
                "Name another in $VISUAL or $EDITOR."
            ) from None
        if done.returncode:
            raise OutsideError(
                f"The editor ended with status {done.returncode}. Nothing was saved."
            )

    def whereabouts(self, options: Options) -> list[str]:
        lines = [f"What you typed is kept in {path}" for path in self.kept]
        if self.kept and options.hand:
            with suppress(OutsideError):
                path = self.kept[-1].with_suffix(".json")
                write_file(path, msgspec.json.encode(options.hand))
                flags = shlex.join(["--resume", str(path), *_as_flags(options)])
                lines.append(f"To go on from there, run this again with {flags}")
        return lines

    def discard(self) -> None:
        while self.kept:
            self.kept.pop().unlink(missing_ok=True)
