import numpy as np
import pytest

from benchmarks.mahjong_hands import KINDS, deal_hands
from paizhuo import NotationError, PaizhuoError, mahjong
from paizhuo.mahjong import tables


@pytest.mark.parametrize("kind", KINDS)
def test_matches_xiangting(kind):
    pytest.importorskip("xiangting")
    from benchmarks.bench_mahjong_exact import compare_with_xiangting

    compare_with_xiangting(kind, 10_000, seed=1)
    for size in (1, 4, 7, 10):
        compare_with_xiangting(kind, 1000, seed=1, sizes=(size, size + 1))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("option", [False, True])
def test_batches_match_single_queries(kind, option):
    hands = np.concatenate([deal_hands(kind, 100, size, seed=2) for size in (14, 13, 8, 7)])
    options = {"four_as_two_pairs": option}
    assert mahjong.shanten_batch(hands, **options).tolist() == [mahjong.shanten(hand, **options) for hand in hands]
    assert mahjong.win_batch(hands, **options).tolist() == [bool(mahjong.patterns(hand, **options)) for hand in hands]

    hands = hands[:3]
    seen = np.minimum(deal_hands("random", 3, 40, seed=3), 4 - hands)
    discards = mahjong.discards_batch(hands, seen, **options)
    assert ((discards.shanten == 99) == (hands == 0)).all()
    for row, hand in enumerate(hands):
        ranked = mahjong.analyze(hand, seen=seen[row], **options)["discards"]
        for discard in ranked:
            tile = discard["tile"]
            discarded = np.eye(34, dtype=np.uint8)[tile]
            useful = mahjong.useful_batch([hand - discarded], seen[row] + discarded, **options)
            expected = discard["shanten"], [draw["tile"] for draw in discard["useful"]], discard["useful_count"]
            for shanten, tiles, live in ([field[0] for field in useful], [field[row, tile] for field in discards[:3]]):
                assert (shanten, np.flatnonzero(mahjong.tile_flags(tiles)).tolist(), live) == expected
        assert discards.best[row] == min(ranked, key=lambda d: (d["shanten"], -d["useful_count"], d["tile"]))["tile"]


def test_result_is_independent_of_threads_and_dtype():
    hands = deal_hands("random", 70_000, 14, seed=4)
    expected = mahjong.shanten_batch(hands, threads=1)
    for form in (hands, hands.astype(np.int64), hands.astype(np.float32), np.asfortranarray(hands)):
        assert (mahjong.shanten_batch(form, threads=2) == expected).all()
    assert (mahjong.shanten_batch(hands[::-7]) == expected[::-7]).all()
    for one, two in zip(mahjong.discards_batch(hands, threads=1), mahjong.discards_batch(hands, threads=2)):
        assert (one == two).all()
    assert mahjong.discards_batch(hands[:0]).shanten.shape == (0, 34)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([5, 4, 4] + [0] * 31, "count 0 is 5"),
        ([257, 4, 4, 4] + [0] * 30, "count 0 is 257"),
        ([-1, 4, 4, 4] + [0] * 30, "count 0 is -1"),
        ([1.5, 4, 4, 4] + [0] * 30, "count 0 is 1.5"),
        ([np.nan, 4, 4, 4] + [0] * 30, "count 0 is nan"),
        ([0] * 34, "the hand has 0 tiles"),
        ([4, 4, 4] + [0] * 31, "the hand has 12 tiles"),
        ([4, 4, 4, 4] + [0] * 30, "the hand has 16 tiles"),
        ([4] * 19 + [2] + [0] * 14, "the hand has 78 tiles"),
    ],
)
def test_error_names_invalid_row(row, cause):
    for batch, size in ((mahjong.shanten_batch, 14), (mahjong.useful_batch, 13), (mahjong.discards_batch, 14)):
        with pytest.raises(NotationError, match=f"row 20000: {cause}"):
            batch(np.concatenate([np.repeat(deal_hands("random", 1, size, seed=5), 20_000, axis=0), [row]]))


def test_rejects_invalid_arguments():
    hands = deal_hands("random", 3, 14, seed=6)
    for bad in (hands[0], hands[:, :33], "123m", None, [[1], [1, 2]]):
        with pytest.raises(NotationError, match=r"shape \[N, 34\]"):
            mahjong.shanten_batch(bad)
    with pytest.raises(NotationError, match="one for discards_batch"):
        mahjong.useful_batch(hands)
    with pytest.raises(NotationError, match=r"shape \[3, 34\]"):
        mahjong.discards_batch(hands, hands[:2])
    with pytest.raises(NotationError, match="row 0: the hand and the seen tiles have"):
        mahjong.discards_batch(hands, [4] * 34)
    with pytest.raises(PaizhuoError, match="threads"):
        mahjong.shanten_batch(hands, threads=0)


def test_tables_are_cached_and_rebuilt_when_corrupt(tmp_path, monkeypatch):
    expected_tables = tables.get_complete_tables()
    builds = []
    monkeypatch.setattr(tables, "get_cache_directory", lambda: tmp_path)
    monkeypatch.setattr(tables, "_build_tables", lambda: builds.append(1) or expected_tables)
    load = tables._load_tables
    load(), load()
    assert len(builds) == 1
    (path,) = tmp_path.iterdir()
    content = path.read_bytes()
    for damaged in (b"", content[:1000], content[:5000] + b"\xff" * 8 + content[5008:]):
        path.write_bytes(damaged)
        assert all((loaded == table).all() for loaded, table in zip(load(), expected_tables))
    assert len(builds) == 4
