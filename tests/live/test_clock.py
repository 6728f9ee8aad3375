import asyncio

from vwtui.live.clock import Clock


async def spin(clock, until):
    task = asyncio.create_task(clock.run())
    async with asyncio.timeout(30):
        while not until():
            await asyncio.sleep(0.005)
    await asyncio.sleep(0.05)
    task.cancel()


def counting_clock(last, *, paused):
    ticks, shown = [], []

    async def advance():
        if len(ticks) == last:
            return None
        ticks.append(len(ticks) + 1)
        return 0.001

    return Clock(advance, lambda: shown.append(len(ticks)), paused=paused), ticks, shown


async def test_each_step_is_one_tick_and_is_shown():
    clock, ticks, shown = counting_clock(99, paused=False)
    clock.step()
    clock.step()
    await spin(clock, lambda: len(ticks) >= 2)
    assert clock.paused and ticks == shown == [1, 2]


async def test_it_pauses_at_the_end_and_shows_the_last_tick():
    clock, ticks, shown = counting_clock(50, paused=False)
    clock.change_speed(99)
    await spin(clock, lambda: clock.paused)
    assert clock.speed == 64 and len(ticks) == shown[-1] == 50


async def test_a_held_clock_stands_still():
    clock, ticks, _ = counting_clock(50, paused=False)
    clock.change_speed(99)
    clock.hold(True)
    await spin(clock, lambda: True)
    assert ticks == []


async def test_progress_grows_within_a_tick_and_stands_still_in_a_pause():
    async def advance():
        return 1000

    clock = Clock(advance, lambda: None, paused=True)
    running = asyncio.create_task(clock.run())
    clock.step()
    await asyncio.sleep(0.05)
    assert clock.progress == 0
    clock.pause(False)
    await asyncio.sleep(0.05)
    clock.pause(True)
    await asyncio.sleep(0.05)
    running.cancel()
    assert 0 < clock.progress == clock.progress < 0.5
    clock.restart_tick()
    assert clock.progress == 0
