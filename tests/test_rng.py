import random

from vwtui.rng import Rng, derive_seed


def test_it_is_splitmix64():
    rng = Rng(0)
    assert [rng.next64(), rng.next64()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_its_one_integer_is_its_whole_state():
    rng = Rng(5)
    rng.shuffle(list(range(30)))
    twin = Rng(rng.state)
    assert [rng.random(), rng.getrandbits(100)] == [twin.random(), twin.getrandbits(100)]


def test_derived_seeds_differ_and_fit_a_java_int():
    seeds = {derive_seed(1, "bot", seat) for seat in range(100)}
    assert len(seeds) == 100 and all(0 <= seed < 2**31 for seed in seeds)


def test_the_quick_draws_are_those_of_the_standard_methods():
    quick, usual = Rng(5), Rng(5)
    for count in range(1, 70):
        options, weights = range(count), [n % 7 + 0.1 for n in range(count)]
        assert quick.choice(options) == random.Random.choice(usual, options)
        assert [quick.weighted_choice(options, weights)] == usual.choices(options, weights)
