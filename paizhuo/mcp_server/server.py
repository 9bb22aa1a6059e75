"""The MCP server: tool registration, and the form of results and errors."""

import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from paizhuo import __version__
from paizhuo.core.errors import PaizhuoError
from paizhuo.mcp_server import analysis_tools
from paizhuo.mcp_server.table_tools import TableTools
from paizhuo.skill.error_messages import serialize_error

_INSTRUCTIONS = """\
Hosts Dou Dizhu (斗地主) and GuanDan (掼蛋) for the user against computer players, advises on games played elsewhere, \
solves endgames, and analyses and scores Mahjong hands. Never work out a rule, a card or a score yourself.
To host: call `start`, show the user `_events` and then the lines of `board` as they are, and ask for a move. Pass the \
user's words to `play`, which also moves the other seats. Repeat until `phase` is `finished`, then offer `next_game` \
and `review`. On an error, tell the user its `_message` and ask again: never choose a move for them."""
# The English text of these errors names a path on this machine, and shell commands.
_FILE_ERROR_CODES = (
    "file_busy file_error no_state_file not_a_game state_edited state_empty state_unreadable unknown_version".split()
)


def create_server(data_directory: Path) -> MCPServer:
    server = MCPServer("paizhuo", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    table = TableTools(data_directory)
    updates = table.start, table.play, table.undo, table.next_game
    queries = table.look, table.hint, table.explain, table.review, *analysis_tools.TOOLS
    for function in (*updates, *queries):
        hints = ToolAnnotations(read_only_hint=function in queries, destructive_hint=False, open_world_hint=False)
        server.add_tool(_wrap_tool(function), annotations=hints, structured_output=False)
    return server


def _wrap_tool(function: Callable[..., Any]) -> Callable[..., str]:
    """Return the result of `function` once, as compact JSON, and turn a rejection into a `ToolError`."""

    @wraps(function)
    def call_tool(**arguments: Any) -> str:
        try:
            result = function(**arguments)
        except (PaizhuoError, OSError) as error:
            result = serialize_error(error)
        if result.get("_code") in _FILE_ERROR_CODES:
            result["_error"] = "the saved game cannot be read or written; call `start` for a new one"
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        if "_error" in result:
            raise ToolError(text)
        return text

    return call_tool
