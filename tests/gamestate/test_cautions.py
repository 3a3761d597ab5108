"""Words about a variable that are not understood are never taken to allow a value."""

import pytest
from games import FolderGame

NUMBER = "Each Keeper has a publicly tracked number of Oil."
LIST = "Each Keeper has an Oil, which is a publicly tracked list of Casks."


def game_with(folder, rule, ash, birch):
    tracker = f"{{|\n! Keeper !! Oil\n|-\n| Ash || {ash}\n|-\n| Birch || {birch}\n|}}\n"
    return FolderGame(folder, f"= Dynastic Rules =\n== Stores ==\n{rule}\n", tracker)


@pytest.mark.parametrize(
    ("rule", "shown", "allowed", "doubted"),
    [
        ("Each Keeper has a tracked Oil, an integer shy of nine.", ("4", "6"), None, "9"),
        (f"{NUMBER} Oil peaks at 40.", ("4", "6"), "39", "41"),
        (f"{NUMBER} It bottoms out at two.", ("4", "6"), "50", "1"),
        (f"{NUMBER} The smallest Oil there can be is 1, and 8 is the cap.", ("4", "6"), None, "9"),
        (f"{NUMBER} The lowest possible Oil is 2 and the highest is 8.", ("4", "6"), "8", "9"),
        (f"{LIST} An Oil must not contain over two of them.", ("Red, Tan", "Red"), "Tan",
         "Red, Tan, Ash"),
        (f"{LIST} No Cask leaks. A Keeper cannot keep like Oils together.", ("Red, Tan", "Red"),
         "Red", "Red, Red"),
        (f"{NUMBER} The fullest that a tank of Oil gets is 40.", ("4", "6"), "39", "41"),
        ("Each Keeper has two tracked Stores: Wick and Oil. Both are integers from 1 to 8.",
         ("4", "6"), "8", "9"),
        ("Each Keeper has a tracked Oil. By age, the Oils are Cod, Rape and Olive.",
         ("Cod", "Rape"), "Rape", "Tallow"),
        ("Each Keeper has an Oil, a tracked list of casks where none is ever repeated, not once.",
         ("Red, Tan", "Red"), "Red", "Red, Red"),
        ("Each Keeper has an Oil, a tracked list of up to two casks.", ("Red", "Red"), "Red, Tan",
         "Red, Tan, Ash"),
        ("Each Keeper has a tracked Oil, a word of up to 5 letters.", ("Cod", "Rape"), "Olive",
         "Linseed"),
        ("Each Keeper has a tracked Oil, a phrase of up to 2 words.", ("Cod liver", "Rape"), "Cod",
         "Old cod liver"),
        ("Whichever Oil a Keeper burns is publicly tracked, as Cod or Rape.", ("Cod", "Rape"),
         "Rape", "Olive"),
    ],
)  # fmt: skip
def test_a_value_that_the_rule_may_forbid_is_not_saved(tmp_path, rule, shown, allowed, doubted):
    game = game_with(tmp_path, rule, *shown)
    before = game.pages

    game.run("tracker set Ash Oil --yes", doubted, code=3)
    assert game.pages == before

    if allowed:
        game.run("tracker set Ash Oil --yes", allowed)
        assert game.row("Ash")["Oil"] == allowed


def test_a_figure_that_the_tracker_has_passed_is_no_bound(tmp_path):
    game = game_with(tmp_path, f"{NUMBER} Oil comes in drums of 5.", "2", "12")
    game.run("tracker set Ash Oil 30 --yes")
    assert game.row("Ash")["Oil"] == "30"


def test_names_in_words_that_are_not_understood_declare_nothing(tmp_path):
    rule = "Each Keeper has a tracked Oil, which rotates among Cod, Rape and Olive, but no other."
    game = game_with(tmp_path, rule, "Cod", "Rape")
    said = game.enact("Set Ash’s Oil to Tallow.", code=3).said
    assert "may rule out Tallow for Ash's Oil" in said


def test_a_table_can_give_bounds_and_defaults(tmp_path):
    rule = (
        "Keepers track these:\n{|\n! Store !! Min !! Max !! Default\n|-\n| Oil || 2 || 7 || 3\n|}"
    )
    game = game_with(tmp_path, rule, "4", "6")

    game.run("tracker add Cedar --yes")
    said = game.run("tracker set Ash Oil 8 --yes", code=3).said

    assert game.row("Cedar")["Oil"] == "3"
    assert "an integer of at least 2 and at most 7" in said


def test_adding_to_a_list_is_checked_as_setting_it_is(tmp_path):
    game = game_with(tmp_path, f"{LIST} An Oil must not contain over two.", "Red, Tan", "Red")
    assert "may rule out Red, Tan, Teal" in game.enact("Add Teal to Ash’s Oil.", code=3).said
    game.enact("Remove Tan from Ash’s Oil.")
    assert game.row("Ash")["Oil"] == "Red"


def test_nothing_is_lost_at_a_bound_without_asking(tmp_path):
    game = game_with(tmp_path, "Each Keeper has a tracked Oil, an integer from 0 to 6.", "4", "5")
    said = game.enact("Transfer 2 Oil from Ash to Birch.", code=3).said
    assert "Birch's Oil would be 7, but is a non-negative integer of at most 6" in said
