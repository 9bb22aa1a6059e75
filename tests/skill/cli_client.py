"""A state file and the skill's verbs on it, run in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from paizhuo.cli import main
from paizhuo.doudizhu import Game
from paizhuo.skill import state_file
from paizhuo.skill.match import Match

HANDS = ["33 44 55 66 777 8 9 T J KK A BR", "33 44 55 6 888 99 TT JJ Q", "6 7 9 T J QQQ KK AAA 2222"]


def run_cli(*arguments):
    """Run a command in this process, and return its exit status and stdout."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return status, output.getvalue()


class SkillClient:
    def __init__(self, directory, *options, game=None):
        """A game from `new` with these options, or the given one."""
        self.path = directory / "牌 局.json"
        self.path.write_text(state_file.serialize_match(Match(game)) if game else run_cli("new", *options)[1])

    @classmethod
    def from_fixed_deal(cls, directory):
        """Seat 0 is the landlord, on `HANDS`."""
        return cls(directory, game=Game.from_deal(HANDS, "KKA", "skill"))

    def __call__(self, verb, *arguments):
        status, output = run_cli(verb, self.path, *arguments)
        assert status == 0, output
        return json.loads(output)

    def assert_rejected(self, verb, *arguments):
        before = self.path.read_bytes()
        status, output = run_cli(verb, self.path, *arguments)
        assert (status, self.path.read_bytes()) == (1, before), output
        return json.loads(output)

    def follow_advice(self, seat, *options):
        advice = self("suggest", seat, "--agent", "rule")
        return self(advice["action"], seat, *filter(None, [advice["argument"]]), *options)

    def edit_fields(self, **fields):
        self.path.write_text(json.dumps({**json.loads(self.path.read_bytes()), **fields}))
