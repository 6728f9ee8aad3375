import doctest
import math
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vwtui import Cell, OutOfRange, Position, VirusesInsufficient, VirusGame
from vwtui.games.virus import core


def cell(x=0, y=0, colour="Red", reach=3, **fields):
    made = Cell(x, y, colour, reach)
    vars(made).update(fields)
    return made


def game_of(*cells):
    game = VirusGame(2)
    game.cells = list(cells)
    return game


def at(x, y):
    return Position(x, y, 0)


def test_the_core_loads_nothing_heavy():
    code = "import sys, vwtui; print({'textual', 'sqlmodel', 'numpy', 'click'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_examples_in_the_docstrings_and_the_manual():
    page = Path(__file__).parents[3] / "docs" / "virus-wars.md"
    manual = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    for result in (doctest.testmod(core), manual):
        assert result.attempted and not result.failed


class TestPosition:
    def test_starts_bound_for_the_origin(self):
        assert vars(Position(1, 2, 3)) == {"x": 1, "y": 2, "speed": 3, "dx": 0, "dy": 0}

    @pytest.mark.parametrize("speed", [-0.1, math.nan])
    def test_refuses_a_negative_speed(self, speed):
        with pytest.raises(ValueError, match="speed"):
            Position(0, 0, speed)

    def test_move_to_only_sets_the_destination(self):
        point = Position(1, 2, 3)
        point.moveTo(7, -8)
        assert vars(point) == {"x": 1, "y": 2, "speed": 3, "dx": 7, "dy": -8}

    def test_each_axis_moves_on_its_own_and_lands_exactly(self):
        point, path = Position(0, 0, 2), []
        point.moveTo(5, -0.3)
        for _ in range(4):
            point.tick()
            path.append((point.x, point.y))
        assert path == [(2, -0.3), (4, -0.3), (5, -0.3), (5, -0.3)]

    def test_distance_is_euclidean(self):
        assert at(1, 1).distance(at(4, -3)) == 5


class TestCell:
    @pytest.mark.parametrize(("colour", "viruses"), [("Red", 5), ("Mauve", 5), ("None", 0)])
    def test_starts_happy(self, colour, viruses):
        new = Cell(1, 2, colour, 4)
        assert isinstance(new, Position)
        assert (new.mood, new.defense, new.maxDefense, new.speed) == ("Happy", 10, 10, 0.1)
        assert (new.colour, new.viruses, new.attackRange) == (colour, viruses, 4)

    @pytest.mark.parametrize("colour", ["Red", "None"])
    def test_a_tick_grows_and_moves_it(self, colour):
        happy = cell(1, 0, colour, viruses=0)
        happy.tick()
        assert (happy.viruses, happy.x, happy.defense) == (3, 0.9, 10)

    @pytest.mark.parametrize(
        ("mood", "growth", "speed", "most", "next_defense"),
        [("Busy", 8, 0, 5, 9), ("Angry", 6, 0.2, 5, 9), ("Stoic", 6, 0.05, 30, 11)],
    )
    def test_moods(self, mood, growth, speed, most, next_defense):
        changed = cell(1, 0, viruses=20)
        changed.changeMood(mood)
        assert (changed.mood, changed.viruses, changed.defense) == (mood, 0, 10)
        assert (changed.speed, changed.maxDefense) == (speed, most)
        changed.tick()
        assert (changed.viruses, changed.defense, changed.x) == (growth, next_defense, 1 - speed)
        for _ in range(40):
            changed.tick()
        assert changed.defense == most

    @pytest.mark.parametrize(
        ("mood", "viruses", "error"),
        [
            ("Happy", 50, ValueError),
            ("busy", 50, ValueError),
            (None, 50, ValueError),
            ("Sad", 0, ValueError),
            ("Busy", 19, VirusesInsufficient),
        ],
    )
    def test_a_refused_mood_changes_nothing(self, mood, viruses, error):
        unchanged = cell(viruses=viruses)
        with pytest.raises(error):
            unchanged.changeMood(mood)
        assert vars(unchanged) == vars(cell(viruses=viruses))

    @pytest.mark.parametrize(
        ("base", "colour", "viruses", "defense"),
        [
            (4, "Blue", 5, 6),
            (10, "Blue", 5, 0),
            (13, "Blue", 2, 0),
            (15, "None", 0, 0),
            (16, "Red", 1, 0),
            (40, "Red", 25, 0),
        ],
    )
    def test_attack(self, base, colour, viruses, defense):
        attacker, target = cell(viruses=base), cell(3, 0, "Blue")
        attacker.attack(target)
        assert attacker.viruses == 0
        assert (target.colour, target.viruses, target.defense) == (colour, viruses, defense)

    def test_an_attack_out_of_range_changes_nothing(self):
        attacker, target = cell(viruses=99), cell(3.001, 0, "Blue", reach=50)
        with pytest.raises(OutOfRange):
            attacker.attack(target)
        assert (attacker.viruses, target.viruses, target.defense) == (99, 5, 10)

    def test_it_cannot_attack_itself_but_can_attack_its_equal(self):
        attacker, twin = cell(), cell()
        with pytest.raises(ValueError, match="itself"):
            attacker.attack(attacker)
        assert attacker == twin
        attacker.attack(twin)
        assert twin.defense == 5

    def test_a_captured_cell_keeps_its_mood_and_destination(self):
        target = cell(1, 0, "Blue", viruses=20)
        target.changeMood("Stoic")
        target.moveTo(4, 5)
        cell(viruses=99).attack(target)
        kept = target.mood, target.maxDefense, target.dx, target.dy
        assert (target.colour, *kept) == ("Red", "Stoic", 30, 4, 5)

    def test_equality(self):
        assert cell() == cell(colour="Blue", reach=9, maxDefense=1, dx=4)
        for field, value in {"x": 1, "y": 1, "viruses": 6, "defense": 9, "mood": "Busy"}.items():
            assert cell() != cell(**{field: value})
        assert (cell() == at(0, 0)) is False
        assert (cell() == "Red") is False

    def test_a_copy_has_every_field_and_shares_none(self):
        original = cell(1, 2, viruses=70)
        twin = original.copy()
        assert vars(twin) == vars(original)
        twin.tick()
        assert original.viruses == 70

    @given(*[st.integers(0, 60)] * 3)
    def test_an_attack_leaves_no_negative_count(self, base, viruses, defense):
        target = cell(1, 0, "Blue", viruses=viruses, defense=defense)
        cell(viruses=base).attack(target)
        assert target.viruses >= 0 and target.defense >= 0
        assert target.viruses + target.defense == abs(viruses + defense - base)


