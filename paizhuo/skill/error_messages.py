"""An error as JSON: in English for the host, and in Chinese for the player."""

from __future__ import annotations

from typing import Any

from paizhuo.core.dependencies import format_install_hint
from paizhuo.core.errors import PaizhuoError

_MESSAGES_BY_CODE = {
    "not_your_turn": "还没轮到这一家",
    "wrong_phase": "现在这个阶段不能这样做",
    "game_over": "这一局已经结束了",
    "not_finished": "这一局还没打完",
    "nothing_to_undo": "还没有可以悔的一手",
    "bad_seat": "没有这个座位",
    "hidden_seat": "不能看别人的牌",
    "bad_notation": "没看懂要出什么牌",
    "ambiguous_move": "没有说清是哪几张牌",
    "not_in_hand": "手里没有这些牌",
    "not_a_play": "这不是能出的牌型",
    "does_not_beat": "压不过桌上的牌",
    "must_lead": "现在是自由出牌，不能不要",
    "no_such_reading": "这些牌不是所说的牌型",
    "bad_bid": "请叫 1、2、3 分，或者不叫",
    "bad_tribute": "不能用这张牌进贡",
    "bad_return": "不能用这张牌还贡",
    "bad_level": "级数只能是 2 到 A，而且只有掼蛋有级数",
    "unknown_rules": "没有这种规则",
    "unknown_agent": "没有这种电脑对手",
    "not_installed": "这个功能需要先安装完整的 paizhuo",
    "no_state_file": "还没有开局，或者找不到存档",
    "unknown_version": "存档来自别的版本，打不开",
    "file_busy": "存档正被另一个命令使用，请稍后再试",
    "file_error": "读写存档失败",
    **dict.fromkeys(("state_empty", "state_unreadable", "not_a_game", "state_edited"), "存档已损坏或被改动过"),
}


def serialize_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, ModuleNotFoundError):
        error = PaizhuoError(format_install_hint(error.name), "not_installed")
    elif not isinstance(error, PaizhuoError):
        error = PaizhuoError(str(error), "file_error")
    message = error.chinese or _MESSAGES_BY_CODE.get(error.code, "输入有误")
    return {"_error": str(error), "_code": error.code, "_message": message}
