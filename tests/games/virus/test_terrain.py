import cmath
import hashlib
import math
from collections import Counter
from itertools import combinations
from statistics import median

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.reach import half_the_examples
from vwtui.errors import UserError
from vwtui.games.virus.maps.terrain import KINDS, generate, kind_for
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import SWARM
from vwtui.games.virus.rules.swarm import ANGRY_RANGE

PLAIN_KINDS = "field", "ring", "islands", "heart", "pass"
"""Those without guns, walls or forts."""
kinds = st.sampled_from(list(KINDS))
team_counts = st.integers(2, 4)
every_kind = pytest.mark.parametrize("kind", KINDS)


def distance(a, b):
    return math.hypot(a.x - b.x, a.y - b.y)


def linked(sites, origin, hop):
    """The cells that hops of at most `hop` lead to from `origin`."""
    found, rest = [origin], set(sites) - {origin}
    for site in found:
        near = {other for other in rest if distance(site, other) <= hop}
        found += near
        rest -= near
    return set(found)


def targets(sites, start):
    return [site for site in sites if site.seat is None and distance(site, start) <= 3]


def guns(sites):
    return [site for site in sites if site.reach > ANGRY_RANGE]


def check_playable(kind, count, teams, seed):
    sites = generate(kind, count, teams, seed)
    starts, neutrals = sites[:teams], sites[teams:]
    assert len(sites) == count - max(0, count % teams - 1)
    assert [site.seat for site in sites] == [*range(teams), *[None] * len(neutrals)]
    assert starts[0].x == min(start.x for start in starts)
    assert {start.garrison for start in starts} == {40}
    assert all(5 <= site.garrison <= 55 and site.size in (1, 2, 3) for site in sites)
    assert all(distance(a, b) >= 2.2 for a, b in combinations(sites, 2))
    beyond = set(sites) - linked(sites, starts[0], 4.8)
    assert all(any(distance(gun, site) <= gun.reach for gun in guns(sites)) for site in beyond)
    if kind != "islands":
        assert linked(sites, starts[0], 3) >= set(starts)
    for start in starts:
        near = targets(sites, start)
        assert len(near) >= min(2, len(neutrals))
        assert not near or min(site.garrison for site in near) + 10 < start.garrison


@half_the_examples
@given(kinds, st.integers(4, 120), team_counts, st.integers())
def test_maps_are_spaced_linked_and_open_with_a_choice(kind, count, teams, seed):
    check_playable(kind, count, teams, seed)


@every_kind
@pytest.mark.parametrize("teams", [2, 3, 4])
def test_every_small_count_gives_a_playable_map(kind, teams):
    for count in range(teams, 18):
        check_playable(kind, count, teams, seed=count)


@every_kind
def test_the_largest_maps_have_every_cell(kind):
    teams, cells = (3, 1999) if list(KINDS).index(kind) % 2 else (2, 2000)
    assert len(generate(kind, 2000, teams, 1)) == cells


@half_the_examples
@given(kinds, st.integers(4, 100), team_counts, st.integers())
@example("field", 300, 3, 0)
def test_every_seat_has_the_same_cells_ranges_and_flight_times(kind, count, teams, seed):
    sites = generate(kind, count, teams, seed)

    def turned(site):
        point = complex(site.x, site.y) * cmath.rect(1, math.tau / teams)
        (copy,) = (other for other in sites if abs(complex(other.x, other.y) - point) < 1e-8)
        return copy

    copy = {site: turned(site) for site in sites}
    for site in sites:
        next_seat = None if site.seat is None else (site.seat + 1) % teams
        assert copy[site][2:] == (next_seat, *site[3:])
    for a, b in combinations(sites, 2):
        here, there = distance(a, b), distance(copy[a], copy[b])
        if teams == 3:
            # Ranges and flight times change only at whole distances.
            assert abs(here - round(here)) > 10 * abs(here - there)
        else:
            assert here == there


@half_the_examples
@given(st.sampled_from(PLAIN_KINDS), st.integers(20, 120), team_counts, st.integers())
def test_a_large_cell_lies_a_short_walk_out_of_range(kind, count, teams, seed):
    sites = generate(kind, count, teams, seed)
    in_reach = set().union(*(linked(sites, start, 3) for start in sites[:teams]))
    beyond = set(sites) - in_reach
    shores = [site for site in beyond if any(distance(site, own) <= 4 for own in in_reach)]
    assert all(distance(site, own) >= 3.3 for site in beyond for own in in_reach)
    assert any(cell.size > 1 for shore in shores for cell in linked(sites, shore, 3))


@every_kind
def test_duels_are_wide_and_mostly_small_cells_with_starts_far_apart(kind):
    maps = [generate(kind, 20, 2, seed) for seed in range(15)]
    aspects = [max(site.x for site in sites) / max(site.y for site in sites) for sites in maps]
    assert min(aspects) > 1.1
    assert 1.45 <= median(aspects) <= 1.8
    assert 14 <= median(distance(*sites[:2]) for sites in maps) <= 20
    for sites in maps:
        assert 12.5 <= distance(*sites[:2]) <= 21.5
        assert 2 <= sum(site.size > 1 for site in sites) <= 6
        assert all(site[:2] == (round(site.x, 2), round(site.y, 2)) for site in sites)


