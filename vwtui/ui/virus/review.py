"""What a swarm game's replay gains: the chance of winning, the mistakes, and a second try."""

from dataclasses import dataclass
from functools import partial

from textual import work
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widgets import Static
from textual.worker import get_current_worker

from vwtui import grants
from vwtui.errors import UserError
from vwtui.games.virus.analysis.chance import chance_of
from vwtui.games.virus.analysis.review import Mistake, Review
from vwtui.games.virus.analysis.words import command_in_words
from vwtui.games.virus.rules.battle import Battle
from vwtui.grants import Grant
from vwtui.live.game import LiveGame
from vwtui.match.records import Recording
from vwtui.match.replay import Replay
from vwtui.store.saves import SaveInfo
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.resume import MakeScreen, take_over
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.play import PlayScreen
from vwtui.ui.screens.replay import ReplayScreen, Timeline
from vwtui.ui.shape import shape
from vwtui.ui.themes import MUTED, blend, text_on
from vwtui.ui.virus.board import VirusBoard
from vwtui.ui.virus.drawn_orders import DrawnOrder
from vwtui.ui.virus.looks import colour_of
from vwtui.ui.virus.scores import bar_chart
from vwtui.ui.widgets.board import next_in
from vwtui.ui.widgets.readout import Readout

SAME_CHANCE = 0.05
"""Two chances that are closer than this are called about the same."""


class ChanceGraph(Timeline):
    """The timeline as a graph of one side's chance of winning, with a number at each mistake."""

    def __init__(self, first: int, last: int, board: VirusBoard) -> None:
        super().__init__(first, last)
        self._labels, self._board = (" " * len(" Yellow "), f" {last} "), board
        self.review: Review | None = None

    def _marks(self) -> dict[int, tuple[int, int]]:
        """The number and the tick of each mistake, by column. Close ones are moved apart."""
        marks: dict[int, tuple[int, int]] = {}
        for number, moment in enumerate(self.review.moments if self.review else (), 1):
            near = (self.column_of(moment.tick) + aside for aside in (0, 1, -1, 2, -2))
            column = next(each for each in near if each not in marks and 0 <= each < self._track)
            marks[column] = number, moment.tick
        return marks

    def tick_at(self, column: int) -> int:
        marks, asides = self._marks(), (0, -1, 1, -2, 2) if shape().by_touch else (0, -1, 1)
        near = (marks[each][1] for each in (column + aside for aside in asides) if each in marks)
        return next(near, super().tick_at(column))

    def render(self) -> Content:
        if (review := self.review) is None:
            return super().render()
        palette, rows = self._board.palette, self.size.height
        colour = colour_of(review.colour, palette)
        styles = [f"{colour} on {blend(colour, palette.ground, 0.85)}"] * self._track
        here = self.column_of(self.tick)
        styles[here] = f"{palette.text} on {blend(palette.text, palette.ground, 0.55)}"
        chances = map(review.chance_at, map(super().tick_at, range(self._track)))
        lines = bar_chart([*zip(chances, styles, strict=True)], rows)
        for column, (number, _) in self._marks().items():
            lines[0][column] = str(number), f"bold {text_on(palette.accent)} on {palette.accent}"
        labels = [review.colour, f"{review.chance_at(self.tick):.0%}", *[""] * rows]
        for line, label in zip(lines, labels, strict=False):
            line.insert(0, (f" {label}".ljust(len(self._labels[0])), f"bold {colour}"))
        lines[-1].append((self._labels[1], MUTED))
        return Content("\n").join(Content.assemble(*line) for line in lines)


