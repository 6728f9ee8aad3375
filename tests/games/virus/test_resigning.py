import pytest

from tests.store.finishing import against, finished, resign
from tests.store.saving import Sitting, mission_worth, replayed, state_of
from vwtui.bots.protocol import parse_turn
from vwtui.errors import Refused, UserError
from vwtui.game import RESIGNATION
from vwtui.games import rules_of
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.rules.orders import Attack, Resign, Supply
from vwtui.match.replay import Commentary
from vwtui.match.runner import Match
from vwtui.store.saves import check_save, read_recording


@pytest.mark.parametrize("rules", ["swarm", "standard", "classic"])
def test_resigning_a_duel_ends_it_and_leaves_the_board_as_it_was(rules):
    battle = Match(against(rules=rules)).game
    cells = battle.cells
    assert "resigned" not in battle.dump()
    battle.apply(0, Resign())
    assert (battle.outcome.winner, battle.outcome.reason) == (1, "Red resigned")
    assert battle.cells == cells
    assert RULES.load(state_of(battle)).outcome == battle.outcome
    with pytest.raises(Refused, match="over"):
        battle.apply(1, Resign())


def test_with_others_left_the_cells_turn_neutral_and_the_game_goes_on():
    battle = Match(against(teams=3)).game
    target = next(n for n in range(len(battle.cells)) if battle.reaches(0, n))
    for order in (Supply(0, target), Attack(0, target), Resign()):
        battle.apply(0, order)
    assert battle.is_out(0) and battle.outcome is None
    assert (battle.cells[0].colour, battle.swarms, battle.supply_lines) == ("None", [], {})
    with pytest.raises(Refused, match="out of the game"):
        battle.apply(0, Resign())
    battle.apply(2, Resign())
    assert (battle.outcome.winner, battle.outcome.reason) == (1, "Green resigned")


def test_resigning_fails_a_mission():
    battle = Match(mission_worth(3, 5)).game
    battle.apply(0, Resign())
    assert battle.outcome.winner == 1


def test_a_resignation_is_in_the_log_and_in_the_replay(database):
    sitting = resign(Sitting.new(database, "three", against(teams=3)).play(2)).play(4).save()
    assert replayed(database, "three") == sitting.states
    finished(database, name="duel")
    check_save(database, "three")
    check_save(database, "duel")


def test_the_replays_remarks_tell_of_a_resignation(database):
    resign(Sitting.new(database, "three", against(teams=3)).play(2)).play(4).save()
    remarks = Commentary(read_recording(database, "three")[1]).at(2)
    assert any(seat == 0 and "resign" in words for seat, _, words in remarks)


def test_neither_a_bot_nor_a_person_in_another_game_can_resign():
    assert parse_turn('{"orders": [{"resign": true}]}', RULES.decode_order).malformed
    with pytest.raises(UserError):
        rules_of("zombies").decode_persons_order(RESIGNATION)
