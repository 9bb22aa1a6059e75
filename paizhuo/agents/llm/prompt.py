"""A seat's view as chat messages, in English or Chinese. The player and the fine-tuning export share them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from paizhuo import games
from paizhuo.core.cards import CARD_RANKS
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.move import Move, Turn, View

Message = dict[str, str]

LANGUAGES = ("en", "zh")
MAX_CANDIDATES = 100
_TEXTS = {
    "doudizhu": (
        "You are playing Dou Dizhu. The landlord plays alone against two farmers, and the side of the first player "
        "with no cards wins. Ranks rise 3 4 5 6 7 8 9 T J Q K A 2 B R, where T is ten and B and R are the jokers. "
        "A play must beat the last one with the same type and length, or be a bomb or the rocket (BR).",
        "你在打斗地主。地主一人对两个农民，先出完牌的一方获胜。点数从小到大是 3 4 5 6 7 8 9 T J Q K A 2 B R，"
        "T 是 10，B 是小王，R 是大王。跟牌须牌型、张数相同且更大，或者用炸弹、王炸（BR）。",
    ),
    "guandan": (
        "You are playing GuanDan with two decks. Your partner sits opposite. Try to go out first, and to have your "
        "partner follow. Ranks rise 2 to A, then the level rank, then the jokers B and R; T is ten. W is a wild, a "
        "heart of the level rank. A play must beat the last one with the same type, or be a bomb. Bombs rise: four "
        "cards, five, a straight flush, six or more, four jokers.",
        "你在打掼蛋，用两副牌，对家是队友。争取头游，并帮队友尽早出完。点数从 2 到 A，再往上是级牌、小王 B、大王 R；"
        "T 是 10。W 是逢人配，即红桃级牌。跟牌须牌型相同且更大，或者用炸弹。"
        "炸弹从小到大是：四张、五张、同花顺、六张及以上、四王。",
    ),
    "answer": (
        " Answer with one legal move, written as it is listed, alone on the last line.",
        "请回答一手合法的牌，照列出的写法，单独写在最后一行。",
    ),
    "seat": ("You are seat {0}.", "你是 {0} 号位。"),
    "rules": ("Rules: {0}.", "规则：{0}。"),
    "landlord": ("The landlord is seat {0}, at a stake of {1}.", "地主是 {0} 号位，底分 {1}。"),
    "kitty": ("Kitty: {0}.", "底牌：{0}。"),
    "wild": ("The rank {0} is wild.", "癞子是 {0}。"),
    "level": (
        "Your partner is seat {0}. The level is {1}, and {2} is wild.",
        "队友是 {0} 号位。本局打 {1}，逢人配是 {2}。",
    ),
    "refused": ("The tribute was refused.", "本局抗贡。"),
    "history": ("Turns so far (seat: move): {0}", "到目前为止（座位: 出牌）：{0}"),
    "sizes": ("Cards left (seat: count): {0}", "剩余张数（座位: 张数）：{0}"),
    "unseen": ("Unseen cards (rank×count): {0}", "外面还有（点数×张数）：{0}"),
    "hand": ("Your hand: {0}", "你的手牌：{0}"),
    "beat": ("Beat {1} of seat {0}, or pass.", "请压过 {0} 号位的 {1}，或者不要（pass）。"),
    "playing": ("You lead.", "轮到你自由出牌。"),
    "bidding": ("It is your turn in the bidding.", "轮到你叫牌。"),
    "tribute": ("Choose the card to give.", "请选择要给出的牌。"),
    "legal": ("Legal moves: {0}", "合法的选择：{0}"),
    "candidates": ("Candidate moves, though any legal move is allowed: {0}", "候选（也可以出别的合法牌）：{0}"),
    "correction": (
        "That is not a legal move: {0}. Answer again, with the move alone.",
        "这不是合法的选择：{0}。请重新回答，只写出牌。",
    ),
}


def validate_prompt_options(language: str, candidate_count: int) -> None:
    if language not in LANGUAGES:
        raise PaizhuoError(f"the language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    validate_int(candidate_count, "candidates", 0, MAX_CANDIDATES)


def build_messages(view: View, language: str = "en", candidates: Sequence[Move] = ()) -> list[Message]:
    """Return the system and the user message. `candidates` replace the list of legal moves, and keep its order."""
    system_text = _format_text(language, view.game) + _format_text(language, "answer")
    user_text = "\n".join(_format_text(language, *line) for line in _generate_lines(view, candidates))
    return [{"role": "system", "content": system_text}, {"role": "user", "content": user_text}]


def build_correction(error: PaizhuoError, language: str) -> Message:
    cause = error.chinese if language == "zh" and error.chinese else str(error)
    return {"role": "user", "content": _format_text(language, "correction", cause)}


def _format_text(language: str, key: str, *values: object) -> str:
    return _TEXTS[key][LANGUAGES.index(language)].format(*values)


def _generate_lines(view: View, candidates: Sequence[Move]) -> Iterator[tuple[str, *tuple[object, ...]]]:
    """Yield the key and the values of each line."""
    facts, has_suits = view.facts, "level" in view.facts
    yield "seat", view.seat
    if options := view.rules.split("+")[1:]:
        yield "rules", ", ".join(options)
    if has_suits:
        yield "level", (view.seat + 2) % len(view.hand_sizes), facts["level"], facts["wild"]
    elif facts["landlord"] >= 0:
        yield "landlord", facts["landlord"], facts["stake"]
    if facts.get("kitty"):
        yield "kitty", "".join(CARD_RANKS[card] for card in facts["kitty"])
    if facts.get("wild") and not has_suits:
        yield "wild", facts["wild"]
    if facts.get("refused"):
        yield ("refused",)
    if view.history:
        yield "history", ", ".join(map(_format_turn, view.history[len(view.hand_sizes) * facts.get("redeals", 0) :]))
    yield "sizes", ", ".join(f"{seat}: {size}" for seat, size in enumerate(view.hand_sizes))
    unseen_counts = +Counter(games.get_game_class(view.game).count_unseen_ranks(view))
    yield "unseen", " ".join(f"{rank}×{count}" for rank, count in unseen_counts.items())
    yield "hand", " ".join(view.hand) if has_suits else "".join(CARD_RANKS[card] for card in view.hand)
    yield ("beat", view.to_beat.seat, view.to_beat.move.text) if view.to_beat else (view.phase,)
    moves = [move for move in view.legal_moves if move in candidates] if candidates else view.legal_moves
    yield "candidates" if candidates else "legal", ", ".join(move.text for move in moves)


def _format_turn(turn: Turn) -> str:
    return f"{turn.seat}: {turn.move.text}"
