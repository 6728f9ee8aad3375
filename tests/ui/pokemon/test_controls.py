"""What clicks and keys do in Pokémon, without a screen."""

import pytest

from tests.ui.driver import person_setup
from vwtui.match.runner import Match
from vwtui.ui.pokemon.controls import Controls
from vwtui.ui.pokemon.graph_map import GraphMap


def stage_match(stage):
    return Match(person_setup("pokemon", None, stage=stage, opponent="nearest"))


@pytest.mark.parametrize("stage", [0, 4, 8, 12])
def test_the_arrows_reach_every_node(stage):
    with stage_match(stage) as match:
        graph_map = GraphMap(Controls(match.game, 0))
    reached, frontier = set(), [None]
    while frontier:
        graph_map.controls.pointed = frontier.pop()
        ways = ((1, 0), (-1, 0), (0, 1), (0, -1))
        found = {graph_map.target_toward(*way) for way in ways} - reached
        reached |= found
        frontier += found
    assert reached >= match.game.graph.nodes.keys()


def test_a_pokemon_keeps_its_letter_when_another_is_caught():
    with stage_match(11) as match:
        controls = Controls(match.game, 0)
        before = dict(controls.keys)
        match.order(0, *controls.send(controls.view.pokemons[2]).orders)
        while match.game.now < 1_500:
            match.play_turn()
    controls.catch_up(match.game)
    after = controls.keys
    assert [before[pokemon] for pokemon in before if pokemon not in after] == ["t"]
    assert all(after[pokemon] == before[pokemon] for pokemon in before if pokemon in after)
    assert sorted(after.values()) == sorted(before.values())
