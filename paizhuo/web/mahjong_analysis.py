"""The Mahjong page's analysis and score, in the mpsz notation that the page renders."""

from typing import Any

from paizhuo.core.errors import PaizhuoError
from paizhuo.mahjong.analysis import analyze_hand
from paizhuo.mahjong.hand import Hand, validate_hand
from paizhuo.mahjong.notation import ConcealedKong, Tile, parse_tiles
from paizhuo.mahjong.scoring.scorer import create_conditions, score_parsed_hand
from paizhuo.mahjong.tile_formats import MPSZ
from paizhuo.mahjong.wait_values import STANDING_CONDITIONS
from paizhuo.web.messages import MahjongHand, serialize_error


def analyze_request(request: MahjongHand) -> dict[str, Any]:
    """Return the request's parsed tiles, with their analysis and score or with the error of an invalid hand."""
    tiles, melds, _ = parse_tiles(request.hand)
    hand = Hand(sorted(tiles), [type(meld)(sorted(meld)) for meld in melds], [], MPSZ)
    parts = {
        name: hand.parse_other_tiles(getattr(request, name)) for name in ("seen", "discards", "dora", "ura", "wild")
    }
    result: dict[str, Any] = {
        "hand": hand.get_names(hand.tiles),
        "melds": [{"tiles": hand.get_names(meld), "concealed": isinstance(meld, ConcealedKong)} for meld in hand.melds],
        **{name: hand.get_names(sorted(part)) for name, part in parts.items()},
    }
    conditions: dict[str, Any] = request.conditions | ({"dora_indicators": request.dora} if request.dora else {})
    try:
        hand = validate_hand(hand._replace(seen=parts["seen"]))
        result["analysis"] = analysis = analyze_hand(
            hand,
            rules=request.rules,
            wild=request.wild or None,
            discards=request.discards,
            **{name: value for name, value in conditions.items() if name in STANDING_CONDITIONS},
        )
        if request.rules and analysis["shanten"] < 0:
            win = _find_winning_tile(hand, request.win, tiles[-1])
            all_conditions = create_conditions({**conditions, "ura_indicators": request.ura})
            result["score"] = score_parsed_hand(hand, win, request.rules, all_conditions).to_json()
    except PaizhuoError as error:
        result |= serialize_error(error)
    return result


def _find_winning_tile(hand: Hand, text: str, last_tile: Tile) -> int:
    """Return the index of the tile in `text` if `hand` holds it, or else that of the tile that was written last."""
    held_indexes = {tile.tile_index for tile in hand.tiles}
    return next(
        tile.tile_index for tile in (*hand.parse_other_tiles(text), last_tile) if tile.tile_index in held_indexes
    )
