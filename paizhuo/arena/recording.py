"""Random games with their KSCB records."""

from paizhuo.batch.rollouts import RolloutChunk, play_random_game
from paizhuo.records import to_record


def record_rollouts(game: str, rules: str, seed: int, first: int, last: int) -> RolloutChunk:
    """Play the same games as `run_rollouts`, and return their records too."""
    decision_count, score, records = 0, 0, []
    for number in range(first, last):
        finished_game = play_random_game(game, rules, seed, number)
        decision_count, score = decision_count + len(finished_game.history), score + finished_game.scores[0]
        records.append(to_record(finished_game, f"simulate-{seed}-{number}"))
    return RolloutChunk(last - first, decision_count, score, records)
