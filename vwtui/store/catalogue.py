"""Games and campaigns as one collection, and the JSON that `vwtui saves` prints."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Literal

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.store import campaigns, saves, transfer
from vwtui.store.campaigns import CampaignInfo, list_campaigns
from vwtui.store.database import Database
from vwtui.store.names import check_name
from vwtui.store.rated import protect, rated_under_way, rename_game
from vwtui.store.saves import SaveInfo, list_saves
from vwtui.store.tables import CampaignRow, GameRow, ListedRow

Kind = Literal["game", "campaign"]
Entry = SaveInfo | CampaignInfo
_TABLES: dict[Kind, type[ListedRow]] = {"game": GameRow, "campaign": CampaignRow}


def kind_of(entry: Entry) -> Kind:
    return "campaign" if isinstance(entry, CampaignInfo) else "game"


class Catalogue:
    """What the command `vwtui saves` and the screen of saved games do, for both kinds."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def entries(self) -> list[Entry]:
        """Lists the games and campaigns, newest first."""
        entries: list[Entry] = [*list_saves(self.database), *list_campaigns(self.database)]
        return sorted(entries, key=attrgetter("written"), reverse=True)

    def rows(self) -> list[Json]:
        entries = self.entries()
        names = {info.id: info.name for info in entries if isinstance(info, CampaignInfo)}
        return [
            _campaign_row(info) if isinstance(info, CampaignInfo) else _game_row(info, names)
            for info in entries
        ]

    def kind_of(self, name: str, *, campaign: bool) -> Kind:
        """Says what `name` names. If both kinds have it, `campaign` chooses between them."""
        with self.database.reading() as session:
            only_campaign = CampaignRow.named(session, name) and not GameRow.named(session, name)
            kind: Kind = "campaign" if campaign or only_campaign else "game"
            _TABLES[kind].find(session, name)
        return kind

    def details(self, name: str, *, campaign: bool) -> Json:
        if self.kind_of(name, campaign=campaign) == "game":
            return self._game_details(name)
        opened = campaigns.open_campaign(self.database, name)
        missions = [
            {"key": m.key, "stars": m.stars, "best_ticks": m.best_ticks, "unlocked": m.unlocked}
            for m in opened.missions
        ]
        under_way = [
            {"mission": each.key, "save": each.save_name, "tick": each.tick}
            for each in opened.info.under_way
        ]
        return {
            **_campaign_row(opened.info),
            "view": {"missions": missions, "under_way": under_way},
        }

    def delete(self, kind: Kind, name: str) -> None:
        """Delete a game or a campaign. A campaign's games stay, as games of no campaign."""
        with self.database.writing() as session:
            if kind == "game":
                protect(session, name)
            session.delete(_TABLES[kind].find(session, name))

    def rename(self, kind: Kind, name: str, new_name: str, *, replace: bool = False) -> str:
        """Returns the new name as it is stored. A campaign is never replaced."""
        if kind == "campaign":
            campaigns.rename_campaign(self.database, name, new_name)
        else:
            with self.database.writing() as session:
                rename_game(session, GameRow.find(session, name), new_name, replace=replace)
        return check_name(new_name)

    def copy(self, kind: Kind, name: str, new_name: str, *, replace: bool = False) -> str:
        """Returns the copy's name as it is stored."""
        if check_name(new_name) == check_name(name):
            raise UserError("a copy needs a name of its own")
        if kind == "game":
            transfer.copy_save(self.database, name, new_name, replace=replace)
        else:
            campaign = campaigns.open_campaign(self.database, name)
            transfer.copy_campaign(self.database, campaign, new_name, replace=replace, spare=True)
        return check_name(new_name)

    def export(
        self, kind: Kind, name: str, path: Path, *, overwrite: bool, prints: bool = False
    ) -> str | None:
        """Write an export. Returns a warning if a part was left out."""
        export = transfer.export_save if kind == "game" else transfer.export_campaign
        return export(self.database, name, path, overwrite=overwrite, prints=prints)

    def check(self) -> tuple[int, list[Json]]:
        """How many saves were checked, and what is wrong with them or with the file."""
        problems: list[Json] = []

        def note_failure(kind: str, name: str, test: Callable[[], object]) -> None:
            try:
                test()
            except UserError as error:
                problems.append({"kind": kind, "name": name, "problem": str(error)})

        file = str(self.database.path)
        note_failure("database", file, partial(self.database.check_file, indexes_too=True))
        try:
            rows = self.rows()
        except UserError as error:
            return 0, problems or [{"kind": "database", "name": file, "problem": str(error)}]
        for row in rows:
            test = saves.check_save if row["kind"] == "game" else campaigns.check_campaign
            note_failure(row["kind"], row["name"], partial(test, self.database, row["name"]))
        return len(rows), problems

    def _game_details(self, name: str) -> Json:
        opened = saves.open_save(self.database, name)
        setup = opened.setup
        game = setup.rules.load(opened.moment.snapshot["game"])
        names = {info.id: info.name for info in list_campaigns(self.database)}
        return {
            **_game_row(opened.info, names),
            "tick": game.tick,
            "seed": None if rated_under_way(self.database, name) else setup.seed,
            "players": [
                {"seat": seat, "name": entrant.name, "bot": entrant.bot, "person": entrant.person}
                for seat, entrant in zip(game.seats, setup.entrants, strict=True)
            ],
            "warning": opened.warning,
            "view": game.describe(),
        }


def _game_row(info: SaveInfo, campaign_names: dict[int, str]) -> Json:
    origin = campaign = None
    if info.origin_name is not None:
        origin = {"name": info.origin_name, "tick": info.origin_tick or 0}
    if info.attempt and info.attempt.campaign_id in campaign_names:
        campaign = {"name": campaign_names[info.attempt.campaign_id], "mission": info.attempt.key}
    return {
        "name": info.name,
        "game": info.game,
        "tick": info.tick,
        "updated": info.updated.isoformat(timespec="microseconds"),
        "kind": "game",
        "result": info.result,
        "origin": origin,
        "campaign": campaign,
    }


def _campaign_row(info: CampaignInfo) -> Json:
    playing = next(iter(info.under_way), None)
    return {
        "name": info.name,
        "game": info.game,
        "tick": playing.tick if playing else 0,
        "updated": info.updated.isoformat(timespec="microseconds"),
        "kind": "campaign",
        "title": info.title,
        "missions": info.mission_count,
        "won": info.won,
        "stars": info.stars,
        "under_way": playing and {"mission": playing.key, "save": playing.save_name},
    }
