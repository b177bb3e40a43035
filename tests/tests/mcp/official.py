"""official.py CLICKER FOLDER: drives `clicker mcp` on api-tokens.html, and keeps in FOLDER all that it was given."""

import asyncio
import base64
import json
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

clicker, got = sys.argv[1], Path(sys.argv[2])


async def main():
    server = StdioServerParameters(command=clicker, args=["mcp", "--act", "--root", "."], env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, arguments, keep=None, refused=False):
            result = await client.call_tool(tool, arguments)
            text = "\n".join(part.text for part in result.content if part.type == "text")
            assert bool(result.is_error) == refused, f"{tool}: {text}"
            with open(got / "text", "a", encoding="utf-8") as log:
                print(text, file=log)
            if keep:
                [picture] = [part for part in result.content if part.type == "image"]
                (got / f"{keep}.png").write_bytes(base64.b64decode(picture.data))
            return text

        tools = (await client.list_tools()).tools
        assert len(tools) == 13 and all(tool.description for tool in tools)

        image = json.loads(await call("read_image", {"paths": ["blank.png"], "detail": "text"}, keep="file"))
        assert (image["width"], image["text"]) == (64, None)
        items = json.loads(await call("items", {}, keep="items"))["items"]
        [save] = [{"x": item["x"], "y": item["y"]} for item in items if item["text"] == "Save"]

        assert json.loads(await call("screenshot", {"pages": 2}, keep="sheet"))["at_bottom"]
        assert "plain screenshot" in await call("click", save, refused=True)
        await call("screenshot", {"region": "0,0,900,400"}, keep="region")
        await call("screenshot", {}, keep="screenshot")
        assert json.loads(await call("click", save))["on"] == "button 'Save'"
        await call("screenshot", {"window": "no such title"}, refused=True)
        for keys in ["mod+a", "mod+c"]:
            await call("hotkey", {"keys": keys})
        assert "Deploys: [masked]" in await call("clipboard", {})


asyncio.run(main())
