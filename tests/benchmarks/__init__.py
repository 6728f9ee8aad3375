import os

# Or each program that is timed compiles its libraries first, which hides the cost of all else.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
