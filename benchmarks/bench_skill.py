"""Process wall time of each skill verb, compared with `python -S -c "import argparse, json"`.

The target is at most three times that baseline, which is 0.33x or more in the table. The two commands alternate, both
with `-S`, and the minimum wall time is reported. Bytecode is cached in a temporary directory, as it is after any first
run; rows labelled "no bytecode" compile paizhuo's source on every call. Positions are late in a round, where the replay
is longest, and the GuanDan position is in the tenth round of a match. The worst-case hands have the most leads of any
known hand. PAIZHUO_BARE_PYTHON adds a second interpreter.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import ROOT, measure_command_seconds, print_result_row
from paizhuo import agents, doudizhu, guandan
from paizhuo.core.cards import DECK
from paizhuo.skill.match import Match
from paizhuo.skill.state_file import serialize_match

REPEAT_COUNT = 7
WORST_CASE_DOUDIZHU_HAND = "333444555666789TJQKA"
WORST_CASE_GUANDAN_HAND = "♥2 ♥2 ♠3 ♣3 ♦3 ♠4 ♣4 ♠5 ♣5 ♠6 ♣6 ♠7 ♣7 ♠8 ♣8 ♠9 ♣9 ♠10 ♣10 ♠J ♣J ♠Q ♣Q ♠K ♣K ♠A ♣A"


def main() -> None:
    cases = _build_cases()
    interpreters = dict.fromkeys([sys.executable, os.environ.get("PAIZHUO_BARE_PYTHON", sys.executable)])
    for python in interpreters:
        version = subprocess.check_output([python, "-V"], text=True).strip()
        with tempfile.TemporaryDirectory() as temporary_directory:
            directory = Path(temporary_directory)
            cached_env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
            cached_env["PYTHONPYCACHEPREFIX"] = str(directory / "bytecode")
            for label, state_text, arguments in cases:
                _benchmark_command(f"{label}, {version}", python, directory, state_text, arguments, cached_env)
            for bytecode_path in (directory / "bytecode" / ROOT.relative_to(ROOT.anchor)).glob("paizhuo/**/*.pyc"):
                bytecode_path.unlink()
            for label, state_text, arguments in cases:
                if label.endswith("`play`"):
                    uncached_env = {**cached_env, "PYTHONDONTWRITEBYTECODE": "1"}
                    _benchmark_command(
                        f"{label}, no bytecode, {version}", python, directory, state_text, arguments, uncached_env
                    )


def _benchmark_command(
    label: str, python: str, directory: Path, state_text: str, arguments: list[str], env: dict[str, str]
) -> None:
    command_seconds, baseline_seconds = [], []
    for _ in range(REPEAT_COUNT):
        (directory / "game.json").write_text(state_text)
        command_seconds.append(
            measure_command_seconds([python, "-S", ROOT / "engine.py", *arguments], 1, cwd=directory, env=env)
        )
        baseline_seconds.append(
            measure_command_seconds([python, "-S", "-c", "import argparse, json"], 1, cwd=directory, env=env)
        )
    print_result_row(label, 1000 * min(command_seconds), "ms", "import argparse, json", 1000 * min(baseline_seconds))


def _build_cases() -> list[tuple[str, str, list[str]]]:
    """Return a (row label, state file text, command arguments) tuple for each case."""
    cases = [("Dou Dizhu `bid`", serialize_match(Match(doudizhu.Game(1, "skill"))), ["bid", "game.json", "0", "1"])]
    guandan_match = Match(guandan.Game(1, "three_tries"))
    while guandan_match.game.round < 10 or guandan_match.game.phase != "tribute":
        guandan_match.apply_action(guandan_match.game.notate(_choose_random_turn(guandan_match)))
    tribute_turn = _choose_random_turn(guandan_match)
    cases.append(
        (
            "GuanDan `give`",
            serialize_match(guandan_match),
            ["give", "game.json", str(tribute_turn.seat), tribute_turn.cards[0]],
        )
    )
    for title, match, worst_case_game in (
        ("Dou Dizhu", Match(doudizhu.Game(1, "skill")), _create_worst_case_doudizhu()),
        ("GuanDan", guandan_match, _create_worst_case_guandan()),
    ):
        game = match.game
        while not game.finished:
            game.play(_choose_random_turn(match).move)
        while game.to_beat is None or len(game.legal_moves()) < 2:
            game.undo()
        seat, cards = str(game.current_player), game.notate(game.legal_turns()[0])
        for verb, *arguments in (
            ("play", seat, cards, "--view", "0"),
            ("pass", seat),
            ("show",),
            ("view", "0"),
            ("hint", seat),
            ("suggest", seat, "--agent", "rule"),
        ):
            cases.append((f"{title} `{verb}`", serialize_match(match), [verb, "game.json", *arguments]))
        cases.append((f"{title} `new`", "", ["new", "--game", game.name]))
        for verb, *options in (["hint"], ["suggest", "--agent", "rule"], ["suggest"]):
            label = f"{title} `{' '.join([verb, *options])}`, worst hand ({len(worst_case_game.legal_moves())} leads)"
            cases.append((label, serialize_match(Match(worst_case_game)), [verb, "game.json", "0", *options]))
    return sorted(cases, key=lambda case: case[0].startswith("GuanDan"))


def _choose_random_turn(match: Match) -> doudizhu.Turn:
    game = match.game
    return game.resolve(agents.load(game.name, "random").act(game.view(game.current_player)))


def _create_worst_case_doudizhu() -> doudizhu.Game:
    return doudizhu.Game.from_deal([WORST_CASE_DOUDIZHU_HAND, "3456777888999TTTJ", "JJQQQKKKAAA2222BR"], rules="skill")


def _create_worst_case_guandan() -> guandan.Game:
    remaining_cards = [*DECK, *DECK]
    for card in WORST_CASE_GUANDAN_HAND.split():
        remaining_cards.remove(card)
    return guandan.Game.from_deal(
        [WORST_CASE_GUANDAN_HAND, remaining_cards[0::3], remaining_cards[1::3], remaining_cards[2::3]], seed=1
    )
