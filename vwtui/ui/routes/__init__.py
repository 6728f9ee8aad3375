"""The one place that knows which screen leads to which.

Screens are imported as they are first needed, so that the first draws without the others.
"""

from importlib import import_module

from vwtui.errors import UserError
from vwtui.games import rules_of
from vwtui.ui import places
from vwtui.ui.base_app import BaseApp


async def go(app: BaseApp, place: places.Place) -> None:
    match place:
        case places.Menu():
            from vwtui.ui.screens.menu import MenuScreen

            await app.push_screen(MenuScreen())
        case places.Help(game):
            from vwtui.ui.screens.help import HelpScreen

            await app.push_screen(HelpScreen(game))
        case places.NewGame(game):
            from vwtui.ui.new_game.routes import start_new_game

            await start_new_game(app, game)
        case places.SavedGames():
            from vwtui.ui.screens.saves import SavesScreen

            await app.push_screen(SavesScreen())
        case places.Settings():
            from vwtui.ui.screens.settings import SettingsScreen

            await app.push_screen(SettingsScreen())
        case places.Arena():
            from vwtui.ui.arena.screen import ArenaScreen

            await app.push_screen(ArenaScreen())
        case places.Tournament(plan):
            from vwtui.ui.arena.tournament import TournamentScreen

            await app.push_screen(TournamentScreen(plan))
        case places.FriendsPlace():
            from vwtui.ui.routes import friends

            await friends.go(app, place)
        case places.Records() | places.QuickMatch() | places.DailyMap():
            from vwtui.ui.records import routes as records

            await records.go(app, place)
        case places.CampaignPlace():
            if rules_of(place.game).missions is None:  # only a damaged campaign names such a game
                raise UserError(f"{place.game} has no campaigns")
            await import_module(f"vwtui.ui.{place.game}.campaign.routes").go(app, place)
        case places.EditorPlace():
            await import_module(f"vwtui.ui.{place.game}.editor.routes").go(app, place)
        case places.Quit() if app.live is None:
            app.exit()
        case _:
            from vwtui.ui.routes import games

            await games.go(app, place)
