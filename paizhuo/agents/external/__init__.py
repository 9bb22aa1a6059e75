"""Agents that run outside this process: subprocesses and NJUPT bots."""
