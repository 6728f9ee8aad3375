import pytest

from tests.store.saving import (
    MISSIONS,
    Sitting,
    begun_campaign,
    find_save,
    mission_worth,
    saved,
    sql,
)
from vwtui.errors import UserError
from vwtui.match.history.records import Damaged
from vwtui.match.setup import Setup
from vwtui.store.campaigns import (
    Attempt,
    UnderWay,
    create_campaign,
    delete_campaign,
    list_campaigns,
    mission_of,
    open_campaign,
    rename_campaign,
    update_missions,
)
from vwtui.store.names import NameInUse, NoSuchName
from vwtui.store.saves import check_save, delete_save, open_save, rename_save


def standing(database, name="Tour"):
    missions = open_campaign(database, name).missions
    return [(m.key, m.stars, m.best_ticks, m.unlocked) for m in missions]


def under_way(database):
    return open_campaign(database, "Tour").info.under_way


def finish(database, key, ticks, stars):
    attempt = Attempt(open_campaign(database, "Tour").info.id, key)
    sitting = Sitting.new(database, key, mission_worth(stars, ticks), attempt=attempt)
    return sitting.save().play(ticks).save()


def test_a_new_campaign_holds_its_missions_and_unlocks_the_first(database):
    created = create_campaign(database, "Tour", "virus", "The tour", MISSIONS)
    assert created == open_campaign(database, "Tour")
    assert {mission.key: mission.document for mission in created.missions} == MISSIONS
    assert [mission.unlocked for mission in created.missions] == [True, False, False]
    assert (created.info.mission_count, created.info.won, created.info.under_way) == (3, 0, None)


def test_names_are_unique(database):
    made = [create_campaign(database, None, "virus", "Tour", MISSIONS).info.name for _ in "ab"]
    assert made == ["Tour", "Tour-2"]
    with pytest.raises(NameInUse):
        create_campaign(database, "Tour", "virus", "", MISSIONS)
    with pytest.raises(NameInUse):
        rename_campaign(database, "Tour-2", "Tour")
    rename_campaign(database, "Tour-2", "Mine")
    assert [info.name for info in list_campaigns(database)] == ["Mine", "Tour"]


@pytest.mark.parametrize(
    ("missions", "cause"),
    [({}, "1 to 200"), ({str(n): {} for n in range(201)}, "1 to 200"), ({"a\udc80": {}}, "key")],
)
def test_a_bad_campaign_leaves_nothing(database, missions, cause):
    with pytest.raises(UserError, match=cause):
        create_campaign(database, "Tour", "virus", "", missions)
    assert list_campaigns(database) == []


def test_a_win_unlocks_the_next_and_the_best_figures_stay(database):
    begun_campaign(database)
    expected = [("first", 2, 4, True), ("second", 0, None, True), ("third", 0, None, False)]
    assert standing(database) == expected
    finish(database, "first", 6, stars=3)
    finish(database, "first", 3, stars=1)
    finish(database, "first", 1, stars=0)
    assert standing(database) == [("first", 3, 3, True), *expected[1:]]
    [info] = list_campaigns(database)
    assert (info.won, info.stars, info.under_way) == (1, 3, None)


def test_unrated_a_win_is_one_star_and_a_loss_none(database):
    campaign_id = create_campaign(database, "Tour", "virus", "", MISSIONS).info.id
    bots = Setup.for_bots("virus", 1, {"ticks": 60}, ["normal", "idle"])
    saved(database, "lost", 60, bots.taken_over(1), attempt=Attempt(campaign_id, "first"))
    assert open_campaign(database, "Tour").info.stars == 0
    passive = Setup.for_bots("virus", 1, {"ticks": 60}, ["idle", "idle"]).taken_over(0)
    won = Sitting.new(database, "won", passive, attempt=Attempt(campaign_id, "first"))
    won.play(60, orders=True).save()
    assert standing(database)[0] == ("first", 1, 60, True)


def test_the_game_and_its_stars_are_one_transaction(database):
    begun_campaign(database)
    sql(database.path, "CREATE TRIGGER t BEFORE UPDATE ON missions BEGIN SELECT abs(-1 << 63); END")
    with pytest.raises(UserError):
        finish(database, "third", 5, stars=3)
    assert under_way(database) == UnderWay("third", "third", 0)


def test_the_mission_under_way_follows_its_save(database):
    begun_campaign(database)
    Sitting.resume(database, "second").play(2).save()
    rename_save(database, "second", "renamed")
    assert under_way(database) == UnderWay("second", "renamed", 9)
    delete_save(database, "renamed")
    assert under_way(database) is None


def test_branches_and_copies_belong_to_the_mission(database):
    playing = begun_campaign(database)
    rival = Sitting.resume(database, "second")
    playing.play(1).save()
    for go_on in (
        lambda: rival.play(2).save(),
        lambda: Sitting.branch(database, "second", 3).save(),
        lambda: playing.save_as("kept"),
    ):
        name = go_on().writer.name
        campaign, mission = mission_of(database, find_save(database, name).id)
        assert name != "second"
        assert (campaign.info.name, mission.key) == ("Tour", "second")
        assert under_way(database).save_name == name
    saved(database, "plain", 1)
    assert mission_of(database, find_save(database, "plain").id) is None


def test_the_campaign_last_played_comes_first(database):
    playing = begun_campaign(database)
    create_campaign(database, "Later", "zombies", "", MISSIONS)
    playing.play(1).save()
    assert [info.name for info in list_campaigns(database)] == ["Tour", "Later"]


def test_games_outlive_their_campaign_and_join_no_other(database):
    playing = begun_campaign(database)
    delete_campaign(database, "Tour")
    with pytest.raises(NoSuchName):
        open_campaign(database, "Tour")
    create_campaign(database, "Tour", "virus", "", MISSIONS)
    playing.play(1).save()
    check_save(database, "second")
    assert (find_save(database, "second").attempt, under_way(database)) == (None, None)


def test_changed_missions_keep_the_stars_of_those_that_remain(database):
    begun_campaign(database)
    campaign = update_missions(database, "Tour", {"new": {}, "first": {"par": 9}, "third": {}})
    assert campaign.missions[1].document == {"par": 9}
    assert standing(database) == [
        ("new", 0, None, True),
        ("first", 2, 4, True),
        ("third", 0, None, True),
    ]
    assert under_way(database) is None


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE missions SET document = 'x' WHERE campaign_id = 1",
        "UPDATE missions SET stars = 9 WHERE campaign_id = 1",
        "DELETE FROM missions WHERE campaign_id = 1",
    ],
)
def test_a_damaged_campaign_is_named_and_hides_no_other(database, damage):
    for name in ("Hit", "Tour"):
        create_campaign(database, name, "virus", "", MISSIONS)
    sql(database.path, damage)
    assert len(list_campaigns(database)) == 2
    assert len(standing(database)) == 3
    with pytest.raises(Damaged, match="campaign 'Hit'"):
        open_campaign(database, "Hit")


def test_merely_opening_an_earlier_try_leaves_the_later_one_under_way(database):
    begun_campaign(database)
    looking = Sitting.resume(database, "second")
    saved(database, "again", 3, attempt=find_save(database, "second").attempt)
    looking.save()
    assert under_way(database).save_name == "again"
    looking.play(1).save()
    assert under_way(database).save_name == "second"


def test_a_campaign_that_is_opened_as_a_game_is_called_a_campaign(database):
    create_campaign(database, "Tour", "virus", "The tour", MISSIONS)
    with pytest.raises(NoSuchName, match="'Tour' is a campaign"):
        open_save(database, "Tour")
