"""The colour-blind palettes, as the three common deficiencies see them."""

from itertools import combinations

import numpy as np
import pytest
from textual.color import Color, rgb_to_lab

from vwtui.ui.themes import COLOUR_BLIND, PALETTES, THEMES

# Machado, Oliveira and Fernandes' model at full severity, for linear RGB.
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def seen(colour, eye):
    rgb = np.array(Color.parse(colour).normalized)
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    linear = np.clip(np.array(EYES[eye]) @ linear, 0, 1)
    rgb = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.array(rgb_to_lab(Color(*np.rint(rgb * 255))))


def closest_pair(theme, eye):
    """The least distance in CIELAB between two teams, or a team and the neutrals or the ground."""
    palette = PALETTES[theme.name]
    pairs = [
        *combinations((*palette.teams, palette.neutral), 2),
        *((team, palette.ground) for team in palette.teams),
    ]
    return min(np.linalg.norm(seen(one, eye) - seen(other, eye)) for one, other in pairs)


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
def test_only_the_colour_blind_palettes_keep_all_teams_apart_for_every_eye(theme):
    closest = {eye: round(closest_pair(theme, eye)) for eye in EYES}
    print(theme.name, closest)
    assert (min(closest.values()) >= 30) == theme.name.endswith(COLOUR_BLIND)
