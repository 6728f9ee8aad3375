"""The Textual app. Each game has a folder of its name here, with a `board.py` and a `help.md`."""
