"""Offers a saved campaign the built-in missions as they are today, and remembers a no."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from textual.content import Content

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.campaigns.campaign import MissionSet, built_in_named
from vwtui.store import campaigns
from vwtui.store.campaigns import Campaign
from vwtui.text import quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import key_of
from vwtui.ui.screens.dialogs import Report
from vwtui.writing import write_whole


def built_in_of(campaign: Campaign) -> MissionSet | None:
    """None for a campaign from a player's folder, even one that has a built-in's title."""
    built_in = built_in_named(campaign.info.title)
    is_copy = built_in and all(stored.key in built_in.missions for stored in campaign.missions)
    return built_in if is_copy else None


def _as_played(document: Json) -> Json:
    """Hints change no game."""
    return {**document, "hints": None}


def changed_missions(campaign: Campaign, wanted: MissionSet) -> list[int]:
    """The numbers of those that are new or play differently."""
    stored = campaign.documents
    return [
        number
        for number, (key, document) in enumerate(wanted.missions.items(), 1)
        if _as_played(document) != _as_played(stored.get(key, {}))
    ]


def can_update(campaign: Campaign) -> bool:
    built_in = built_in_of(campaign)
    return bool(built_in and changed_missions(campaign, built_in))


async def offer_update(app: VwtuiApp, campaign: Campaign, *, again: bool = False) -> Campaign:
    """The campaign as the player wants it. After a no, it asks only if told to ask `again`."""
    built_in, name = built_in_of(campaign), campaign.info.name
    if built_in is None or [m.document for m in campaign.missions] == [*built_in.missions.values()]:
        return campaign
    if not (changed := changed_missions(campaign, built_in)):
        with suppress(UserError):  # a read-only database keeps the hints that it has
            return await app.in_store(campaigns.update_missions, name, built_in.missions)
        return campaign
    offer = _offer_id(campaign, built_in)
    if offer in _declined(app.database_path) and not again:
        return campaign
    if await app.push_screen_wait(_question(campaign, changed)) != "update":
        _decline(app.database_path, offer)
        return campaign
    try:
        return await app.in_store(campaigns.update_missions, name, built_in.missions)
    except UserError as error:
        app.complain(error)
        return campaign


def _question(campaign: Campaign, changed: list[int]) -> Report:
    question = (
        f"These missions have changed since you began {quoted(campaign.info.name, 110)}: "
        f"{', '.join(map(str, changed))}.\n\n"
        "An update keeps all your stars, and a game under way goes on as it was. "
        "If you keep the old ones you are not asked again, "
        f"but {key_of('campaign.update')} on the path still updates."
    )
    heading = f"An update for {campaign.info.title}"
    return Report(heading, Content(question), update="Update", keep="Keep the old")


def _offer_id(campaign: Campaign, built_in: MissionSet) -> str:
    """A later change of the missions is another offer."""
    plays = [_as_played(document) for document in built_in.missions.values()]
    return f"{campaign.info.id}:{hashlib.sha256(json.dumps(plays).encode()).hexdigest()[:16]}"


def _declined_file(database: Path) -> Path:
    return database.with_name(f"{database.name}.declined")


def _declined(database: Path) -> list[str]:
    with suppress(OSError, ValueError):
        return _declined_file(database).read_text(encoding="utf-8").split()
    return []


def _decline(database: Path, offer: str) -> None:
    offers = sorted({*_declined(database), offer})
    with suppress(UserError):  # at worst the player is asked once more
        write_whole(_declined_file(database), "\n".join(offers).encode())