class ReviewScreen(ReplayScreen):
    CSS = """
    ReviewScreen {
        #rope, Board Toolbar {
            display: none;
        }

        ChanceGraph {
            height: 10%;
            min-height: 2;
        }

        RemarksPanel {
            max-height: 20%;

            &.-tall {
                max-height: 45%;
            }
        }

        #lesson {
            min-height: 3;
            padding: 0 1;
            background: $surface;
        }
    }
    """
    BINDINGS = (
        bindings("game.step", "game.faster", "replay.step_back", show=False)
        + bindings("review")
        + bindings("replay.take_over", description="Try again")
    )

    board: VirusBoard

    @dataclass
    class Progressed(Message):
        review: Review
        share: float

    def __init__(self, info: SaveInfo, replay: Replay, seat: int, playing: bool = False) -> None:
        super().__init__(info, replay, paused=not playing)
        self._timeline = self._graph = ChanceGraph(replay.first_tick, replay.last_tick, self.board)
        self._lesson, self._seat, self._progress = Static(id="lesson"), seat, 0.0
        self._overview_at: int | None = None
        """The tick that it opened at. Until the player moves on, no mistake hides the overview."""

    def compose_extras(self) -> ComposeResult:
        yield from super().compose_extras()
        yield self._lesson

    def on_mount(self) -> None:
        self.board.fold(self.app.size.width < 120 or self.app.shape.by_touch)
        self._study(self._seat)

    @work(thread=True, exclusive=True, group="review")
    def _study(self, seat: int) -> None:
        worker, told = get_current_worker(), -1
        try:
            review = Review(Replay(self.replay.recording).turns(), seat)
        except UserError as error:
            self.notify(str(error), title="No review", severity="error", markup=False)
            return
        for share in review.search():
            if worker.is_cancelled:
                return
            if int(20 * share) > told:
                told = int(20 * share)
                self.post_message(self.Progressed(review, share))

    def on_review_screen_progressed(self, event: Progressed) -> None:
        review = event.review
        if review.seat != self._seat:
            return
        is_untouched = self.clock.paused and self.replay.game.tick == self.replay.first_tick
        is_new, self._graph.review, self._progress = self._graph.review is None, review, event.share
        if is_new and is_untouched:
            self._overview_at = review.slide.start if review.slide else self.replay.first_tick
            self._seek(self._overview_at)
        self.show()

    @property
    def _moments(self) -> list[Mistake]:
        return self._graph.review.moments if self._graph.review else []

    @property
    def _moment(self) -> Mistake | None:
        tick = self.replay.game.tick
        here = (each for each in self._moments if each.tick == tick != self._overview_at)
        return next(here, None)

    def show(self) -> None:
        moment = self._moment
        self.board.controls.drawn_orders = [
            *(DrawnOrder(order, "played") for order in (moment.played if moment else ())),
            *(DrawnOrder(order, "suggested") for order in (moment.better if moment else ())),
        ]
        lesson = self._about(moment) if moment else self._overview()
        if lesson != self._lesson.content:
            self._lesson.update(lesson)
        self._graph.refresh()
        super().show()

    def _about(self, moment: Mistake) -> Content:
        battle, palette = self.replay.game, self.board.palette
        assert isinstance(battle, Battle)
        played, better = (
            command_in_words(battle, orders, battle.seats[self._seat])
            for orders in (moment.played, moment.better)
        )
        if moment.played and not {o.cell for o in moment.played} & {o.cell for o in moment.better}:
            better = f"hold back, and {better}" if moment.better else "hold back"
        why, played, better = map(self.board.as_shown, (moment.reason.text, played, better))
        return Content.assemble(
            (f"{self._moments.index(moment) + 1}. {self._as_whom}{why}\n", "bold"),
            (f"Played: {played if moment.played else 'no command'}.\n", palette.teams[3]),
            (f"Better (chance +{moment.cost:.0%}): {better}.", f"bold {palette.accent}"),
        )

    def _overview(self) -> Content:
        review = self._graph.review
        if review is None:
            return Content()
        ticks = ", ".join(str(moment.tick) for moment in self._moments)
        if self._progress < 1:
            so_far = ticks and f". So far: tick {ticks}"
            found = f"Looking for mistakes… {self._progress:.0%}{so_far}"
        elif ticks:
            found = with_keys(f"Mistakes, worst first: tick {ticks}. {{review.mistake}} shows each")
        else:
            found = "No one command was a clear mistake"
        usual = f"The graph is {review.colour}'s chance of winning."
        slide = review.slide.text if review.slide else usual
        return Content.assemble((f"{self._as_whom}{found}.\n", "bold"), self.board.as_shown(slide))

    @property
    def _as_whom(self) -> str:
        """The texts say "you" to the side that is reviewed, which may be the player's rival."""
        is_own = self.replay.setup.person == self._seat
        return "" if is_own else f"As {self.replay.game.seats[self._seat]}: "

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_rivals = self.replay.setup.person not in (None, self._seat)
        is_barred = action == "take_over" and is_rivals
        return not is_barred and super().check_action(action, parameters)

    def welcome(self) -> str:
        moving = "Drag the graph, or step with {replay.step_back} and {game.step}"
        moving = with_keys(moving, "Drag the graph")
        if not super().check_action("take_over", ()):
            if not grants.allows(Grant.NETWORK):  # a guest who came by a link has no menu
                return f"{moving}."
            return "To try again, leave your friends and open this in Saved games."
        if self.check_action("take_over", ()):
            again = with_keys("{replay.take_over}", "[Try again]")
            return f"{moving} · {again} plays on from here, as practice."
        return f"{moving} · {{review.side}} goes on to your own side."

    def action_mistake(self) -> None:
        if moments := self._moments:
            self._go_to(next_in(moments, self._moment, 1).tick)

    def _go_to(self, tick: int) -> None:
        self._overview_at = None
        super()._go_to(tick)
        if moment := self._moment:
            self.board.look_at(moment.reason.cell)

    def action_side(self) -> None:
        self._seat = (self._seat + 1) % len(self.replay.game.seats)
        self._graph.review = None
        self._study(self._seat)
        self.refresh_bindings()
        self.say(with_keys(self.welcome()))
        self.show()

    @flow
    async def action_take_over(self) -> None:
        self.clock.pause(True)
        review = self._graph.review
        screen = partial(SecondTryScreen, review, self._moment) if review else PlayScreen
        await take_over(self.app, self.info, self.replay, self._seat, screen)


