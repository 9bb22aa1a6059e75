"""The messages of the competition's server to a bot, built from that bot's view."""

from collections.abc import Iterator, Sequence
from typing import Any

from paizhuo.agents.external.njupt.actions import PASS, Action, format_card, format_hand, format_level, format_turn
from paizhuo.core.move import View

SEAT_COUNT = 4
_NO_ACTION = (None, None, None)

Message = dict[str, Any]


class MessageBuilder:
    """Builds one round's messages for one bot. Seats are rotated so that the bot's seat is `position`."""

    def __init__(self, view: View, position: int) -> None:
        self._shift = position - view.seat
        self._level = format_level(view.facts["level"])
        self._sent_turn_count = 0
        self._areas: list[Action | None] = [None] * SEAT_COUNT
        self._latest: tuple[int, Action] | None = None
        self._greatest: tuple[int, Action] | None = None
        self._pending = [
            _build_notification("beginning", handCards=format_hand(view.hand, self._level), myPos=position)
        ]
        if view.facts["refused"]:
            third, last = view.facts["previous"][2:]
            payers = sorted(map(self._get_position, (third, last) if (third - last) % 2 == 0 else (last,)))
            self._pending.append(_build_notification("anti-tribute", antiNums=len(payers), antiPos=payers))

    def _get_position(self, seat: int) -> int:
        return (seat + self._shift) % SEAT_COUNT

    def build_notifications(self, view: View) -> Iterator[Message]:
        """Yield a notification of each event since the last call."""
        yield from self._pending
        self._pending = []
        transfers = view.facts["transfers"]
        payers = sum(transfer["kind"] == "tribute" for transfer in transfers)
        for step, turn in enumerate(view.history[self._sent_turn_count :], self._sent_turn_count + 1):
            if step > len(transfers):
                self._latest = position, action = self._get_position(turn.seat), format_turn(turn)
                self._areas[position] = action
                if action != PASS:
                    self._greatest = self._latest
                yield _build_notification("play", **self._build_trick_fields())
            elif step in (payers, 2 * payers) and transfers[step - 1]["to"] >= 0:
                transfer_options = transfers[step - payers : step]
                result = [
                    [self._get_position(gift["from"]), self._get_position(gift["to"]), format_card(gift["card"])]
                    for gift in transfer_options
                ]
                yield _build_notification("tribute" if step == payers else "back", result=result)
        self._sent_turn_count = len(view.history)

    def build_request(self, view: View, stage: str, hand: Sequence[str], actions: Sequence[Action]) -> Message:
        """Return the request to act, which follows the notifications."""
        if view.to_beat is None:
            self._latest = self._greatest = None
        levels = [format_level(level) for level in view.facts["levels"]]
        sizes = {self._get_position(seat): size for seat, size in enumerate(view.hand_sizes)}
        return {
            "type": "act",
            "stage": stage,
            "handCards": hand,
            "publicInfo": [{"rest": sizes[position], "playArea": area} for position, area in enumerate(self._areas)],
            "selfRank": levels[view.seat % 2],
            "oppoRank": levels[1 - view.seat % 2],
            "curRank": self._level,
            **self._build_trick_fields(),
            "actionList": actions,
            "indexRange": len(actions) - 1,
        }

    def build_round_end(self, order: Sequence[int], hands: Sequence[Sequence[str]]) -> Message:
        """Return the end-of-round message. A forfeited round needs one too, since bots reset their counts on it."""
        order = [*order, *(seat for seat in range(SEAT_COUNT) if seat not in order)]
        rest = [[self._get_position(seat), format_hand(hands[seat], self._level)] for seat in order if hands[seat]]
        return _build_notification(
            "episodeOver", order=list(map(self._get_position, order)), curRank=self._level, restCards=rest
        )

    def _build_trick_fields(self) -> Message:
        (position, action), (greater, greatest) = (
            entry or (-1, _NO_ACTION) for entry in (self._latest, self._greatest)
        )
        return {"curPos": position, "curAction": action, "greaterPos": greater, "greaterAction": greatest}


def build_final_messages(won: int, lost: int) -> list[Message]:
    """Return the end-of-run messages for the bots at positions 0 and 2, given their `won` and `lost` matches."""
    return [
        _build_notification("gameOver", curTimes=won + lost, settingTimes=won + lost),
        _build_notification("gameResult", victoryNum=[won, lost] * 2, draws=[0] * SEAT_COUNT),
    ]


def _build_notification(stage: str, **fields: Any) -> Message:
    return {"type": "notify", "stage": stage, **fields}
