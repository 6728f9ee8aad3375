import subprocess

from tests.windows import NO_SHELL, skip_on_windows
from vwtui import text
from vwtui.bots import entrants


def test_a_posix_shell_reads_the_words_back():
    skip_on_windows(NO_SHELL)
    words = ["plain", "it's", 'a "b" $HOME', "a&b;*", ""]
    command = text.shell_command("printf", "%s\\n", *words)
    assert subprocess.check_output(command, shell=True, text=True).splitlines() == words


def test_windows_gets_double_quotes_and_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    words = [r"C:\bots\a.py", "it's", "a&b", 'exec:"my bot"', "C:\\my bots\\", ""]
    expected = r'''C:\bots\a.py "it's" "a&b" "exec:""my bot""" "C:\my bots\\" ""'''
    assert text.shell_command(*words) == expected
    assert entrants.split_command(r'exec:"C:\my bots\a" b\c') == [r"C:\my bots\a", r"b\c"]
