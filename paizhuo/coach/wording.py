"""Explanations and notes as sentences, in English and Chinese."""

from __future__ import annotations

from typing import Iterable

from paizhuo import games
from paizhuo.coach.explanation import SAMPLE_COUNT, Explanation
from paizhuo.core.cards import RANK_NAMES, format_ranks
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import Move, View
from paizhuo.core.observation import Note
from paizhuo.doudizhu.notation import format_bid

LANGUAGES = ("en", "zh")
_MAX_LISTED_RANKS = 5
_TEMPLATES = {
    "win": ("Wins {0}.", "胜率 {0}。"),
    "win_gap": ("Wins {0}, against {1} for {2}.", "胜率 {0}，「{2}」是 {1}。"),
    "win_equal": ("Wins about {0}, as does {2}.", "胜率约 {0}，和「{2}」差不多。"),
    "out": ("It empties the hand.", "这一手出完。"),
    "forced_win": (
        "A forced win: {0}. No opponent can beat any play before the last.",
        "必胜：{0}。最后一手之前对手都管不上。",
    ),
    "forced_out": ("It goes out by force: {0}.", "必能走完：{0}。"),
    "split": ("The rest splits into {0} plays: {1}.", "剩下的牌分 {0} 手：{1}。"),
    "split_one": ("One play is left: {1}.", "只剩一手：{1}。"),
    "split_gap": ("That is {0} more than after {1}.", "比「{1}」多 {0} 手。"),
    "unbeatable": ("No opponent can beat it.", "对手管不上。"),
    "replies": (
        "Unseen cards that beat it: {0}; an opponent has one {1} of the time.",
        "外面能管上的有{0}，对手有的概率{1}。",
    ),
    "bombs": (
        "Unseen bombs that beat it: {0}; an opponent has one {1} of the time.",
        "外面还可能有{0}，对手有的概率{1}。",
    ),
    "about": ("about {0}", "约 {0}"),
    "below": ("under 1%", "不到 1%"),
    "range": ("{0} to {1}", "{0}～{1}"),
    "no_kitty": ("The kitty is not given, so it counts as unseen.", "没有给出底牌，按未知的牌算。"),
    "hand_suits": (
        "The hand has cards without a suit, so a wild or a straight flush among them is missed.",
        "有手牌没写花色，其中的逢人配和同花顺算不出来。",
    ),
    "wild_suit": (
        "Turn {0}: a level card without a suit counts as no wild. Write W if it was one.",
        "第 {0} 手：没写花色的级牌不算逢人配。如果是，请写 W。",
    ),
    "flush_suit": (
        "Turn {0}: the suit of the straight flush is guessed. It decides which others are possible.",
        "第 {0} 手：同花顺的花色是猜的，它决定外面还可能有哪些同花顺。",
    ),
}


def list_written_cards(move: Move) -> list[str]:
    """Return the cards in the text of `move`: ranks, W for a wild, and suits where it has them."""
    if not move.ranks:
        return []
    words = move.text.partition(" as ")[0].replace(f"{move.kind} ", "").split()
    return list(words[0]) if move.text.isascii() else words


class Wording:
    """The sentences about one view, in one of LANGUAGES."""

    def __init__(self, view: View, language: str) -> None:
        if language not in LANGUAGES:
            raise PaizhuoError(f"the language must be en or zh, not {language!r}")
        self._view, self._index = view, LANGUAGES.index(language)
        self._game_class = games.get_game_class(view.game)

    def format_explanation(self, explanation: Explanation, best: Explanation) -> str:
        """Return the sentences on `explanation`, which compare it with `best` if that is another move."""
        sentences = []
        if explanation.forced_line:
            return self._format_forced_line(explanation.forced_line)
        if explanation.win_chance is not None and best.win_chance is not None:
            best_chance = 1.0 if best.forced_line and self._is_undecided() else best.win_chance
            chances = f"{explanation.win_chance:.0%}", f"{best_chance:.0%}"
            key = "win" if explanation.move == best.move else "win_equal" if len(set(chances)) == 1 else "win_gap"
            sentences.append(self._format(key, *chances, self.format_move(best.move)))
        plays = explanation.remaining_plays
        sentences.append(self._format("split_one" if len(plays) == 1 else "split", len(plays), self._join_moves(plays)))
        if explanation.move.ranks and best.move.ranks and len(plays) > len(best.remaining_plays):
            extra_count = len(plays) - len(best.remaining_plays)
            sentences.append(self._format("split_gap", extra_count, self.format_move(best.move)))
        if explanation.replies is not None and not explanation.replies:
            sentences.append(self._format("unbeatable"))
        for key, chance in (("replies", explanation.reply_chance), ("bombs", explanation.bomb_chance)):
            replies = [
                reply
                for reply in explanation.replies or ()
                if (reply.kind in self._game_class.bomb_kinds) == (key == "bombs")
            ]
            if replies:
                is_rare = chance * SAMPLE_COUNT < 2
                frequency = self._format("below") if is_rare else self._format("about", f"{chance:.0%}")
                sentences.append(self._format(key, self._summarize_replies(replies), frequency))
        return (" ", "")[self._index].join(sentences)

    def format_note(self, note: Note) -> str:
        return self._format(note.code, note.turn_number)

    def format_move(self, move: Move) -> str:
        if move.kind == "bid":
            return format_bid(move) if self._index else move.text.replace("bid 0", "no bid")
        if move.kind == "pass":
            return self._game_class.kind_names["pass"][self._index]
        cards = "".join(list_written_cards(move))
        if not self._index:
            return cards
        return (format_ranks(cards) if cards.isascii() else cards).replace("W", "配")

    def _format_forced_line(self, line: tuple[Move, ...]) -> str:
        if len(line) == 1:
            return self._format("out")
        return self._format("forced_win" if self._is_undecided() else "forced_out", self._join_moves(line))

    def _is_undecided(self) -> bool:
        return not self._view.facts.get("order")

    def _summarize_replies(self, replies: list[Move]) -> str:
        """List each kind with the ranks that decide its strength, weakest first."""
        keys_by_kind: dict[str, dict[str, int]] = {}
        for reply in replies:
            keys_by_kind.setdefault(reply.kind, {})[RANK_NAMES[self._game_class.get_top_rank(reply)]] = reply.key
        summaries = []
        for kind, keys in keys_by_kind.items():
            names = sorted(keys, key=keys.__getitem__)
            if not self._index:
                names = [{"小王": "B", "大王": "R"}.get(name, name) for name in names]
            listed = "/".join(names) if len(names) <= _MAX_LISTED_RANKS else self._format("range", names[0], names[-1])
            kind_name = self._game_class.kind_names[kind][self._index]
            summaries.append(kind_name if kind in ("rocket", "four_jokers") else f"{kind_name} {listed}")
        return (", ", "、")[self._index].join(summaries)

    def _join_moves(self, moves: Iterable[Move]) -> str:
        return (", ", "、")[self._index].join(map(self.format_move, moves))

    def _format(self, key: str, *values: object) -> str:
        return _TEMPLATES[key][self._index].format(*values)
