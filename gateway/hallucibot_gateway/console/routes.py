"""Everything under `/console`."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import chain, islice
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from hallucibot_gateway import admission
from hallucibot_gateway.admission import response_of
from hallucibot_gateway.console import access, views
from hallucibot_gateway.console.access import Link, Viewer
from hallucibot_gateway.console.overview import Overview
from hallucibot_gateway.console.views import Query
from hallucibot_gateway.routes import preview
from hallucibot_gateway.services import Services
from hallucibot_guard.audit.export import BOM, csv_lines, json_lines
from hallucibot_guard.audit.labels import GivenLabel, put_labels
from hallucibot_guard.audit.store import BATCH
from hallucibot_guard.errors import InputError, RequestError, StoreError
from hallucibot_guard.offline.explain import rule_findings
from hallucibot_guard.tools.schema import parsed
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.jsonbody import Json, parse_body
from hallucibot_guard.wire.reply import error_reply, json_reply

STATIC = Path(__file__).parent / "static"
MAX_BODY_MB = 1
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}
Handler = Callable[[Request], Awaitable[Response | Json]]


class Console:
    def __init__(self, services: Services, link: Link | None) -> None:
        self._services, self._link, self._store = services, link, services.store
        self._overview = Overview(services.store)

    def routes(self) -> list[Route]:
        table: list[tuple[str, str, Handler]] = [
            ("GET", "", self._page),
            ("GET", "/", self._page),
            ("GET", "/static/{name}", _static),
            ("GET", "/api/session", self._session),
            ("POST", "/api/session", self._sign_in),
            ("DELETE", "/api/session", _sign_out),
            ("GET", "/api/overview", self._figures),
            ("GET", "/api/records", self._records),
            ("GET", "/api/records/{id}", self._record),
            ("POST", "/api/labels", self._label),
            ("GET", "/api/export", self._export),
            ("POST", "/api/playground", self._try),
        ]
        return [
            Route(f"/console{path}", partial(_answer, handler), methods=[method])
            for method, path, handler in table
        ]

    def _viewer(self, request: Request) -> Viewer:
        config = self._services.guard.setup.config
        return access.viewer_for(access.key_of(request), config, self._link)

    async def _page(self, request: Request) -> Response:
        """Without a key it is the same page, which then asks for one."""
        if (token := request.query_params.get("token")) is not None:
            onward = RedirectResponse("/console", 303)
            if self._link and self._link.redeem(token):
                access.remember(self._link.session, request, onward)
            return onward
        page = Response((STATIC / "index.html").read_bytes(), media_type="text/html")
        try:
            self._viewer(request)
        except RequestError as error:
            page.status_code = error.status
        return page

    async def _session(self, request: Request) -> Json:
        viewer, setup = self._viewer(request), self._services.guard.setup
        teams = [name for name in setup.teams if viewer.sees(name)]
        return {"admin": viewer.is_admin, "teams": teams}

    async def _sign_in(self, request: Request) -> Response:
        if access.OWN_HEADER not in request.headers:
            raise RequestError(403, "forbidden", "Sign in from the console's own page.")
        key = str((await _body(request)).get("key", "")).strip()
        access.viewer_for(key, self._services.guard.setup.config, self._link)
        return access.remember(key, request, response_of(json_reply({})))

    async def _figures(self, request: Request) -> Json:
        viewer, services = self._viewer(request), self._services
        where = viewer.narrowed(Query.of(request.query_params).filter)
        warnings = [d.warning for d in services.drifts if d.warning and viewer.sees(d.team)]
        if services.writer.outage:
            warnings.append("The audit store is away. New records wait on disk, and are not shown.")
        return {**await asyncio.to_thread(self._overview.figures, where), "warnings": warnings}

    async def _records(self, request: Request) -> Json:
        viewer, query = self._viewer(request), Query.of(request.query_params)
        where = viewer.narrowed(query.filter)
        return await asyncio.to_thread(views.listing, self._store, where, query.place)

    async def _record(self, request: Request) -> Json:
        viewer, record_id = self._viewer(request), request.path_params["id"]
        return await asyncio.to_thread(views.detail, self._store, viewer, record_id)

    async def _label(self, request: Request) -> Json:
        if not (viewer := self._viewer(request)).is_admin:
            raise RequestError(403, "forbidden", "A reader key cannot change labels.")
        given = parsed(GivenLabel, await _body(request))
        await asyncio.to_thread(views.entry_for, self._store, viewer, given.id)
        await asyncio.to_thread(put_labels, self._store, {given.id: given.wrong}, "console")
        return {"id": given.id, "wrong": given.wrong}

    async def _export(self, request: Request) -> Response:
        viewer, query = self._viewer(request), Query.of(request.query_params)
        entries, is_csv = self._store.search(viewer.narrowed(query.filter)), query.format == "csv"
        lines = chain([BOM], csv_lines(entries)) if is_csv else json_lines(entries)
        pieces = iter(lambda: "".join(islice(lines, BATCH)), "")
        # Read before the status is sent, so that a store that is away gives an error.
        first = await asyncio.to_thread(next, pieces, "")
        return StreamingResponse(
            chain([first], pieces),
            media_type="text/csv" if is_csv else "application/x-ndjson",
            headers={"content-disposition": f'attachment; filename="audit.{query.format}"'},
        )

    async def _try(self, request: Request) -> Json:
        viewer, guard = self._viewer(request), self._services.guard
        body = await _body(request)
        team = guard.setup.teams.get(str(body.get("team")))
        if not (team and viewer.sees(team.name)):
            raise RequestError(404, "unknown_team", "There is no such team.", param="team")
        found, ruling = await preview(guard, team, body, Trace())
        error = "; ".join(failure.cause for failure in ruling.remarks) or None
        rules = [
            {"name": rule.name, "action": rule.action, "finding": finding}
            for rule, finding in rule_findings(ruling.signals, team.policy)
        ]
        return found | {"rules": rules, "mode": team.policy.settings.mode, "error": error}


async def _answer(handler: Handler, request: Request) -> Response:
    try:
        found = await handler(request)
        response = found if isinstance(found, Response) else response_of(json_reply(found))
    except RequestError as error:
        response = response_of(error_reply(error))
    except InputError as error:
        response = response_of(error_reply(RequestError(400, "invalid_request", f"{error}.")))
    except StoreError:  # Its message names the database's address, which a reader may not know.
        away = RequestError(503, "audit_unavailable", "The audit store does not answer.")
        response = response_of(error_reply(away))
    response.headers.update(_HEADERS)
    return response


async def _static(request: Request) -> Response:
    for path in STATIC.iterdir():
        if path.name == request.path_params["name"] and path.suffix in _TYPES:
            return FileResponse(path, media_type=_TYPES[path.suffix])
    raise RequestError(404, "unknown_route", "The console has no such file.")


async def _sign_out(request: Request) -> Response:
    return access.remember(None, request, response_of(json_reply({})))


async def _body(request: Request) -> Json:
    return parse_body(await admission.read_body(request, MAX_BODY_MB))
