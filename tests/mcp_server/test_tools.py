"""The MCP server in a real process, through the SDK's client."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import pytest

from paizhuo.skill import state_file

mcp = pytest.importorskip("mcp")


class Host:
    def __init__(self, client):
        self.client, self.texts = client, []

    async def call(self, tool, expect_error=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        [content] = result.content
        self.texts.append(content.text)
        assert bool(result.is_error) == expect_error, content.text
        return json.loads(content.text[content.text.index("{") :])


@asynccontextmanager
async def connect(root, directory):
    arguments = [str(root / "engine.py"), "mcp", "--data", str(directory)]
    async with mcp.Client(
        mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as client:
        yield Host(client)


def test_hosts_both_games_without_revealing_hidden_cards(root, tmp_path):
    async def host_games():
        async with connect(root, tmp_path) as host:
            for name in ("doudizhu", "guandan"):
                result = await host.call("start", game=name)
                path = str(tmp_path / f"{result['game_id']}.json")
                while (match := state_file.read_match(path)).game.phase != "finished" and not match.earlier_rounds:
                    game = match.game
                    assert game.current_player == 0
                    host.texts.clear()
                    for show in ("board", "counter", "arrangement"):
                        await host.call("look", show=show)
                    await host.call("play", expect_error=True, move="不知道")
                    plays = (await host.call("hint"))["plays"]
                    visible = {*game.hand(0), *game.facts().get("kitty", ()), game.facts().get("wild"), "小王", "大王"}
                    visible.update(card for turn in game.history for card in turn.cards)
                    text = json.dumps([result, *host.texts], ensure_ascii=False)
                    assert not [card for hand in game.hands for card in hand if card not in visible and card in text]
                    assert str(game.setup["seed"]) not in text and str(tmp_path) not in text
                    result = await host.call("play", move=plays[0] if plays else 3)
                assert "剩余手牌" in "".join(result["_events"])
            assert "重新发牌" in (await host.call("next_game", game_id=1))["_events"][0]

    asyncio.run(host_games())


def test_game_survives_restart_and_undo_restores_board(root, tmp_path):
    async def restart_server():
        async with connect(root, tmp_path) as host:
            assert (await host.call("look", expect_error=True))["_code"] == "no_game"
            board = (await host.call("start", strength="rule"))["board"]
            await host.call("play", move="叫地主")
        async with connect(root, tmp_path) as host:
            assert "你的手牌（地主，20张）:" in (await host.call("look"))["board"]
            error = await host.call("play", expect_error=True, move="不要")
            assert (error["_code"], error["_message"]) == ("must_lead", "现在是自由出牌，不能不要")
            assert len((await host.call("explain"))["choices"]) == 3
            assert "你做了1次选择" in (await host.call("review"))["lines"][0]
            assert (await host.call("undo"))["board"] == board
            (tmp_path / "1.json").write_text("{")
            assert (await host.call("look", expect_error=True))["_code"] == "state_unreadable"
            assert str(tmp_path) not in host.texts[-1]

    asyncio.run(restart_server())


def test_analysis_tools_and_schemas(root, tmp_path):
    async def call_tools():
        async with connect(root, tmp_path) as host:
            tools = (await host.client.list_tools()).tools
            arguments = {name for tool in tools for name in tool.input_schema["properties"]}
            assert not arguments & {"path", "file", "seed", "agent", "weights"} and all(
                tool.description for tool in tools
            )
            assert (await host.call("solve", game="doudizhu", hands=["5JJA", "6QQ"]))["winning_moves"] == ["5"]
            advice = await host.call("advise", game="doudizhu", hand="3345567799TTJQQK2", landlord=2, plays=["对4"])
            assert len(advice["choices"]) == 3
            hand = "123m456p789s11z [555z]"
            lines = (await host.call("score_mahjong", hand=hand, win="3m", rules="mcr", events=["last_copy"]))["lines"]
            assert "21 fan, 45 points" in lines[0]
            lines = (await host.call("analyze_mahjong", hand="23m456p789s11z [555z]", rules="riichi", discards="4m"))[
                "lines"
            ]
            assert "furiten" in "".join(lines)
            error = await host.call("advise", expect_error=True, game="guandan", hand="33", landlord=1)
            assert error["_error"] == "guandan takes no landlord"

    asyncio.run(call_tools())
