"""The routes that start from the player's records."""

from vwtui.games import HEADLINE
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.ladder import daily_map, quick_match
from vwtui.store.records import Records, today
from vwtui.ui import places
from vwtui.ui.base_app import BaseApp
from vwtui.ui.keys import key_of
from vwtui.ui.records.daily import DailyDialog
from vwtui.ui.records.screen import RecordsScreen
from vwtui.ui.routes import games


async def go(app: BaseApp, place: places.Place) -> None:
    records = await app.in_store(Records.read)
    match place:
        case places.Records():
            await app.push_screen(RecordsScreen(records))
        case places.QuickMatch():
            await app.go(places.Play(quick_match(HEADLINE, records.rating.mean)))
            told = f"Rated, against {records.even_level}. {key_of('play.resign')} resigns."
            app.notify(told, markup=False)
        case places.DailyMap():
            if await app.push_screen_wait(DailyDialog(records.daily, today())) == "play":
                day = today()  # the dialog may have been open over midnight
                setup = daily_map(HEADLINE, day)
                save = new_save(app.database_path, setup, f"daily {day:%d %b}")
                await games.play(app, LiveGame(setup, save))
