"""Orders that the map shows without giving them."""

from tests.ui.driver import SMALL, make_app, until
from tests.ui.virus.hands import SIEGE, map_setup
from tests.ui.virus.reading import damage_on, rows_of
from vwtui.games.virus.rules.orders import Attack, Move, Send, SetMood, Supply
from vwtui.match.runner import Match
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.virus.board import VirusBoard
from vwtui.ui.virus.drawn_orders import DrawnOrder


def around(field, cell):
    drawn = field.drawn[cell]
    rows = rows_of(field)[max(0, drawn.rows.start - 2) : drawn.rows.stop + 2]
    return "\n".join(row[max(0, drawn.column - 7) : drawn.column + 8] for row in rows)


async def test_a_board_with_no_player_draws_each_kind_of_order_in_two_looks_and_gives_none():
    setup = map_setup(*SIEGE, rules="swarm")
    board = VirusBoard(Match(setup).game, setup, None)
    before, field = board.game.dump(), board.field

    def drawn(*orders):
        board.controls.drawn_orders = [DrawnOrder(*each) for each in orders]
        board.show()
        assert not damage_on(field)
        return "\n".join(rows_of(field))

    async with make_app(lambda app: app.push_screen(AppScreen())).run_test(size=SMALL) as pilot:
        await until(pilot, lambda: isinstance(pilot.app.screen, AppScreen))
        await pilot.app.screen.mount(board)
        await until(pilot, "R90")
        bare = drawn()
        picture = drawn((Send(0, 2, 0.5), "suggested"))
        assert "→→→" in picture and "•" not in picture and " ½ " in around(field, 0)
        assert "→▶" in around(field, 2)
        picture = drawn((Attack(0, 2), "played", "3t"))
        assert "•••" in picture and "→" not in picture and "(all 3t)" in around(field, 0)
        picture = drawn((SetMood(1, "Stoic"), "suggested"), (Move(1, 2, -1), "played"))
        assert " Stoic " in around(field, 1) and "(walk)" in around(field, 1)
        column, row = field.camera.to_character(2, -1)
        assert rows_of(field)[row][column - 1 : column + 2] == "(×)"
        assert "(cut)" in drawn((Supply(0, None), "played"))
        assert drawn() == bare and board.game.dump() == before
