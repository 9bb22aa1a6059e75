import gzip
import json
import random

import pytest

from paizhuo import PaizhuoError, doudizhu, guandan, records
from tests.records import factories


def write_and_replay(games):
    actual = factories.replay_data(records.to_record(games, "X"))
    assert actual.problem is None
    return actual.games


def normalize_turns(turns):
    return [(seat, move, sorted(cards)) for seat, move, cards in turns]


@pytest.mark.parametrize("rules", doudizhu.Game.rule_sets)
@pytest.mark.parametrize("opening", [True, False])
def test_doudizhu_games_round_trip(rules, opening):
    for seed in range(30):
        game = factories.play_to_end(doudizhu.Game(seed, rules, opening=opening), seed)
        [restored] = write_and_replay(game)
        assert restored.history == game.history[3 * game.facts()["redeals"] :]
        assert (restored.scores, restored.hands, restored.kitty, restored.rules) == (
            game.scores,
            game.hands,
            game.kitty,
            rules,
        )


def test_redealt_deal_is_omitted():
    game = doudizhu.Game(1, "standard+free_bids")
    for amount in (0, 0, 0, 0, 0, 0, 1, 2, 2):
        game.bid(amount)
    [restored] = write_and_replay(factories.play_to_end(game))
    assert restored.history == game.history[6:]
    assert restored.scores == game.scores


@pytest.mark.parametrize("kitty_known", [True, False])
def test_explicit_deal_keeps_landlord_and_bid(kitty_known):
    dealt = doudizhu.Game(2, opening=False)
    hands = [dealt.hand(1), dealt.hand(2), dealt.hand(0)]
    game = factories.play_to_end(doudizhu.Game.from_deal(hands, dealt.kitty if kitty_known else "", bid=2))
    [restored] = write_and_replay(game)
    assert (restored.landlord, restored.scores, restored.kitty) == (2, game.scores, game.kitty)


@pytest.mark.parametrize("rules", [*guandan.Game.rule_sets, "random_level+three_tries+any_return"])
def test_guandan_matches_round_trip(rules):
    rounds = factories.play_match(guandan.Game(3, rules), 30)
    for game, restored in zip(rounds, write_and_replay(rounds), strict=True):
        assert normalize_turns(restored.history) == normalize_turns(game.history)
        assert (restored.facts(), restored.rules) == (game.facts(), rules)


@pytest.mark.parametrize("opening", [True, False])
def test_single_rounds_round_trip_after_any_finishing_order(opening):
    openings = set()
    for seed in range(60):
        game = factories.play_to_end(guandan.Game(seed, "random_level", opening=opening), seed)
        [restored] = write_and_replay(game)
        assert (normalize_turns(restored.history), restored.level, restored.scores) == (
            normalize_turns(game.history),
            game.level,
            game.scores,
        )
        openings.add((len(game.facts()["transfers"]), game.facts()["refused"]))
    assert openings == ({(0, True), (2, False), (4, False)} if opening else {(0, False)})


def test_match_may_start_late_with_ace_failures():
    hands = guandan.Game(5).hands
    fell_back = 0
    for leader in range(4):
        start = guandan.Game.from_deal(hands, "A", "three_tries", leader=leader, failures=(2, 2), seed=1)
        rounds = factories.play_match(start, 3)
        assert [restored.level for restored in write_and_replay(rounds)] == [game.level for game in rounds]
        fell_back += "2" in rounds[0].facts()["next_levels"]
    assert fell_back


def test_leader_need_not_be_on_host_team():
    game = factories.play_to_end(guandan.Game.from_deal(guandan.Game(6).hands, "9", levels=("4", "9"), leader=0))
    assert write_and_replay(game)[0].facts() == game.facts()


def test_weaker_reading_round_trips():
    lower = 0
    for seed in range(25):
        game, rng = guandan.Game(seed), random.Random(seed)
        while not game.finished:
            turn = game.resolve(rng.choice(game.legal_moves()))
            lower += " as " in game.notate(turn)
            game.play(turn.move)
        assert normalize_turns(write_and_replay(game)[0].history) == normalize_turns(game.history)
    assert lower > 0


def test_record_contains_no_seed():
    for game in (doudizhu.Game(987654321), guandan.Game(987654321)):
        assert "987654321" not in json.dumps(records.to_record(factories.play_to_end(game), "X"))


def test_rejects_invalid_record_input():
    rounds, deal = factories.play_match(guandan.Game(0), 3), factories.play_to_end(doudizhu.Game(0))
    for games, sample_id, code in [
        (doudizhu.Game(0), "X", "not_finished"),
        ([], "X", "not_finished"),
        ([deal, deal], "X", "not_a_match"),
        ([rounds[0], deal], "X", "not_a_match"),
        ([rounds[0], rounds[2]], "X", "not_a_match"),
        (deal, "", "bad_sample_id"),
        (deal, 7, "bad_sample_id"),
    ]:
        with pytest.raises(PaizhuoError) as caught:
            records.to_record(games, sample_id)
        assert caught.value.code == code


@pytest.mark.parametrize(
    ("suffix", "magic"), [("", b"{"), (".gz", b"\x1f\x8b"), (".bz2", b"BZh"), (".xz", b"\xfd7z"), (".zst", b"(\xb5/")]
)
def test_extension_selects_compression(tmp_path, suffix, magic):
    path = tmp_path / f"牌 谱.jsonl{suffix}"
    assert records.write(path, (factories.create_record("doudizhu", seed) for seed in range(3))) == 3
    assert path.read_bytes().startswith(magic)
    assert [(actual.line, actual.problem) for actual in records.read(path)] == [(1, None), (2, None), (3, None)]


def test_output_is_readable_by_gzip_and_json(tmp_path):
    written = [factories.create_record("guandan"), factories.create_record("doudizhu")]
    with gzip.open(factories.save_lines(tmp_path / "games.jsonl.gz", *written), "rt", encoding="utf-8") as file:
        match, game = map(json.loads, file)
    assert [match, game] == written
    assert match["round_count"] == len(match["rounds"])
    assert json.loads(game["game_rule"])["is_double"] is False


def test_failed_write_keeps_old_file(tmp_path):
    path = factories.save_lines(tmp_path / "games.jsonl.gz", factories.create_record("doudizhu"))
    before = path.read_bytes()

    def generate_then_interrupt():
        yield factories.create_record("doudizhu", 1)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        records.write(path, generate_then_interrupt())
    with pytest.raises(PaizhuoError, match="longer than the limit"):
        records.write(path, [{"note": "x" * (9 << 20)}])
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