class SecondTryScreen(PlayScreen):
    """It shows the better command until the player acts, and then compares the two tries."""

    CSS = "SecondTryScreen #tries { height: 1; padding: 0 1; background: $primary 25%; }"

    board: VirusBoard

    def __init__(self, review: Review, moment: Mistake | None, live: LiveGame) -> None:
        super().__init__(live)
        self._review, self._moment, self._row = review, moment, Readout(id="tries")
        self._start = self.board.game.dump()

    def on_mount(self) -> None:
        if self._moment:
            self.call_after_refresh(self.board.look_at, self._moment.reason.cell)

    def compose_extras(self) -> ComposeResult:
        yield self._row

    def show(self) -> None:
        battle, review, moment = self.board.game, self._review, self._moment
        orders, now, then = [], chance_of(battle, review.seat), review.chance_at(battle.tick)
        if moment and battle.tick == moment.tick and battle.dump() == self._start:
            orders = moment.kept + moment.better
            command = command_in_words(battle, orders, review.colour)
            words = f"Try this: {self.board.as_shown(command)}."
        elif battle.tick > review.last_tick:
            words = f"Your chance is {now:.0%}. The first try ended at tick {review.last_tick}."
        else:
            verdict = "Better" if now > then else "Worse"
            verdict = "About the same" if abs(now - then) < SAME_CHANCE else verdict
            words = f"{verdict} so far: your chance is {now:.0%}, and was {then:.0%} at this tick."
        self.board.controls.drawn_orders = [DrawnOrder(order, "suggested") for order in orders]
        self._row.show(Content.styled(words, "bold"))
        super().show()


def screen_to_compare_with(first: Recording, seat: int) -> MakeScreen:
    """For a second try that is resumed from its save. It plays the first through, so it is slow."""
    return partial(SecondTryScreen, Review(Replay(first).turns(), seat), None)
