import shlex
import sys
from pathlib import Path

import pytest

from paizhuo import arena, guandan
from paizhuo.agents.external.botzone import guandan as protocol

BOT = f"botzone:{shlex.join([sys.executable, '-S', str(Path(__file__).with_name('botzone_bot.py'))])}"


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("doudizhu", {"deals": 3}),
        ("doudizhu", {"deals": 2, "opening": True}),
        ("doudizhu", {"deals": 1, "openers": ["random", "random"]}),
        ("guandan", {"deals": 2}),
        ("guandan", {"deals": 10, "opening": True, "rules": "random_level"}),
    ],
)
def test_bot_follows_whole_deals(game, options):
    assert arena.compare(game, f"{BOT} keep", "random", **options)["forfeit_details"][0]["first"] == []


@pytest.mark.parametrize("game", ["doudizhu", "guandan"])
def test_restarted_bot_plays_as_one_that_keeps_running(tmp_path, game):
    for mode in ("once", "keep"):
        arena.compare(game, f"{BOT} {mode}", "random", 1, record=tmp_path / f"{mode}.jsonl")
    assert (tmp_path / "once.jsonl").read_bytes() == (tmp_path / "keep.jsonl").read_bytes() != b""


@pytest.mark.parametrize(
    ("claimed_id", "kind", "top"), [(34, "straight_flush", "9"), (33, "straight", "9"), (15, "straight", "8")]
)
def test_claim_selects_the_reading(claimed_id, kind, top):
    cards = {"♥2", "♠5", "♠6", "♠7", "♠8"}
    game = next(game for game in map(guandan.Game, range(9999)) if cards <= {*game.hand(game.current_player)})
    view = game.view(game.current_player)
    move = game.resolve(protocol.parse_response(view, {}, [[4, 18, 22, 26, 30], [claimed_id, 18, 22, 26, 30]])).move
    assert (move.kind, game.get_top_rank(move)) == (kind, top)


@pytest.mark.parametrize("output", ['{"response": [99]}', '{"response": "3"}', "3 4", '{"response": [[], 1]}'])
@pytest.mark.parametrize("game", ["doudizhu", "guandan"])
def test_bad_response_forfeits(game, output):
    command = shlex.join([sys.executable, "-S", "-c", f"input(); print({output!r})"])
    assert arena.compare(game, f"botzone:{command}", "random", 1)["forfeit_details"][0]["illegal"] == 2
