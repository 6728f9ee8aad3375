"""A fuzzer whose inputs are all refused at the door passes, and finds nothing. This makes it fail.

`pytest -m hypothesis -rP` prints how far each one got.
"""

from collections import Counter
from functools import wraps

from hypothesis import settings

half_the_examples = settings(max_examples=settings().max_examples // 2)
"""For a fuzzer whose examples are costly, or which runs for many parameters."""
_goals_of_example = set()


def reached(goal, condition=True):
    """Note that the example which is running has got this far."""
    if condition:
        _goals_of_example.add(goal)


def must_reach(**shares):
    """Goes above `@given`, and names the least share of the examples that must reach each goal.

    Any change to the source's constants draws other examples, so ask for a third of what is usual.
    """

    def decorate(fuzzer):
        run_example, examples = fuzzer.hypothesis.inner_test, []

        @wraps(run_example)
        def counted_example(*args, **kwargs):
            _goals_of_example.clear()
            run_example(*args, **kwargs)
            examples.append(tuple(_goals_of_example))

        @wraps(fuzzer)
        def test(*args, **kwargs):
            examples.clear()
            fuzzer(*args, **kwargs)
            counts = Counter(goal for goals in examples for goal in goals)
            print(f"Of {len(examples)} examples:", {goal: counts[goal] for goal in shares})
            for goal, share in shares.items():
                assert counts[goal] >= share * len(examples), f"too few examples reach {goal!r}"

        fuzzer.hypothesis.inner_test = counted_example
        return test

    return decorate
