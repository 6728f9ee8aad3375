"""The published standings and replay, in a browser that imitates a phone."""

import pytest

from tests.program import call
from tests.tournament.classes import QUICK

pytestmark = pytest.mark.slow

UPRIGHT, SIDEWAYS, DESKTOP = (390, 844), (844, 390), (1280, 800)
LONG = "Wolfeschlegelsteinhausenbergerdorff_4100_final"
GAMES = {
    "zombies": (f"{LONG}=quitter", "quitter"),
    "pokemon": (f"{LONG}=nearest",),
    "virus": (f"{LONG}=level3", "level2", "--ticks", 8),
}
FLAWS = """(width) => {
  const flaws = document.documentElement.scrollWidth > width ? ["it scrolls sideways"] : [];
  for (const each of document.body.querySelectorAll("*")) {
    const box = each.getBoundingClientRect(), name = each.outerHTML.slice(0, 60);
    if (!each.checkVisibility()) continue;
    if (parseFloat(getComputedStyle(each).fontSize) < 12) flaws.push(`small letters: ${name}`);
    if (box.right > width && !each.closest(".wide *")) flaws.push(`cut off: ${name}`);
    if (each.matches("button, select, input, summary") && Math.min(box.width, box.height) < 24)
      flaws.push(`hard to tap: ${name}`);
  }
  return flaws;
}"""
LETTERS_OF_THE_PICTURE = """(canvas) =>
  canvas.getContext("2d").lastSize * canvas.getBoundingClientRect().width / canvas.width"""
NOTE_LETTERS = """
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (...what) {
  this.lastSize = Number(this.font.match(/([\\d.]+)px/)[1]);
  fillText.apply(this, what);
};"""


async def phone(browser):
    tab = await browser.open("about:blank", size=UPRIGHT, has_touch=True, is_mobile=True)
    await tab.add_init_script(NOTE_LETTERS)
    return tab


async def turn(tab, size):
    await tab.set_viewport_size({"width": size[0], "height": size[1]})
    await tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


async def swipe(tab, selector, start, end):
    """Draw a finger across an element, between two shares of its width."""
    await tab.locator(selector).scroll_into_view_if_needed()
    box, touch = await tab.locator(selector).bounding_box(), await tab.context.new_cdp_session(tab)
    for step in range(5):
        x = box["x"] + box["width"] * (start + (end - start) * step / 4)
        finger = [{"x": x, "y": box["y"] + box["height"] / 2}]
        kind = "touchMove" if step else "touchStart"
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
    await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


async def test_the_standings_fit_and_names_stay_whole_and_in_view(browser, tmp_path):
    page, broken = tmp_path / "results.html", tmp_path / "class" / f"{LONG}_late.py"
    broken.parent.mkdir()
    broken.write_text("def turn(view)")
    bots = f"{LONG}=easy", *(f"{LONG}{number}=idle" for number in range(7)), broken.parent
    call("tournament", "virus", *bots, "--games", 1, *QUICK, "--trust", "--html", page)
    tab = await phone(browser)
    await tab.goto(page.as_uri())
    assert await tab.locator("summary").count() == 1
    for size in SIDEWAYS, UPRIGHT:
        await turn(tab, size)
        assert await tab.evaluate(FLAWS, size[0]) == []
    for table in "#standings", "#rivals":
        await tab.locator(table).evaluate("table => table.parentNode.scrollTo(9999, 0)")
        row = tab.locator(f"{table} tr").nth(1)
        name = await row.get_by_text(LONG).bounding_box()
        last = await row.locator("td").last.bounding_box()
        assert 0 <= name["x"] < name["x"] + name["width"] < UPRIGHT[0] / 2 < last["x"] < UPRIGHT[0]
        assert await row.get_by_text(LONG).evaluate("it => it.scrollWidth <= it.clientWidth")


@pytest.fixture
def replays(tmp_path):
    for game, words in GAMES.items():
        call("match", game, *words, "--seed", 1, "--save", game)
        every = 2 if game == "virus" else 999
        call("replay", game, "--html", tmp_path / f"{game}.html", "--every", every)
    return [tmp_path / f"{game}.html" for game in GAMES]


async def test_a_replay_of_each_game_refits_and_follows_a_finger(replays, browser):
    tab = await phone(browser)
    picture = tab.locator("#screen")
    for page in replays:
        await tab.goto(page.as_uri())
        await tab.get_by_text("Tick 0 of").wait_for()
        for size in DESKTOP, SIDEWAYS, UPRIGHT:
            await turn(tab, size)
            assert await tab.evaluate(FLAWS, size[0]) == []
            assert await picture.evaluate(LETTERS_OF_THE_PICTURE) >= 12
            box = await picture.bounding_box()
            in_view = 54 / 80 if size == UPRIGHT else 1  # the map, without the side panel
            assert box["x"] + box["width"] * in_view <= size[0] and box["height"] <= size[1]

    await swipe(tab, "#view", 0.9, 0.1)
    await tab.wait_for_function("() => document.getElementById('view').scrollLeft > 100")
    await swipe(tab, "#scrubber", 0.02, 0.5)
    await tab.get_by_text("Tick 4 of 8").wait_for()
    upright = await picture.evaluate("it => it.toDataURL()")
    for size in DESKTOP, SIDEWAYS:
        await turn(tab, size)
    assert await picture.evaluate("it => it.toDataURL()") == upright
    beside, play = await picture.bounding_box(), await tab.locator("#play").bounding_box()
    assert beside["y"] < play["y"] < beside["y"] + beside["height"]
    for button, tick in ("#back", 2), ("#step", 4), ("#play", 8):
        await tab.tap(button)
        await tab.get_by_text(f"Tick {tick} of 8").wait_for()
