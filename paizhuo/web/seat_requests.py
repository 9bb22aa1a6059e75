"""The requests of a seated player: commands that change the table, and queries on the player's own view."""

from collections.abc import Sequence

from paizhuo.core.cards import RANK_NAMES, parse_cards, take_cards
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.move import View
from paizhuo.web import messages
from paizhuo.web.agent_service import QUICK_QUEUE
from paizhuo.web.game_presenters import PRESENTERS
from paizhuo.web.live_table import LiveTable
from paizhuo.web.players import HumanPlayer
from paizhuo.web.snapshot import Json, Snapshot, serialize_turn

_MAX_HINTS = 40


async def handle_request(live_table: LiveTable, player: HumanPlayer, request: messages.SeatRequest) -> object:
    """Return the answer to a query, or None once a command has been applied."""
    if isinstance(request, messages.SeatQuery):
        return await _answer_query(live_table, player, request)
    async with live_table.edit_table() as table:
        _get_seat(player)
        match request:
            case messages.Act():
                await table.submit_action(player, request.deal, request.step, request.action)
            case messages.Ready():
                player.ready = player.ready or (request.deal == table.deal and not table.is_in_play)
            case messages.Sit():
                await table.change_seat(player, request.seat)
            case messages.Unseat():
                await table.free_seat(player, request.number)
            case messages.Autoplay():
                await table.update_player(player, autoplay=request.on)
            case messages.Invite():
                await table.update_settings(friends=True)
            case messages.Say():
                player.phrase_bucket.consume_token()
                player.phrase = (player.phrase or (0,))[0] + 1, request.phrase
            case messages.Configure():
                if not table.is_host(player):
                    raise PaizhuoError("only the host can change the table's settings", "not_host")
                agent = live_table.agent_service.validate_agent(table.settings.game, request.agent)
                await table.update_settings(agent=agent, pace=request.pace, turn_seconds=request.turn_seconds)
    return None


async def _answer_query(live_table: LiveTable, player: HumanPlayer, request: messages.SeatQuery) -> object:
    snapshot, agent_service = live_table.table.snapshot, live_table.agent_service
    if snapshot is None or not (live_table.table.is_dealt_in(player) or isinstance(request, messages.Log)):
        raise IllegalMoveError("you have not been dealt any cards yet", "wrong_phase")
    game, presenter = snapshot.game, PRESENTERS[snapshot.game.name]
    view = game.view(_get_seat(player))
    match request:
        case messages.Check():
            return {"readings": _list_readings(snapshot, view, request.cards)}
        case messages.Hints():
            moves = await agent_service.rank_hints(view)
            return [snapshot.serialize_playable_turn(game.resolve(move)) for move in moves[:_MAX_HINTS]]
        case messages.Arrange():
            cards = view.hand if request.cards is None else _select_cards(view, request.cards)
            return await agent_service.worker_pool.run_job(QUICK_QUEUE, presenter.arrange_cards, view, cards)
        case messages.Flushes():
            return presenter.list_straight_flushes(game, view.seat)
        case messages.Log():
            return [serialize_turn(game.name, turn) for turn in view.history]


def _get_seat(player: HumanPlayer) -> int:
    if player.seat is None:
        raise PaizhuoError("you have left the table", "forbidden")
    return player.seat


def _select_cards(view: View, selection: Sequence[str]) -> tuple[str, ...]:
    return take_cards(view.hand, parse_cards(" ".join(selection)))


def _list_readings(snapshot: Snapshot, view: View, selection: Sequence[str]) -> list[Json]:
    """Return the turns that `selection` forms: legal moves on the turn of the view's seat, and leads otherwise."""
    cards, game = _select_cards(view, selection), snapshot.game
    if not cards:
        return []
    # Out of turn, the game is not queried: its errors would leak the current player's hand.
    is_on_turn = view.legal_moves and view.phase != "bidding"
    turns = game.readings(cards) if is_on_turn else PRESENTERS[game.name].list_leads(view, cards)
    return [
        {**snapshot.serialize_playable_turn(turn), "top": RANK_NAMES[game.get_top_rank(turn.move)]} for turn in turns
    ]
