"""The yardstick for the panes: Textual's own Markdown stream over HTTP. It takes a URL and a count."""

import json
import sys

import httpx
from textual.app import App
from textual.containers import Grid, VerticalScroll
from textual.widgets import Input, Markdown


class StockPanes(App):
    CSS = "Grid { grid-size: 4; height: 1fr; } VerticalScroll { border: round grey; }"
    AUTO_FOCUS = "Input"

    def compose(self):
        yield Grid(*(VerticalScroll(Markdown()) for _ in range(int(sys.argv[2]))))
        yield Input()

    def on_mount(self):
        self.query_one(Input).cursor_blink = False
        self.client = httpx.AsyncClient(timeout=None, trust_env=False)
        for pane in self.query(Markdown):
            pane.parent.anchor()
            self.run_worker(self.stream(pane))

    async def stream(self, pane):
        stream = Markdown.get_stream(pane)
        body = {"model": "stock", "stream": True, "messages": [{"role": "user", "content": "Go."}]}
        async with self.client.stream("POST", f"{sys.argv[1]}/v1/chat/completions", json=body) as reply:
            async for line in reply.aiter_lines():
                if line.startswith("data: {"):
                    for choice in json.loads(line[6:])["choices"]:
                        await stream.write(choice["delta"].get("content") or "")
        await stream.stop()


if __name__ == "__main__":
    StockPanes().run()
