"""Plain-text formatting of an analysis."""

from __future__ import annotations

from unicodedata import east_asian_width

from paizhuo.mahjong.analysis import Analysis
from paizhuo.mahjong.tile_formats import TileFormat


def format_summary(analysis: Analysis, tile_format: TileFormat) -> str:
    """Return one line with the hand, its shanten, and its best discard and useful tiles."""
    line = f"{_format_hand(analysis, tile_format)}: {_format_shanten(analysis['shanten'])}"
    if analysis["shanten"] < 0:
        return f"{line}, {' and '.join(analysis['patterns'])}"
    best = analysis
    if "discards" in analysis:
        best = analysis["discards"][0]
        line += f", discard {tile_format.format_names([best['tile']])}"
    tiles = tile_format.format_names(draw["tile"] for draw in best["useful"])
    return f"{line}, {'waits' if best['waits'] else 'useful'} {tiles} ({best['useful_count']} live)"


def format_analysis(analysis: Analysis, tile_format: TileFormat) -> str:
    """Return the full multi-line report."""
    by_pattern = ", ".join(f"{pattern} {shanten}" for pattern, shanten in analysis["shanten_by_pattern"].items())
    lines = [format_summary(analysis, tile_format), f"Shanten by pattern: {by_pattern}"]
    if analysis["shanten"] < 0:
        lines += [
            "",
            *format_table(
                [_format_decomposition(decomposition, tile_format) for decomposition in analysis["decompositions"]]
            ),
        ]
    elif "discards" in analysis:
        lines += ["", *format_table(_build_discard_rows(analysis["discards"], tile_format))]
        best = analysis["discards"][0]
        if best["waits"]:
            lines += [
                "",
                f"After discarding {tile_format.format_names([best['tile']])}:",
                *format_table(_build_wait_rows(best, tile_format)),
            ]
    else:
        if analysis["waits"]:
            lines += ["", *format_table(_build_wait_rows(analysis, tile_format)), ""]
        else:
            lines.append(f"Useful, with live copies: {_format_draws(analysis['useful'], tile_format)}")
        lines.append(f"Improving, with live copies: {_format_draws(analysis['improving'], tile_format)}")
    return "\n".join(lines)


def _format_hand(analysis: Analysis, tile_format: TileFormat) -> str:
    melds = "".join(
        (" {{{}}}" if index in analysis["concealed_kongs"] else " [{}]").format(tile_format.format_names(meld))
        for index, meld in enumerate(analysis["melds"])
    )
    unlisted_count = analysis["unlisted_melds"]
    if unlisted_count:
        melds = f" (beside {unlisted_count} meld{'s' * (unlisted_count > 1)})"
    return f"{analysis['hand']}{melds}"


def _format_shanten(shanten: int) -> str:
    return {-1: "complete", 0: "ready"}.get(shanten, f"shanten {shanten}")


def _format_draws(draws: list[Analysis], tile_format: TileFormat) -> str:
    return ", ".join(f"{tile_format.format_names([draw['tile']])} ({draw['live']})" for draw in draws) or "none"


def _format_decomposition(decomposition: Analysis, tile_format: TileFormat) -> list[str]:
    groups = " | ".join(tile_format.format_names(group) for group in decomposition["groups"])
    wilds = decomposition.get("wilds_as")
    return [decomposition["pattern"], f"{groups}, with wilds as {tile_format.format_names(wilds)}" if wilds else groups]


def _build_wait_rows(draw_analysis: Analysis, tile_format: TileFormat) -> list[list[str]]:
    has_values, is_furiten = "by_discard" in draw_analysis["waits"][0], draw_analysis.get("furiten")
    rows = [["Wait", "Live", *["By discard", "Self-drawn"] * has_values, "Pattern", "Decomposition"]]
    for wait in draw_analysis["waits"]:
        label = [tile_format.format_names([wait["tile"]]), str(wait["live"])]
        if has_values:
            label += ["furiten" if is_furiten else _format_value(wait["by_discard"]), _format_value(wait["self_drawn"])]
        for decomposition in wait["decompositions"]:
            rows.append(label + _format_decomposition(decomposition, tile_format))
            label = [""] * len(label)
    return rows


def _format_value(value: Analysis | None) -> str:
    if value is None:
        return "-"
    if value["qualifies"]:
        return f"{value['total']}: {value['points']:,}"
    return f"{value['total']}: below the minimum" if "fan" in value else "no yaku"


def _build_discard_rows(discards: list[Analysis], tile_format: TileFormat) -> list[list[str]]:
    rows = [["Discard", "Shanten", "Useful", "Improving", "Useful tiles"]]
    for discard in discards:
        metrics = [str(discard[field]) for field in ("shanten", "useful_count", "improving_count")]
        useful = tile_format.format_names(draw["tile"] for draw in discard["useful"])
        note = " (furiten)" if discard.get("furiten") else ""
        rows.append([tile_format.format_names([discard["tile"]]), *metrics, useful + note])
    return rows


def format_table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(_get_display_width, column)) for column in zip(*rows)]
    return [
        "  ".join(cell + " " * (width - _get_display_width(cell)) for cell, width in zip(row, widths)).rstrip()
        for row in rows
    ]


def _get_display_width(text: str) -> int:
    """Return the width of `text` in terminal columns: two for a Chinese character."""
    return sum(2 if east_asian_width(character) == "W" else 1 for character in text)
