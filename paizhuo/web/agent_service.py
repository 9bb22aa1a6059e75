"""The agents that a server offers, and their compilation in the background."""

import asyncio
from collections.abc import Callable, Sequence

from paizhuo import agents, games
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move, View
from paizhuo.web import agent_jobs
from paizhuo.web.worker_pool import WorkerPool

QUICK_QUEUE = "rule"
"""The queue of jobs that need no compiled code."""
HINT_AGENT = "net"
"""The strongest agent that answers at once."""
_COMPILED_AGENTS = ("net", "search")


class AgentService:
    def __init__(self, worker_pool: WorkerPool, extra_agents: Sequence[str] = ()) -> None:
        """`extra_agents` are trusted specifications of further agents."""
        self.worker_pool = worker_pool
        self.agents = {game: (*agents.list_available_agents(game), *extra_agents) for game in games.GAME_NAMES}
        self._compilations: dict[tuple[str, str], asyncio.Task[None]] = {}

    def validate_agent(self, game: str, agent: str) -> str:
        if agent not in self.agents[game]:
            choices = ", ".join(self.agents[game])
            raise PaizhuoError(f"there is no agent {agent!r}; choose from {choices}", "unknown_agent")
        return agent

    def is_compiling(self, game: str, agent: str) -> bool:
        return agent in _COMPILED_AGENTS and not self._start_compilation(game, agent).done()

    async def compile_agents(self) -> None:
        """Compile one agent after another, until cancelled. An agent that a table needs does not wait for its turn."""
        try:
            for agent in _COMPILED_AGENTS:
                for game in games.GAME_NAMES:
                    await asyncio.wait([self._start_compilation(game, agent)])
            await asyncio.Event().wait()
        finally:
            for task in self._compilations.values():
                task.cancel()

    async def choose_move(self, agent: str, game: Game) -> Move:
        """Return the move of the current player of `game`. An agent that is no longer offered is replaced."""
        moves = game.legal_moves()
        if len(moves) == 1:
            return moves[0]
        agent = agent if agent in self.agents[game.name] else HINT_AGENT
        return await self._run_agent_job(agent_jobs.choose_move, agent, game.view(game.current_player))

    async def rank_hints(self, view: View) -> list[Move]:
        return await self._run_agent_job(agent_jobs.rank_hints, HINT_AGENT, view)

    async def _run_agent_job[T](self, job: Callable[[str, View, bool], T], agent: str, view: View) -> T:
        if self.is_compiling(view.game, agent):
            if agent == "net":  # the same net, on the standard library
                return await self.worker_pool.run_job(QUICK_QUEUE, job, agent, view, False)
            await asyncio.wait([self._start_compilation(view.game, agent)])
        return await self.worker_pool.run_job(agent, job, agent, view, True)

    def _start_compilation(self, game: str, agent: str) -> asyncio.Task[None]:
        if (game, agent) not in self._compilations:
            job = self.worker_pool.run_job(agent, agent_jobs.compile_agent, game, agent)
            self._compilations[game, agent] = task = asyncio.create_task(job)
            task.add_done_callback(lambda _: task.cancelled() or task.exception())  # a move will report the failure
        return self._compilations[game, agent]
