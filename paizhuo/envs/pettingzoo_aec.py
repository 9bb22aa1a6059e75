"""One deal of a card game as a PettingZoo AEC environment."""

from __future__ import annotations

import operator
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from paizhuo import games
from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move
from paizhuo.core.rng import derive_game_key, generate_seed
from paizhuo.core.state import CURRENT_SEAT
from paizhuo.envs.pettingzoo_actions import NO_ACTION, get_action_index

_RENDER_MODES = ("ansi", "human")


class CardGameEnv(AECEnv):  # type: ignore[misc]
    """Agent `player_i` has seat i. The reward is the seat's score, given when the deal ends."""

    def __init__(
        self, game: str, *, rules: str | None = None, opening: bool = False, render_mode: str | None = None
    ) -> None:
        game_class = games.get_game_class(game)
        if render_mode not in (None, *_RENDER_MODES):
            raise PaizhuoError(f"there is no render mode {render_mode!r}; choose from {', '.join(_RENDER_MODES)}")
        self._game, self._rules, self._opening = game, games.validate_rules(game, rules), bool(opening)
        self._rules_code = game_class.rules_code(self._rules)
        kernels, features = game_class.kernels, games.get_features(game)
        self._start_game, self._generate_legal_moves = (
            compile_kernel(kernels.start_game),
            compile_kernel(kernels.generate_legal_moves),
        )
        self._apply_move, self._encode_observation = (
            compile_kernel(kernels.apply_move),
            compile_kernel(features.encode_observation),
        )
        self._compute_score = kernels.compute_score
        self._state, self._move_buffer, self._scratch = (
            np.zeros(size, np.int64) for size in (kernels.state_size, kernels.max_moves, features.scratch_size)
        )
        self._action_index = get_action_index(game, self._rules, self._opening)
        self._observation_size = features.observation_size
        self._seed, self._number = generate_seed(), -1
        self._played_codes: list[int] = []
        self._legal_codes: dict[int, int] = {}

        self.action_names = self._action_index.names
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{game}_v{features.version}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(kernels.seat_count)]
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, (features.observation_size,), np.uint8),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self.possible_agents
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the compiled kernels and the action index, which are looked up again."""
        shared_attributes = (
            "_start_game",
            "_generate_legal_moves",
            "_apply_move",
            "_encode_observation",
            "_action_index",
        )
        instance_state = {name: value for name, value in vars(self).items() if name not in shared_attributes}
        return _recreate_env, (self._game, self._rules, self._opening), instance_state

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal game 0 of the run with this seed or, without one, the run's next game."""
        run_seed, number = (self._seed, self._number + 1) if seed is None else (seed, 0)
        self._start_game(self._state, derive_game_key(run_seed, number), self._rules_code, self._opening)
        self._seed, self._number, self._played_codes = run_seed, number, []
        self.agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {"legal_actions": []} for agent in self.agents}
        self._start_turn()

    def step(self, action: int | None) -> None:
        """Act for `agent_selection`. An illegal action raises `IllegalMoveError` and changes nothing."""
        if not self._legal_codes:
            if not self.agents:
                raise PaizhuoError("no game is in progress: call reset()")
            self._was_dead_step(action)
            return
        try:
            code = self._legal_codes[operator.index(action)]  # type: ignore[arg-type]
        except (KeyError, TypeError):
            raise IllegalMoveError(f"{self.agent_selection} cannot take action {action!r} now") from None
        self._apply_move(self._state, code)
        self._played_codes.append(code)
        self.infos[self.agent_selection] = {"legal_actions": []}
        self._start_turn()
        if self.render_mode == "human":
            self.render()

    def _start_turn(self) -> None:
        codes = self._move_buffer[: self._generate_legal_moves(self._state, self._move_buffer)].tolist()
        self._legal_codes = dict(zip(map(self._action_index.__getitem__, codes), codes))
        if len(self._legal_codes) < len(codes):  # with wilds, plays share an action; the first has the fewest wilds
            self._legal_codes.update((self._action_index[code], code) for code in reversed(codes))
        self._legal_codes.pop(NO_ACTION, None)
        self.agent_selection = self.possible_agents[self._state.item(CURRENT_SEAT)]
        self.infos[self.agent_selection] = {"legal_actions": list(self._legal_codes)}
        if not codes:
            state = self._state.tolist()
            self.rewards = {agent: self._compute_score(state, seat) for agent, seat in self._seats.items()}
            self._cumulative_rewards = dict(self.rewards)
            self.terminations = dict.fromkeys(self.agents, True)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        self._check_dealt()
        if agent not in self.possible_agents:
            raise PaizhuoError(f"there is no agent {agent!r}; they are {', '.join(self.possible_agents)}", "bad_seat")
        row, mask = np.zeros(self._observation_size, np.uint8), np.zeros(len(self.action_names), np.int8)
        self._encode_observation(self._state, self._seats[agent], row, self._scratch)
        if agent == self.agent_selection:
            for action in self._legal_codes:
                mask[action] = 1
        return {"observation": row, "action_mask": mask}

    def game(self) -> Game:
        """Return a copy of the current deal, hidden hands included. Its views let a built-in agent play a seat."""
        self._check_dealt()
        game = games.create_game(
            self._game, seed=self._seed, rules=self._rules, number=self._number, opening=self._opening
        )
        for code in self._played_codes:
            game.play(game.move_of(code))
        return game

    def action_of(self, move: Move) -> int:
        """Return the action index of `move`."""
        with suppress(LookupError, AttributeError):
            if (action := self._action_index[move.code]) != NO_ACTION:
                return action
        raise IllegalMoveError(f"{move!r} is not an action of this environment")

    def render(self) -> str | None:
        """Render every hand, the move to beat and the current player."""
        if self.render_mode is None:
            return None
        game = self.game()
        lines = [f"{agent}: {' '.join(game.hand(seat))}" for agent, seat in self._seats.items()]
        if game.finished:
            lines.append(f"scores: {game.scores}")
        else:
            move_to_beat = f", to beat {' '.join(game.to_beat.cards)}" if game.to_beat else ""
            lines.append(f"{game.phase}: {self.agent_selection} acts{move_to_beat}")
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _check_dealt(self) -> None:
        if self._number < 0:
            raise PaizhuoError("no game has been dealt: call reset()")


def _recreate_env(game: str, rules: str, opening: bool) -> CardGameEnv:
    return CardGameEnv(game, rules=rules, opening=opening)
