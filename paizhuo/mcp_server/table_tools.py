"""The tools that host a game. A docstring is the tool's description, and a method's name is the tool's."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.file_lock import lock_file
from paizhuo.skill import commands, state_file, turns

GameName = Literal["doudizhu", "guandan"]
GameId = Annotated[int | None, Field(description="From `start`. By default, the game that was started last.")]
Result = dict[str, Any]

_USER_SEAT = 0
_BRIEF_VIEW = turns.Output(is_brief=True)
_MAX_HINT_COUNT = 40


class TableTools:
    """Each game is a state file of the skill that is bound to the user's seat, named by its number."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def start(
        self,
        game: GameName = "doudizhu",
        strength: Literal["random", "rule", "net", "search"] = "net",
        rules: Annotated[str | None, Field(description="Such as `standard`, which allows 四带二.")] = None,
        level: Annotated[str | int | None, Field(description="GuanDan's starting level, 2 to A.")] = None,
    ) -> Result:
        """Deal a new game against computer players, and play up to the user's first choice. Earlier games are kept."""
        match = commands.create_match(game, rules, None, _USER_SEAT, strength, None if level is None else str(level))
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with lock_file(self._directory / "start"):
            game_id = self._find_latest_id() + 1
            state_file.create_state_file(self._get_path(game_id), match)
        return {"game_id": game_id, **turns.play_automatic_turns(self._get_path(game_id), _BRIEF_VIEW)}

    def look(self, show: Literal["board", "counter", "arrangement"] = "board", game_id: GameId = None) -> Result:
        """Show the user's board, the card counter (记牌器) or the arranged hand (理牌). Use it to resume a game."""
        path = self._find_path(game_id)
        if show == "board":
            return commands.get_view(path, None, is_brief=True)
        return {
            "lines": (commands.count_unseen_cards if show == "counter" else commands.arrange_hand)(path, None)["lines"]
        }

    def play(
        self,
        move: Annotated[str | int, Field(description="In the user's words: 对6, 3到7, ♠3 ♥3, 不要, 叫2分, 还贡 5.")],
        game_id: GameId = None,
    ) -> Result:
        """Make the user's bid, play, pass or tribute, then move the other seats up to the user's next choice."""
        return turns.make_move(self._find_path(game_id), None, None, str(move), _BRIEF_VIEW, then_auto=True)

    def undo(self, game_id: GameId = None) -> Result:
        """Take back the user's last choice (悔棋), and every turn since."""
        return turns.undo_choice(self._find_path(game_id), _BRIEF_VIEW)

    def next_game(self, game_id: GameId = None) -> Result:
        """Deal again after a finished game, and keep the running scores."""
        return turns.start_next_match(self._find_path(game_id), _BRIEF_VIEW, then_auto=True)

    def hint(
        self,
        kind: Annotated[str, Field(description="Only plays that fit this, such as 顺子, 对子 or 炸弹.")] = "",
        game_id: GameId = None,
    ) -> Result:
        """List the user's legal plays, weakest first."""
        plays = commands.list_hints(self._find_path(game_id), None, kind)
        return {"count": len(plays), "plays": plays[:_MAX_HINT_COUNT]}

    def explain(
        self, move: Annotated[str | int, Field(description="The user's own idea.")] = "", game_id: GameId = None
    ) -> Result:
        """Give the user's best moves with the reasons, and compare `move` with them. It makes no move."""
        return commands.get_explanation(self._find_path(game_id), None, str(move), None, is_brief=True)

    def review(self, game_id: GameId = None) -> Result:
        """List the user's costliest moves in the latest deal."""
        return {"lines": commands.get_review(self._find_path(game_id), None, None)["lines"]}

    def _find_latest_id(self) -> int:
        names = (path.stem for path in self._directory.glob("*.json"))
        return max((int(name) for name in names if re.fullmatch("[0-9]+", name)), default=0)

    def _get_path(self, game_id: int) -> str:
        return str(self._directory / f"{game_id}.json")

    def _find_path(self, game_id: int | None) -> str:
        latest_id = self._find_latest_id()
        if not latest_id or not (game_id is None or 0 < game_id <= latest_id):
            cause = f"game_id must be from 1 to {latest_id}" if latest_id else "no game has been started"
            raise PaizhuoError(f"{cause}; call `start` for a new game", "no_game", "还没有这一局，请先开局")
        return self._get_path(game_id or latest_id)
