"""The journal for resuming a run: a header line with its configuration, then a line for each deal."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from paizhuo import games
from paizhuo.agents import Agent
from paizhuo.arena.digests import SHIPPED_WEIGHTS, find_player_files, hash_file, hash_object
from paizhuo.arena.match_runner import MatchConfig, Outcome
from paizhuo.core.errors import PaizhuoError

FORMAT, VERSION = "paizhuo arena journal", 2
MAX_LINE_BYTES = 16 << 20

# Digests of the weights that were shipped with the writer of version 1 journals.
_V1_WEIGHT_DIGESTS = {"doudizhu": "436d385bea814f9b", "guandan": "4768207eda71a32a"}


class Journal:
    """An append-only file, so a killed run loses at most a partially written last line."""

    def __init__(self, path: str | os.PathLike[str], config: MatchConfig) -> None:
        self._path, self._size = os.fspath(path), 0
        if os.path.exists(path) and not os.path.isfile(path):
            raise PaizhuoError(f"{self._path} is not a regular file, so it cannot be a journal", "bad_journal")
        players = [*config.players, *config.openers]
        specs = [player for player in players if isinstance(player, str)]
        self._files = {label: file for spec in specs for label, file in find_player_files(config.game, spec).items()}
        self._digests = {label: hash_file(file) for label, file in self._files.items()}
        for label, player in zip(("first agent", "second agent", "first opener", "second opener"), players):
            if not isinstance(player, str):
                self._digests[label] = hash_object(player)
        self.config = config
        """The configuration to play under: a version 1 journal keeps its own bidding rules."""
        self.requires_replay = False
        """Whether a player without a saved digest may have changed, so that saved deals must be verified."""
        self._header = {
            "format": FORMAT,
            "version": VERSION,
            "game": config.game,
            "rules": config.rules,
            "seed": config.seed,
            "opening": config.opening,
            "matches": config.matches,
            "timeout": config.timeout,
            "record": config.record,
            "players": [get_player_name(player) for player in config.players],
            "openers": [get_player_name(opener) for opener in config.openers],
        }
        if os.path.exists(path):
            with open(path, "rb") as file:
                if line := file.readline(MAX_LINE_BYTES):
                    self._check_header(line)

    def read_deals(self) -> Iterator[list[Outcome]]:
        """Yield the saved deals. A missing or empty file is initialized with the header."""
        with open(self._path, "a+b") as file:
            file.seek(0)
            for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                if line_number == 1:
                    self._check_header(line)
                elif line.endswith(b"\n") or len(line) == MAX_LINE_BYTES:
                    yield self._decode_deal(line_number, line)
                else:
                    file.truncate(self._size)
                    break
                self._size += len(line)
        if not self._size:
            self.append_lines([{**self._header, "digests": self._digests}])

    def append_lines(self, lines: Sequence[object]) -> None:
        """Append `lines` as JSON. `read_deals` must have been exhausted first."""
        try:
            with open(self._path, "ab") as file:
                if file.tell() != self._size:
                    raise PaizhuoError(f"another run is writing to {self._path}", "other_run")
                self._size += file.write(msgspec.json.Encoder().encode_lines(lines))
        except OSError as error:
            error.filename = self._path
            raise

    def _decode_deal(self, line_number: int, line: bytes) -> list[Outcome]:
        try:
            outcomes = msgspec.json.decode(line, type=list[Outcome])
            if not outcomes or not all(outcome.scores for outcome in outcomes):
                raise ValueError("a deal has no result")
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise PaizhuoError(f"{self._path}, line {line_number} is damaged: {error}", "bad_journal") from None
        return outcomes

    def _check_header(self, line: bytes) -> None:
        try:
            header = msgspec.json.decode(line, type=dict[str, Any])
        except ValueError, RecursionError, msgspec.DecodeError:
            header = {}
        if header.get("format") != FORMAT or not line.endswith(b"\n"):
            raise PaizhuoError(f"{self._path} is not an arena journal; name a new file", "bad_journal")
        if header.get("version") not in (1, VERSION):
            raise PaizhuoError(f"{self._path} was written by a newer paizhuo; upgrade to resume it", "newer_format")
        if header["version"] == 1:
            header = self._migrate_v1(header)
        for key, value in self._header.items():
            if header.get(key) != value:
                raise PaizhuoError(
                    f"{self._path} belongs to another run: it has {key} {header.get(key)!r}, not {value!r}", "other_run"
                )
        # A file that did not exist when the run started is a player's output, such as a log, and is not compared.
        for label, digest in self._get_digests(header, "digests").items():
            if self._digests.get(label) != digest:
                message = f"{self._path} belongs to another run: {label} has changed; restore it, or use a new journal"
                raise PaizhuoError(message, "other_run")

    def _get_digests(self, header: dict[str, Any], key: str) -> dict[str, str]:
        try:
            return msgspec.convert(header.get(key), dict[str, str])
        except msgspec.ValidationError as error:
            raise PaizhuoError(f"{self._path}, line 1 is damaged: {key}: {error}", "bad_journal") from None

    def _migrate_v1(self, header: dict[str, Any]) -> dict[str, Any]:
        """Return a version 1 header in the current format. Version 1 has digests of checkpoints only."""
        game, rules = self.config.game, self._header["rules"]
        digests = dict(self._get_digests(header, "checkpoints"))
        if SHIPPED_WEIGHTS in self._digests:
            digests[SHIPPED_WEIGHTS] = _V1_WEIGHT_DIGESTS[game]
        journal_time = os.path.getmtime(self._path)
        self.requires_replay = any(
            label not in self._files or os.path.getmtime(self._files[label]) > journal_time
            for label in self._digests.keys() - digests.keys()
        )
        saved_rules = header.get("rules")
        migrated_rules = games.migrate_rules_v1(game, str(saved_rules))
        if rules in (saved_rules, migrated_rules):
            saved_rules = rules
            if self.config.opening:
                self.config = self.config._replace(rules=migrated_rules)
        return {**header, "version": VERSION, "rules": saved_rules, "digests": digests}


def get_player_name(player: str | Agent) -> str:
    if isinstance(player, str):
        return player
    name = getattr(player, "name", Agent.name)
    return name if name != Agent.name else getattr(player, "__name__", type(player).__name__)
