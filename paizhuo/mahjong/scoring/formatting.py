"""Plain-text formatting of a score."""

from __future__ import annotations

from paizhuo.mahjong.formatting import format_table
from paizhuo.mahjong.scoring.result import Item, McrScore, Payment, RiichiScore


def format_score(score: McrScore | RiichiScore) -> str:
    result, tile_format = score.to_json(), score.hand.tile_format
    way = "self-drawn" if result["self_drawn"] else "on a discard"
    verdict = f"{score.format_total()}, {score.points:,} points" if score.qualifies else f"no win: {score.reason}"
    lines = [
        f"{result['hand']}, winning {tile_format.format_names([result['win']])} {way}: {verdict}",
        f"{score.pattern}: {' | '.join(map(tile_format.format_names, score.groups))}",
    ]
    if score.items:
        lines += ["", *_format_items("Fan" if isinstance(score, McrScore) else "Han", score.items)]
    if isinstance(score, RiichiScore) and score.qualifies and not score.limit:
        lines += ["", *_format_items("Fu", score.fu_items)]
    if score.qualifies:
        sticks = [f"{result['sticks']:,} riichi stick{'s' * (result['sticks'] > 1)}"] if result.get("sticks") else []
        lines += ["", f"Receives {', '.join([*map(_format_payment, score.payments), *sticks])}"]
    return "\n".join(lines)


def _format_items(unit: str, items: list[Item]) -> list[str]:
    rows = [
        [
            str(item.value),
            item.chinese,
            item.english + f" x{item.occurrences}" * (item.occurrences > 1),
            item.japanese or "",
        ]
        for item in items
    ]
    return format_table([[unit, "", "", ""], *rows])


def _format_payment(payment: Payment) -> str:
    if payment.payer != "other":
        return f"{payment.points:,} from the {payment.payer}"
    payer = f"each of {payment.player_count} others" if payment.player_count > 1 else "the other player"
    return f"{payment.points:,} from {payer}"