@every_kind
def test_seeds_open_differently(kind):
    def opening(sites):
        near = targets(sites, sites[0])
        return tuple(sorted((site.size, site.garrison // 10) for site in near))

    openings = Counter(opening(generate(kind, 20, 2, seed)) for seed in range(40))
    assert len(openings) >= 6
    assert max(openings.values()) <= 16


def chokepoints(sites):
    """The neutral cells without which no hops in range join the two starts."""
    first, second, *neutrals = sites
    return [site for site in neutrals if second not in linked(set(sites) - {site}, first, 3)]


@pytest.mark.parametrize("seed", range(4))
def test_each_kind_has_its_own_character(seed):
    maps = {kind: generate(kind, 40, 2, seed) for kind in KINDS}
    assert not chokepoints(maps["ring"])
    assert any(site.garrison >= 40 for site in chokepoints(maps["pass"]))
    assert maps["islands"][1] not in linked(maps["islands"], maps["islands"][0], 3)
    assert min(maps["heart"], key=lambda site: math.hypot(site.x, site.y)).size == 3
    assert not chokepoints(maps["field"])


def usual_maps(kind, teams):
    counts = range({2: 14, 3: 15, 4: 20}[teams], 31)
    return [generate(kind, count, teams, seed=count) for count in counts]


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_guns_reach_the_islets_but_the_nearest_one_reaches_no_rivals_start(teams):
    for sites in usual_maps("guns", teams):
        islets = set(sites) - linked(sites, sites[0], 3)
        assert {islet.size for islet in islets} == {2}
        assert all(any(distance(gun, i) <= gun.reach for gun in guns(sites)) for i in islets)
        gun = min(guns(sites), key=lambda gun: distance(gun, sites[0]))
        assert all(distance(gun, rival) > gun.reach for rival in sites[1:teams])


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_not_even_an_angry_cell_reaches_over_the_wall(teams):
    for sites in usual_maps("wall", teams):
        open_ground = [site for site in sites if site.defense < 100]
        homeland = linked(open_ground, sites[0], ANGRY_RANGE + 0.5)
        assert len(homeland) * teams == len(open_ground)


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_forts_are_the_only_large_cells_and_stand_apart(teams):
    for sites in usual_maps("forts", teams):
        forts = [site for site in sites if site.size > 1]
        assert {(fort.size, fort.mood, fort.defense) for fort in forts} == {(3, "Stoic", 30)}
        assert len(forts) >= teams
        assert all(distance(a, b) > 3 for a, b in combinations(forts, 2))


@pytest.mark.parametrize("kind", ["guns", "wall", "forts"])
def test_the_rules_deal_each_special_cell(kind):
    dealt = [(c.mood, c.defense, c.attackRange) for c in SWARM.deal(20, 2, 1, kind)]
    assert dealt == [(s.mood, s.defense, s.reach) for s in generate(kind, 20, 2, 1)]
    assert len(set(dealt)) == 2


def test_a_view_does_not_hide_an_angry_guns_range():
    cells = SWARM.deal(20, 2, 1, "guns")
    number, gun = max(enumerate(cells), key=lambda pair: pair[1].attackRange)
    gun.set_mood("Angry")
    battle = Battle(cells, SWARM, None, 1)
    seen = Battle.seen_in(battle.view(0), battle.briefing()).core.cells[number]
    seen.set_mood("Busy")
    assert seen.attackRange == 6.5


def test_a_seed_chooses_the_kind_when_none_is_given():
    assert {kind_for(seed) for seed in range(50)} == set(KINDS)
    for seed in range(10):
        assert generate(None, 20, 2, seed) == generate(kind_for(seed), 20, 2, seed)


@pytest.mark.parametrize(
    ("names", "digest"),
    [(PLAIN_KINDS, "7943cfe14df1"), (("guns", "wall", "forts"), "e7b8afca1dcd")],
)
def test_a_seed_gives_the_same_layout_on_every_python(names, digest):
    places = [
        site[:3] for kind in names for teams in (2, 3, 4) for site in generate(kind, 40, teams, 7)
    ]
    assert hashlib.sha256(repr(places).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("kind", "count", "teams", "message"),
    [
        ("maze", 20, 2, "no kind of map called 'maze'. Choose from field, ring"),
        ("ring", 20, 5, "2, 3 or 4 teams, not 5"),
        ("ring", 2, 3, "3 teams need at least 3 cells, not 2"),
    ],
)
def test_impossible_requests_name_the_cause(kind, count, teams, message):
    with pytest.raises(UserError, match=message):
        generate(kind, count, teams, 1)
