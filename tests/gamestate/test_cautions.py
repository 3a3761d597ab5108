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
        (f"{NUMBER} Wicks are thirsty, so a lamp needs its Oil to stay over 2.", ("4", "6"), "3",
         "1"),
        (f"{NUMBER} No Keeper may gain Oil beyond twenty.", ("4", "6"), "19", "21"),
        (f"{NUMBER} The Oil has a minimum of 3.", ("4", "6"), "3", "2"),
        (f"{LIST} A cellar has space for three Casks of Oil.", ("Red", "Tan"), "Red, Tan",
         "Red, Tan, Red, Tan"),
        (f"{LIST} Coopers make just these Casks, by old custom - Red, Tan and Oak - and sell them.",
         ("Red", "Tan"), "Oak, Red", "Elm"),
        ("Each Keeper has a tracked Oil. Lamps burn Cod, Rape or Olive.", ("Cod", "Rape"), "Olive",
         "Tallow"),
        ("Each Keeper has a tracked Oil, which is anything but Tar or Pitch.", ("Cod", "Rape"),
         "Rape", "Tar"),
        ("Each Keeper has a tracked Oil, which is a word.", ("Cod", "Rape"), "Olive", "Cod liver"),
        (f"{NUMBER} Keepers never have the same Oil.", ("4", "6"), "5", "6"),
        ("Each Keeper has an Oil, a tracked odd number.", ("3", "7"), None, "4"),
        ("Each Keeper has an Oil, a tracked list of Casks in which no Cask comes twice.",
         ("Red", "Tan"), "Tan", "Red, Red"),
        ("Each Keeper has an Oil, which is tracked text. Oils stay inside 8 letters.",
         ("Linseed", "Rape"), "Olive", "Cod liver"),
        (f"{NUMBER} A Keeper needs at least one Oil about them.", ("4", "6"), "2", "0"),
        (f"{LIST} The cellar is small. The rack takes up to three.", ("Red", "Tan"), "Red, Tan",
         "Red, Tan, Red, Tan"),
        (f"{LIST} Here is each Cask that exists.\n* Red\n* Tan\n* Oak", ("Red", "Tan"), "Oak",
         "Elm"),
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


@pytest.mark.parametrize(
    "sentence",
    [
        "A Keeper with at least 9 Oil is Flush.",
        "A Keeper whose Oil is over nine is Flush.",
        "A new lamp costs 9 Oil.",
        "At dusk, the Warden must add 9 to each Keeper's Oil.",
        "A whale yields 2 Bone and 9 Oil.",
        "The Oil Price is a publicly tracked integer of at most 9.",
        "Oil keeps for 9 days.",
        "As a daily action, a Keeper may trade 9 Oil for a Wick.",
    ],
)
def test_a_threshold_a_price_or_a_time_is_no_bound(tmp_path, sentence):
    game = game_with(tmp_path, f"{NUMBER} {sentence}", "2", "4")
    game.run("tracker set Ash Oil 30 --yes")
    assert game.row("Ash")["Oil"] == "30"


@pytest.mark.parametrize(("plural", "singular"), [("Torches", "Torch"), ("Ferries", "Ferry")])
def test_a_limit_may_name_the_variable_in_the_singular(tmp_path, plural, singular):
    rule = f"Each Keeper has a tracked list of {plural}. A Keeper cannot own one {singular} twice."
    tracker = f"{{|\n! Keeper !! {plural}\n|-\n| Ash || Red, Tan\n|}}\n"
    game = FolderGame(tmp_path, f"= Dynastic Rules =\n== Stores ==\n{rule}\n", tracker)
    game.run(f"tracker set Ash {plural} Red,Oak --yes")
    assert "twice" in game.run(f"tracker set Ash {plural} Red,Red --yes", code=3).said


@pytest.mark.parametrize("opening", ["The coast has a Fog, which", "The coast's Fog"])
def test_what_a_single_owner_has_is_the_field_of_that_name(tmp_path, opening):
    rule = f"{opening} is a publicly tracked integer from 0 to 5."
    game = FolderGame(tmp_path, f"= Dynastic Rules =\n== Coast ==\n{rule}\n", "Fog: 2\n")
    assert "at most 5" in game.run("tracker set Fog 6 --yes", code=3).said


def test_a_row_that_is_there_twice_does_not_hold_up_another(tmp_path):
    game = game_with(tmp_path, f"{NUMBER} Oil peaks at 40.", "2", "4\n|-\n| Birch || 4")
    game.run("tracker set Ash Oil 41 --as 1=anyway --yes")
    assert game.row("Ash")["Oil"] == "41"
