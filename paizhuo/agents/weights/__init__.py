"""The shipped checkpoints."""

import os


def get_weights_path(game: str) -> str:
    """Return the path of the shipped checkpoint for `game`."""
    return os.path.join(os.path.dirname(__file__), f"{game}.safetensors")
