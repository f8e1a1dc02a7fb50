"""The yardstick for a chunk: an httpx loop that parses each. It takes a URL and the calls a step."""

import asyncio
import json
import sys

import httpx


async def stream(client, url):
    body, pieces = {"model": "m", "messages": [{"role": "user", "content": "Go."}], "stream": True}, []
    async with client.stream("POST", f"{url}/v1/chat/completions", json=body) as response:
        async for line in response.aiter_lines():
            if line.startswith("data: {"):
                pieces += [choice["delta"].get("content") for choice in json.loads(line[6:])["choices"]]


async def main(url, *steps):
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as client:
        for together in steps:
            await asyncio.gather(*(stream(client, url) for _ in range(int(together))))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
