"""The rule options. A rule set is a bit mask of these, and `standard` is 0."""

from __future__ import annotations

from paizhuo.core.kernel import kernel

RANDOM_LEVEL = 1  # the first round is played at a random level, after a random finishing order
THREE_TRIES = 2  # a team that fails three times at A goes back to 2
NO_TRIBUTE = 4  # nobody pays, and the last winner leads
ANY_RETURN = 8  # any card may be returned
NO_JOKER_PAIR = 16  # jokers may not be the pair of a full house

RULE_OPTIONS = {
    "random_level": RANDOM_LEVEL,
    "three_tries": THREE_TRIES,
    "no_tribute": NO_TRIBUTE,
    "any_return": ANY_RETURN,
    "no_joker_pair": NO_JOKER_PAIR,
}
RULE_SETS = {"standard": 0, **RULE_OPTIONS}


@kernel
def has_option(rules: int, option: int) -> bool:
    return rules & option != 0
