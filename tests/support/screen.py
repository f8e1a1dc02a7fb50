"""Drive the real app without a terminal: press keys, read the screen, save a picture of it."""

import asyncio
import time
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events

from naysay.engine import launch
from naysay.tui.app import NaysayApp
from naysay.tui.launch import session_app
from naysay.tui.session.screen import SessionScreen
from support.seats import Seats

WIDE, MEDIUM, SMALL = (200, 50), (120, 35), (80, 24)
PATIENCE = 60


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return self.app.screen

    @property
    def state(self):
        return self.screen.feed.state

    @property
    def lines(self):
        return [strip.text for strip in self.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0.01)
            if isinstance(self.screen, SessionScreen) and self.screen.is_mounted:
                self.screen.draw_now()

    async def press(self, *keys):
        """Each is a character or a name such as `enter`. The screen settles after each."""
        for key in keys:
            self.send(key)
            await self.settle()

    async def type(self, text):
        """All at once, as a terminal delivers fast typing."""
        for character in text:
            self.send(character)
        await self.settle()

    def send(self, key):
        character = " " if key == "space" else key if len(key) == 1 else None
        self.app.post_message(events.Key("space" if key == " " else key, character))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.app.is_running, "The app has stopped."
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.text}"
            await asyncio.sleep(0.02)
        await self.settle()

    async def see(self, words):
        await self.until(lambda: words in self.text, repr(words))

    def find(self, words):
        """The column and row at which the words start."""
        return next((line.index(words), y) for y, line in enumerate(self.lines) if words in line)

    async def click(self, words):
        await self.see(words)
        await self.pilot.click(offset=self.find(words))
        await self.settle()

    async def resize(self, size):
        await self.pilot.resize_terminal(*size)
        await self.settle()

    def picture(self, path):
        import resvg_py

        svg = self.app.export_screenshot(title="naysay").replace("Fira Code", "DejaVu Sans Mono")
        Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


@asynccontextmanager
async def driving(app, size=MEDIUM):
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        try:
            await driver.settle()
            yield driver
        finally:
            await app.park()


def showing(feed, size=MEDIUM):
    """The session screen on any feed, such as `Feed(state, protocol)`."""
    return driving(NaysayApp(lambda: SessionScreen(feed)), size)


@asynccontextmanager
async def moderating(opener, models, size=MEDIUM):
    """A live session, as `naysay run` opens it. The briefing, if it is asked about, is agreed to."""
    async with driving(session_app(opener, lambda: models), size) as driver:

        def has_begun():
            return isinstance(driver.screen, SessionScreen) and not driver.screen.feed.preparing

        await driver.until(lambda: has_begun() or "enter start" in driver.text)
        if not has_begun():
            await driver.press("enter")
            await driver.until(has_begun)
        driver.app.clear_notifications()
        await driver.settle()
        yield driver


def live(database, spec, seats, size=MEDIUM):
    """A new session on screen. `seats` is a function for `Seats`, or any `Models`."""
    models = Seats(seats) if callable(seats) else seats
    return moderating(lambda host: launch.start(database, spec, models, host), models, size)
