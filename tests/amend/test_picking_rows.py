"""Rows picked by a value, and variables that a sentence leaves unsaid."""

import pytest
from games import FolderGame

RULES = """\
= Dynastic Rules =
== Stores ==
Each Sailor has a tracked number of Gold. Each Sailor has a Pack, which is a tracked list of Items.
Each Sailor has a tracked Deck, which is Fore or Aft.
"""
TRACKER = """\
{|
! Sailor !! Gold !! Pack !! Deck !! Seasick
|-
| Ash || 8 || Tar, Rope || Fore || Yes
|-
| Birch || 2 || Net || Aft || Yes
|-
| Cedar || 5 || - || Aft || No
|}
"""
GOLD = {"Ash": "8", "Birch": "2", "Cedar": "5"}


@pytest.fixture
def game(tmp_path):
    return FolderGame(tmp_path, RULES, TRACKER)


@pytest.mark.parametrize(
    ("rows", "picked"),
    [
        ("every Sailor on the Aft Deck", "Birch Cedar"),
        ("each Fore Sailor", "Ash"),
        ("each Seasick Sailor", "Ash Birch"),
        ("Sailors who are not Seasick", "Cedar"),
        ("everyone who is Seasick and has less than 5 Gold", "Birch"),
        ("whoever has the Net in their Pack", "Birch"),
        ("each Sailor with a Rope", "Ash"),
        ("each Sailor with no Pack", "Cedar"),
        ("each Sailor whose Pack is more than 1", "Ash"),
        ("each Sailor without a Rope", "Birch Cedar"),
        ("each Sailor whose Pack is empty", "Cedar"),
        ("each Sailor with at least 3 Gold and at most 7 Gold", "Cedar"),
    ],
)
def test_rows_are_picked_by_what_they_hold(game, rows, picked):
    game.enact(f"Set the Gold of {rows} to 0.")
    assert {x: game.row(x)["Gold"] for x in GOLD} == GOLD | dict.fromkeys(picked.split(), "0")


@pytest.mark.parametrize(
    ("proposal", "row", "column", "value"),
    [
        ("Birch gains a Rope and a Tar.", "Birch", "Pack", "Net, Rope, Tar"),
        ("A Sailor on the Aft Deck gains 1 Gold.", "Cedar", "Gold", "6"),
        ("Remove the Net from every Sailor’s Pack.", "Birch", "Pack", "-"),
        ("In Ash’s Pack, replace the Tar with a Net.", "Ash", "Pack", "Net, Rope"),
        ("Replace Tar with Net in every Sailor’s Pack.", "Cedar", "Pack", "-"),
        ("Give a Net to each Sailor who doesn’t have one.", "Birch", "Pack", "Net"),
        ("Give a Net to each Sailor who doesn’t have one.", "Cedar", "Pack", "Net"),
        ("Ash pays Birch and Cedar 2 Gold each.", "Ash", "Gold", "4"),
        ("If Cedar has no Pack, give Cedar 1 Gold.", "Cedar", "Gold", "6"),
        ("Set Ash’s Pack to none.", "Ash", "Pack", "-"),
        ("Empty Ash’s Pack.", "Ash", "Pack", "-"),
        ("Move Ash to the Aft.", "Ash", "Deck", "Aft"),
        ("Cedar becomes Seasick.", "Cedar", "Seasick", "Yes"),
        ("Set Ash’s Gold to 1 and Birch’s to 7.", "Birch", "Gold", "7"),
        ("Set Birch’s Gold to Cedar’s.", "Birch", "Gold", "5"),
    ],
)
def test_a_variable_that_goes_unsaid_is_the_only_one_that_fits(game, proposal, row, column, value):
    game.enact(proposal)
    assert game.row(row)[column] == value


@pytest.mark.parametrize(
    ("proposal", "said"),
    [
        ("Every Sailor in Debt gains 1 Gold.", "“Debt” is no value"),
        ("Give 1 Gold to a Sailor on the Aft Deck.", "Birch and Cedar fit that. Who is meant?"),
        ("Give 1 Gold to each Sailor who has one.", "Question on step 1"),
        ("In Birch’s Pack, replace the Tar with a Net.", "Birch's Pack has no Tar"),
        ("Ash pays Birch and Cedar 2 Gold.", "Question on step 1"),
        ("Each Fore Sailor becomes Aft and each Aft Sailor becomes Fore.", "picks rows"),
        ("Give Ash a Sword.", "“Sword” is no value"),
        ("Add Bow and Arrow to Ash’s Pack.", "Is it a whole name"),
        ("Set each Fore Sailor’s Deck to Aft and give each Fore Sailor 1 Gold.", "picks rows"),
        ("Give Ash 2 Gold, set Ash’s Deck to Aft and give Birch 3.", "Question on step 1"),
    ],
)
def test_a_value_that_fits_nothing_or_has_just_changed_is_asked_about(game, proposal, said):
    assert said in game.enact(proposal, code=3).said
    assert game.read("tracker") == TRACKER


LOOSE = """\
{|
! Sailor !! Gold !! Ally !! Job !! Kit !! Hurt
|-
| Ash || 8 || Birch || Cook || Rope || ✓
|-
| Birch || 2 || Ash || Cook, Medic || Rope x2 ||
|-
| Cedar || 5 || Ash || Medic || Map, Net ||
|-
| King || 9 || - || - || - ||
|}
"""


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("each Sailor who is not Ash", "“Ash” is no value"),
        ("each Medic", "Birch's Job has “Cook, Medic”"),
        ("each Sailor without a Rope in their Kit", "Birch's Kit has “Rope x2”"),
        ("each Sailor whose Hurt is Yes", "Ash's Hurt has “✓”"),
    ],
)
def test_a_cell_that_may_mean_the_value_is_not_passed_over(tmp_path, rows, said):
    game = FolderGame(tmp_path, RULES, LOOSE)
    assert said in game.enact(f"Give {rows} 1 Gold.", code=3).said


def test_a_row_that_the_core_rules_leave_out_is_no_player(tmp_path):
    core = "= Core Rules =\n== Court ==\nThe King is not a Sailor.\n"
    game = FolderGame(tmp_path, core + RULES, LOOSE)
    game.enact("Give each Sailor 1 Gold.")
    assert (game.row("Ash")["Gold"], game.row("King")["Gold"]) == ("9", "9")


def test_a_value_of_one_column_may_be_meant_for_another_like_it(tmp_path):
    table = (
        "{|\n! Sailor !! Berth !! Home\n|-\n| Ash || Cove || Reef\n|-\n| Birch || Quay || Cove\n|}"
    )
    said = FolderGame(tmp_path, RULES, table).enact("Move Birch to Reef.", code=3).said
    assert "more than one variable" in said
