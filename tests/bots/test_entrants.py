import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import mostly
from tests.reach import must_reach, reached
from tests.windows import NO_MODES, skip_on_windows
from vwtui.bots.entrants import as_typed, resolve_entrants, split_command
from vwtui.errors import UserError
from vwtui.game import Entrant
from vwtui.games import rules_of


def resolve(*bots):
    return resolve_entrants(rules_of("virus"), [Entrant("", bot) for bot in bots])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "mine.py", "a=b.py", "script", "program":
        (tmp_path / name).touch()
    (tmp_path / "program").chmod(0o755)


def test_each_bot_gets_a_name_that_spells_it_again():
    entrants = resolve(
        "Easy", "easy", "easy-3=idle", "easy", "mine.py", "a=b.py", "exec:./program x.sh a=1"
    )
    names = ["easy", "easy-2", "easy-3", "easy-4", "mine", "a=b", "x"]
    assert [entrant.name for entrant in entrants] == names
    assert resolve(*map(as_typed, entrants)) == entrants


def test_a_command_is_split_as_a_shell_would_and_no_more(monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, "/home/me")
    words = split_command("exec:~/bot 'a b' $X; c")
    assert words == ["/home/me/bot", "a b", "$X;", "c"]


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        (["a=easy", "a=idle"], "'a' is given twice"),
        (["=easy"], "no name before"),
        (["eazy"], "did you mean easy?"),
        (["missing.py"], "no bot file 'missing.py'"),
        (["exec:"], "needs a command"),
        (["exec:sh 'open"], "No closing quotation"),
        (["exec:no-such-program"], "no such program"),
        (["exec:./script"], "not executable"),
        (["exec:program"], "write exec:./program"),
        (["x" * 81 + "=easy"], "longer than 80"),
        (["exec:./program " + "x" * 10_000], "longer than 10,000"),
    ],
)
def test_a_mistake_is_named(bots, cause):
    skip_on_windows(NO_MODES, when=cause == "not executable")
    with pytest.raises(UserError, match=re.escape(cause)):
        resolve(*bots)


SCRAPS = st.sampled_from(["exec:", "=", "easy", ".py", "~", "'", "\0", "sh "]) | st.text()
NONSENSE = st.lists(SCRAPS, max_size=4).map("".join)
BOTS = st.sampled_from(["easy", "mine.py", "./a=b.py", "exec:./program", "exec:sh script"])
NAMES = st.just("") | NONSENSE.map("{}=".format)


@must_reach(named=0.1)
@given(st.tuples(NAMES, mostly(BOTS, NONSENSE), mostly(st.just(""), NONSENSE)))
def test_any_text_is_a_named_bot_or_is_refused(parts):
    try:
        (entrant,) = resolve("".join(parts))
    except UserError:
        return
    reached("named")
    assert entrant.name
    assert entrant.bot
