from tests.program import call, call_json, refusal
from tests.store.finishing import against, finished, with_friends
from tests.store.saving import begun_campaign


def test_a_new_player_has_a_rating_and_no_games_and_no_file_is_made(db_path):
    shown = call_json("records")
    assert (shown["rating"], shown["quick_match"], shown["games"]) == (1000, "level2", [])
    assert not db_path.exists()


def test_it_lists_every_result_newest_first_and_prints_names_as_text(database):
    finished(database, against("easy"))
    finished(database, against(ticks=9, rated=False), won=False)
    finished(database, with_friends("Zoë \x1b[2J"), won=False)
    begun_campaign(database)
    shown = call_json("records")
    assert [(g["game"], g["opponent"], g["result"], g["kind"]) for g in shown["games"]] == [
        ("virus", "Zoë \x1b[2J", "loss", "friend"),
        ("virus", "level1", "loss", "practice"),
        ("virus", "level3", "win", "rated"),
    ]
    assert [game["rating"] for game in shown["games"]] == [None, None, shown["rating"]]
    assert shown["levels"] == [{"opponent": "level3", "wins": 1, "draws": 0, "losses": 0}]
    assert shown["campaigns"] == [{"name": "Tour", "stars": 2, "of": 9}]
    printed = call("records").stdout
    assert f"Rating {shown['rating']} after 1 rated game." in printed
    assert printed.count("Zoë \\x1b[2J") == 2 and "\x1b" not in printed


def test_a_database_of_0_1_0_has_its_stars_and_no_results(released_database):
    shown = call_json("records")
    assert shown["games"] == [] and [each["name"] for each in shown["campaigns"]] == ["campaign"]


def test_a_file_that_is_no_database_is_named(db_path):
    db_path.write_text("my diary " * 200)
    assert "not a database" in refusal("records")
