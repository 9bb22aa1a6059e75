"""Agents: `agents.load("doudizhu", "net").act(view)`."""

from paizhuo.agents.base import Agent, Choice
from paizhuo.agents.registry import AGENT_NAMES, list_available_agents, load
from paizhuo.agents.weights import get_weights_path

__all__ = ["AGENT_NAMES", "Agent", "Choice", "get_weights_path", "list_available_agents", "load"]
