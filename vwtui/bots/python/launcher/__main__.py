"""Starts a bot's file under any Python, which need not have vwtui installed.

Usage: python THIS_FOLDER BOT ORIGIN CACHE_TAG LIBRARY_FOLDER...

ORIGIN says how that Python was chosen. The last two describe the Python that runs the match.
"""

import json
import site
import sys

if __name__ == "__main__":
    bot, origin, cache_tag, *libraries = sys.argv[1:]
    python = f"{sys.executable} (Python {sys.version.split()[0]}, {origin})"
    if sys.version_info < (3, 11):  # noqa: UP036 - the bot's Python may be older than ours
        refusal = f"a Python bot needs Python 3.11 or later, and was given {python}"
        print(json.dumps({"ready": False, "error": refusal}))
        sys.exit()
    if sys.implementation.cache_tag == cache_tag:  # compiled libraries suit only one version
        for folder in libraries:
            if folder not in sys.path:
                site.addsitedir(folder)

    from vwtui.bots.python.bot_main import main

    main(bot, python)
