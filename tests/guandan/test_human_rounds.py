from collections import Counter

from paizhuo import guandan, records
from tests.guandan import oracle


def test_human_moves_are_legal_and_match_oracle_readings(shared):
    round_count, kind_counts = 0, Counter()
    for filename in ("guandan_matches.jsonl", "guandan_rounds.jsonl"):
        for record in records.read(shared / "kscb" / filename):
            assert record.problem is None
            round_count += len(record.games)
            assert all(game.finished for game in record.games)
            for decision in record.decisions():
                view, (_, move, cards) = decision.view, decision.turn
                level = view.facts["level"]
                legal_moves = guandan.legal_moves(view.hand, view.to_beat and view.to_beat.move, level)
                assert legal_moves == list(view.legal_moves)
                assert move in legal_moves
                assert not cards or oracle.move_to_play(move, level) in oracle.find_readings(cards, level)
                kind_counts[move.kind] += 1
    assert (round_count, kind_counts.total()) == (40, 3201)
    assert {"full_house", "straight", "three_pairs", "two_triples", "bomb", "straight_flush"} <= set(kind_counts)
