"""The FastAPI routes, which docs/server.md describes."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import fastapi
from fastapi import APIRouter, FastAPI, Request, Response, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from paizhuo import games
from paizhuo.core.errors import PaizhuoError
from paizhuo.web import coach_jobs, invitation, limits, mahjong_analysis, messages, replay, websocket_handler
from paizhuo.web.agent_service import QUICK_QUEUE, AgentService
from paizhuo.web.messages import create_error_response, create_json_response, read_json_body
from paizhuo.web.middleware import SecurityMiddleware
from paizhuo.web.record_repository import RecordRepository
from paizhuo.web.store import Store
from paizhuo.web.table_registry import TableRegistry
from paizhuo.web.worker_pool import WorkerPool

PathIndex = Annotated[int, fastapi.Path(ge=0, lt=1 << 31)]


def create_app(
    directory: Path, allowed_hosts: Iterable[str] = (), is_public: bool = False, extra_agents: Sequence[str] = ()
) -> FastAPI:
    """Create the app, which stores its games in `directory`. See `SecurityMiddleware` and `AgentService`."""
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)  # the database holds the cards of live games
        store, worker_pool = Store(directory / "tables.sqlite"), WorkerPool()
        table_registry, repository = (
            TableRegistry(store, AgentService(worker_pool, extra_agents)),
            RecordRepository(directory / "uploads", store, worker_pool),
        )
    except OSError as error:
        raise PaizhuoError(
            f"cannot store games in {directory}: {error.strerror}; pass another directory to --data"
        ) from None

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        compilation = asyncio.create_task(table_registry.agent_service.compile_agents())
        yield
        compilation.cancel()
        await asyncio.wait([compilation])
        await worker_pool.close()
        store.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(SecurityMiddleware, allowed_hosts=allowed_hosts, is_public=is_public)

    @app.exception_handler(PaizhuoError)
    async def handle_error(request: Request, error: PaizhuoError) -> Response:
        return create_error_response(error)

    @app.exception_handler(RequestValidationError)
    async def handle_invalid_url(request: Request, error: RequestValidationError) -> Response:
        detail = error.errors()[0]
        return create_error_response(
            PaizhuoError(f"invalid URL parameter {detail['loc'][-1]}: {detail['msg']}", "not_found")
        )

    @app.post("/api/mahjong")
    async def analyze_hand(request: Request) -> Response:
        body = await read_json_body(request, messages.MahjongHand)
        return create_json_response(await worker_pool.run_job("replay", mahjong_analysis.analyze_request, body))

    @app.get("/api/address")
    async def get_local_address() -> Response:
        return create_json_response({"address": invitation.find_local_address() if is_public else None})

    @app.post("/api/qr")
    async def encode_link(request: Request) -> Response:
        link = await read_json_body(request, messages.Link)
        return create_json_response(await worker_pool.run_job(QUICK_QUEUE, invitation.encode_qr_code, link.url))

    app.include_router(_create_table_router(table_registry, repository, worker_pool), prefix="/api")
    app.include_router(_create_record_router(repository, worker_pool), prefix="/api")
    app.include_router(_create_coach_router(worker_pool), prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no browser runs as a module
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _create_coach_router(worker_pool: WorkerPool) -> APIRouter:
    router = APIRouter()

    @router.post("/advice")
    async def advise_seat(request: Request) -> Response:
        body = await read_json_body(request, messages.AdviceRequest)
        return create_json_response(await worker_pool.run_job("advice", coach_jobs.render_advice, body))

    @router.post("/puzzles")
    async def play_puzzle(request: Request) -> Response:
        body = await read_json_body(request, messages.PuzzleRequest)
        return create_json_response(await worker_pool.run_job("solver", coach_jobs.play_puzzle, body))

    @router.get("/puzzles/{game}/{grade}/{seed}")
    async def create_puzzle(game: str, grade: str, seed: PathIndex) -> Response:
        return create_json_response(await worker_pool.run_job("solver", coach_jobs.create_puzzle, game, grade, seed))

    return router


def _create_table_router(
    table_registry: TableRegistry, repository: RecordRepository, worker_pool: WorkerPool
) -> APIRouter:
    router = APIRouter()
    game_classes = {name: games.get_game_class(name) for name in games.GAME_NAMES}

    @router.get("/games")
    async def describe_games() -> Response:
        return create_json_response(
            {
                name: {
                    "seats": game.kernels.seat_count,
                    "kinds": game.kind_names,
                    "agents": table_registry.agent_service.agents[name],
                }
                for name, game in game_classes.items()
            }
        )

    @router.post("/tables")
    async def open_table(request: Request) -> Response:
        table_request = await read_json_body(request, messages.NewTable)
        if table_request.position is None:
            return create_json_response(await table_registry.create_table(table_request))
        record = await repository.get_record(table_request.position.source, table_request.position.record)
        table_request.game, setup, actions = await worker_pool.run_job(
            "replay", replay.get_branch_point, record, table_request.position
        )
        return create_json_response(
            await table_registry.create_table(table_request, games.restore_game(table_request.game, setup), actions)
        )

    @router.post("/tables/summaries")
    async def list_table_summaries(request: Request) -> Response:
        return create_json_response(
            await table_registry.list_summaries((await read_json_body(request, messages.Tokens)).tokens)
        )

    @router.get("/tables/{table_id}")
    async def describe_table(table_id: str) -> Response:
        async with table_registry.acquire_table(table_id) as live_table:
            table = live_table.table
            host = next((player.name for player in table.seated_players.values()), "")
            status = {"has_free_seat": bool(table.list_free_seats()), "in_play": table.is_in_play}
            return create_json_response({"game": table.settings.game, "host": host, **status})

    @router.post("/tables/{table_id}/seats")
    async def join_table(table_id: str, request: Request) -> Response:
        join_request = await read_json_body(request, messages.Join)
        async with table_registry.acquire_table(table_id) as live_table, live_table.edit_table() as table:
            await table.seat_player(join_request.token, join_request.name)
        return create_json_response({"table": table_id, "token": join_request.token})

    @router.post("/tables/{table_id}/deletion")
    async def delete_table(table_id: str, request: Request) -> Response:
        token = (await read_json_body(request, messages.Handshake)).token
        async with table_registry.acquire_table(table_id) as live_table, live_table.edit_table() as table:
            if player := table.find_player(token):
                await table.forget_player(player)
        return create_json_response({})

    @router.websocket("/tables/{table_id}/socket")
    async def connect_websocket(table_id: str, socket: WebSocket) -> None:
        await websocket_handler.handle_websocket(socket, table_registry, table_id)

    return router


def _create_record_router(repository: RecordRepository, worker_pool: WorkerPool) -> APIRouter:
    router = APIRouter()

    @router.post("/uploads")
    async def upload_records(request: Request) -> Response:
        return create_json_response(
            {"source": await repository.add_upload(messages.stream_body(request, limits.MAX_UPLOAD_BYTES))}
        )

    @router.get("/records/{source}")
    async def list_records(
        source: str, search: str = "", skip: Annotated[int, fastapi.Query(ge=0, le=limits.MAX_LINES)] = 0
    ) -> Response:
        return create_json_response(await repository.list_records(source, search.strip(), skip))

    @router.get("/records/{source}/{record}/kscb")
    async def download_record(source: str, record: PathIndex) -> Response:
        filename, line = await worker_pool.run_job(
            "replay", replay.encode_download, await repository.get_record(source, record)
        )
        headers = {"content-disposition": f'attachment; filename="{filename}"'}
        return Response(line, media_type="application/jsonl", headers=headers)

    @router.get("/records/{source}/{record}/sheet")
    async def list_rounds(source: str, record: PathIndex) -> Response:
        stored_record = await repository.get_record(source, record)
        return create_json_response(await worker_pool.run_job("replay", replay.render_sheet, stored_record))

    @router.get("/records/{source}/{record}/{round}")
    async def show_deal(source: str, record: PathIndex, round: PathIndex) -> Response:
        return create_json_response(
            await worker_pool.run_job(
                "replay", replay.render_replay, await repository.get_record(source, record), round
            )
        )

    @router.get("/records/{source}/{record}/{round}/review")
    async def review_deal(source: str, record: PathIndex, round: PathIndex) -> Response:
        stored_record = await repository.get_record(source, record)
        return create_json_response(await worker_pool.run_job("review", replay.review_deal, stored_record, round))

    @router.get("/records/{source}/{record}/{round}/explanation/{step}")
    async def explain_turn(
        source: str, record: PathIndex, round: PathIndex, step: PathIndex, language: messages.Language = "en"
    ) -> Response:
        stored_record = await repository.get_record(source, record)
        return create_json_response(
            await worker_pool.run_job("advice", replay.explain_turn, stored_record, round, step, language)
        )

    return router
