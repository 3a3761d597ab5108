"""What goes from one row to another is neither made nor lost."""

import pytest
from games import FolderGame

RULES = """\
= Dynastic Rules =
== Stores ==
Each Sailor has a tracked number of Gold. Each Sailor has a Pack, which is a tracked list of Items.
"""
TRACKER = """\
{|
! Sailor !! Gold !! Pack
|-
| Ash || 8 || Tar, Rope, Rope
|-
| Birch || 2 || Net
|}
"""


@pytest.fixture
def game(tmp_path):
    return FolderGame(tmp_path, RULES, TRACKER)


@pytest.mark.parametrize(
    ("proposal", "column", "ash", "birch"),
    [
        ("Transfer all Gold from Ash to Birch.", "Gold", "0", "10"),
        ("Transfer all of Ash’s Gold to Birch.", "Gold", "0", "10"),
        ("Move 3 from Ash’s Gold to Birch’s Gold.", "Gold", "5", "5"),
        ("Move the Tar from Ash’s Pack to Birch’s Pack.", "Pack", "Rope, Rope", "Net, Tar"),
        ("Transfer a Rope from Ash’s Pack to Birch.", "Pack", "Tar, Rope", "Net, Rope"),
    ],
)
def test_whatever_can_be_taken_can_be_moved(game, proposal, column, ash, birch):
    game.enact(proposal)
    assert (game.row("Ash")[column], game.row("Birch")[column]) == (ash, birch)


@pytest.mark.parametrize(
    "proposal",
    [
        "Remove the Rope from Ash’s Pack.",
        "Move all Rope from Ash’s Pack to Birch’s Pack.",
        "Take Rope from Ash’s Pack and give it to Birch.",
    ],
)
def test_one_of_two_alike_is_not_taken_without_asking(game, proposal):
    assert "has Rope 2 times" in game.enact(proposal, code=3).said
    assert game.read("tracker") == TRACKER

    game.enact(proposal, "--as", "1=one")

    assert game.row("Ash")["Pack"] == "Tar, Rope"