class TestVirusGame:
    def test_deals_one_red_one_blue_and_neutrals_in_the_square(self):
        cells = VirusGame(200, seed=1).cells
        assert type(cells) is list
        assert sorted(c.colour for c in cells) == ["Blue", *["None"] * 198, "Red"]
        assert {c.attackRange for c in cells} == {3.0}
        assert 9 < max(max(abs(c.x), abs(c.y)) for c in cells) <= 10

    def test_a_seed_decides_the_deal(self):
        assert VirusGame(5, seed=0).cells == VirusGame(5, seed=0).cells != VirusGame(5, 1).cells

    @pytest.mark.parametrize("n", [1, 0, -3])
    def test_needs_two_cells(self, n):
        with pytest.raises(ValueError, match="at least 2"):
            VirusGame(n)

    def test_ticks_every_cell(self):
        game = VirusGame(3)
        game.tick()
        assert [c.viruses for c in game.cells] == [8, 8, 3]

    @pytest.mark.parametrize(
        ("colours", "verdict"),
        [("Red Red", "Red"), ("Red Blue", "None yet..."), ("Red None", "None yet..."),
         ("None None", "None")],
    )  # fmt: skip
    def test_check_victory(self, colours, verdict):
        assert game_of(*(cell(colour=c) for c in colours.split())).checkVictory() == verdict

    def test_action_picks_the_first_cell_within_one_not_the_nearest(self):
        first, nearer = cell(0, 0), cell(1, 0)
        game_of(first, nearer).action(at(1, 0), at(7, 8))
        assert (first.dx, first.dy, nearer.dx) == (7, 8, 0)

    def test_action_attacks_another_cell(self):
        red, blue = cell(viruses=30), cell(3, 0, "Blue")
        game_of(red, blue).action(at(0, 0), at(3, 1))
        assert (blue.colour, blue.viruses, red.viruses) == ("Red", 15, 0)

    def test_action_turns_the_same_cell_busy(self):
        red = cell(viruses=30)
        game_of(red).action(at(0, 0), at(0.5, 0))
        assert (red.mood, red.viruses) == ("Busy", 10)

    @pytest.mark.parametrize(
        ("first", "second"), [((1.01, 0), (5, 0)), ((0, 0), (5, 0)), ((0, 0), (0, 0))]
    )
    def test_action_does_nothing_when_it_misses_or_is_refused(self, first, second):
        game = game_of(cell(), cell(5, 0, "Blue"))
        game.action(at(*first), at(*second))
        assert [vars(c) for c in game.cells] == [vars(cell()), vars(cell(5, 0, "Blue"))]


def test_a_distance_rounds_alike_on_every_python():
    assert Cell(0, 0, "Red", 21.65).reaches(Cell(12.99, 17.32, "Blue", 4))
