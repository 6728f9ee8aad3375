"""A daily result keeps its targets and its shape, and a daily map's set-up says that it is one."""

import json
import zlib
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

DAILY_OF_0_2_0 = {"rules": "swarm", "ticks": 1000, "teams": 2, "cells": 20}, [None, "level3"]


def upgrade() -> None:
    op.add_column("results", sa.Column("targets", sa.String, nullable=True))
    op.add_column("results", sa.Column("shape", sa.String, nullable=True))
    # A daily map that is under way still counts for its day, though it has no medals.
    run = op.get_bind().exec_driver_sql
    under_way = "SELECT id, setup, strftime('%Y%m%d', begun) FROM games WHERE result IS NULL"
    for game_id, packed, day in run(under_way).all():
        with suppress(zlib.error, ValueError, LookupError, TypeError, RecursionError):  # damaged
            setup = json.loads(zlib.decompress(packed))
            terms = setup["settings"], [entrant["bot"] for entrant in setup["entrants"]]
            if (str(setup["seed"]), terms) == (day, DAILY_OF_0_2_0):
                marked = zlib.compress(json.dumps(setup | {"targets": []}).encode())
                run("UPDATE games SET setup = ? WHERE id = ?", (marked, game_id))
