import pytest

from tests.store.saving import (
    MISSIONS,
    Sitting,
    begun_campaign,
    delete_save,
    find_save,
    mission_worth,
    rename_save,
    replayed,
    saved,
    sql,
    tries,
    try_mission,
)
from vwtui.errors import UserError
from vwtui.match.records import Damaged
from vwtui.match.setup import Setup
from vwtui.store.campaigns import (
    Attempt,
    UnderWay,
    create_campaign,
    list_campaigns,
    mission_of,
    open_campaign,
    rename_campaign,
    update_missions,
)
from vwtui.store.catalogue import Catalogue
from vwtui.store.names import NameInUse, NoSuchName
from vwtui.store.saves import check_save, open_save, to_resume
from vwtui.store.transfer import copy_campaign


def standing(database, name="Tour"):
    missions = open_campaign(database, name).missions
    return [(m.key, m.stars, m.best_ticks, m.unlocked) for m in missions]


def under_way(database):
    return open_campaign(database, "Tour").info.left_at


def finish(database, key, ticks, stars):
    attempt = Attempt(open_campaign(database, "Tour").info.id, key)
    sitting = Sitting.new(database, key, mission_worth(stars, ticks), attempt=attempt)
    return sitting.save().play(ticks).save()


def test_a_new_campaign_holds_its_missions_and_unlocks_the_first(database):
    created = create_campaign(database, "Tour", "virus", "The tour", MISSIONS)
    assert created == open_campaign(database, "Tour")
    assert {mission.key: mission.document for mission in created.missions} == MISSIONS
    assert [mission.unlocked for mission in created.missions] == [True, False, False]
    assert (created.info.mission_count, created.info.won, created.info.under_way) == (3, 0, ())


def test_names_are_unique(database):
    made = [create_campaign(database, None, "virus", "Tour", MISSIONS).info.name for _ in "ab"]
    assert made == ["Tour", "Tour-2"]
    with pytest.raises(NameInUse):
        create_campaign(database, "Tour", "virus", "", MISSIONS)
    with pytest.raises(UserError, match="already a campaign"):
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
    assert (info.won, info.stars, info.left_at) == (1, 3, None)


def test_unrated_a_win_is_one_star_and_a_loss_none(database):
    campaign_id = create_campaign(database, "Tour", "virus", "", MISSIONS).info.id
    bots = Setup.for_bots("virus", 1, {"rules": "standard", "ticks": 60}, ["normal", "idle"])
    saved(database, "lost", 60, bots.taken_over(1), attempt=Attempt(campaign_id, "first"))
    assert open_campaign(database, "Tour").info.stars == 0
    passive = Setup.for_bots(
        "virus", 1, {"rules": "standard", "ticks": 60}, ["idle", "idle"]
    ).taken_over(0)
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
    Catalogue(database).delete("campaign", "Tour")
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


def test_each_mission_keeps_its_latest_try_until_that_is_over(database):
    begun_campaign(database)
    try_mission(database, "first", 2)
    assert tries(database) == [("first", 2), ("second", 7)]
    try_mission(database, "first", 1)
    assert tries(database) == [("first", 1), ("second", 7)]
    finish(database, "first", 3, stars=3)
    assert tries(database) == [("second", 7)]


def test_a_copy_has_the_stars_and_the_tries_and_then_goes_its_own_way(database):
    playing = begun_campaign(database)
    try_mission(database, "first", 2)
    original = open_campaign(database, "Tour")
    copy = copy_campaign(database, original, "Ann")
    assert copy.missions == original.missions and tries(database, "Ann") == tries(database)
    second = copy.info.try_at("second").save_name
    assert replayed(database, second) == playing.states
    Sitting.resume(database, second).play(2).save()
    saved(database, "won", 4, mission_worth(3, 4), attempt=Attempt(copy.info.id, "first"))
    assert open_campaign(database, "Tour") == original
    Catalogue(database).delete("campaign", "Tour")
    delete_save(database, "second")
    assert (standing(database, "Ann")[0][1], tries(database, "Ann")) == (3, [("second", 9)])
    assert Catalogue(database).check()[1] == []


def test_a_copy_opens_where_the_original_would(database):
    begun_campaign(database)
    try_mission(database, "third", 2)
    delete_save(database, "second")
    finish(database, "first", 3, stars=3)
    copy = copy_campaign(database, open_campaign(database, "Tour"), "Ann")
    assert (copy.next_to_play, to_resume(database, None)) == (1, copy.info)
    assert tries(database, "Ann") == [("third", 2)]


def test_a_copy_that_fails_leaves_the_campaign_that_it_would_replace(database):
    begun_campaign(database)
    other = create_campaign(database, "Ann", "virus", "", MISSIONS)
    sql(database.path, "UPDATE games SET setup = x'00' WHERE name = 'second'")
    with pytest.raises(Damaged, match="save 'second'"):
        copy_campaign(database, open_campaign(database, "Tour"), "Ann", replace=True)
    assert open_campaign(database, "Ann") == other


def test_only_playing_or_saving_under_a_name_changes_the_order(database):
    begun_campaign(database)
    saved(database, None, 3)
    saved(database, "latest", 3)
    before = Catalogue(database).rows()
    for name in ("first", "second", "virus-1"):
        Sitting.resume(database, name).save({"zoom": 2})
    update_missions(database, "Tour", MISSIONS)
    assert Catalogue(database).rows() == before
    Sitting.resume(database, "virus-1").save_as("kept")
    assert to_resume(database, None).name == "kept"
    Sitting.resume(database, "second").play(1).save()
    assert to_resume(database, None).name == "second"
