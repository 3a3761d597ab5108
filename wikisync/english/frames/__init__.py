"""A frame for each sense of a verb. It says which slots it needs, not where they stand."""

from wikisync.english.frames import adding, changing, giving, rearranging, replacing

__all__ = ["adding", "changing", "giving", "rearranging", "replacing"]
