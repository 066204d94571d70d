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
from hallucibot_gateway.console import access, impact, overview, playground, tuning, views
from hallucibot_gateway.console.access import Link, Viewer
from hallucibot_gateway.console.gaps import Gaps
from hallucibot_gateway.console.views import Query
from hallucibot_gateway.services import Services
from hallucibot_guard.audit.entry import as_label
from hallucibot_guard.audit.export import BOM, csv_lines, json_lines, labelled_entries
from hallucibot_guard.audit.labels import labels_of, put_labels, remove_label
from hallucibot_guard.audit.review import latest_labels
from hallucibot_guard.audit.store import BATCH, Filter
from hallucibot_guard.context.features import Action, Reaction
from hallucibot_guard.errors import InputError, RequestError, StoreError
from hallucibot_guard.tools.schema import parsed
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
        self._counting, self._gaps = overview.Counting(services.store), Gaps(services.store)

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
            ("POST", "/api/review", self._review),
            ("POST", "/api/labels", self._label),
            ("DELETE", "/api/labels/{id}", self._unlabel),
            ("GET", "/api/impact", self._impact),
            ("GET", "/api/tune", self._tune),
            ("GET", "/api/gaps", self._unanswered),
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
            if self._link and self._link.redeem(token):
                onward = RedirectResponse("/console", 303)
                return access.remember(self._link.session, request, onward)
            return RedirectResponse("/console#spent", 303)
        page = Response((STATIC / "index.html").read_bytes(), media_type="text/html")
        try:
            self._viewer(request)
        except RequestError as error:
            page.status_code = error.status
        return page

    async def _session(self, request: Request) -> Json:
        viewer, setup = self._viewer(request), self._services.guard.setup
        registry = setup.registry
        return {
            "admin": viewer.is_admin,
            "teams": [name for name in setup.teams if viewer.sees(name)],
            "actions": [*dict.fromkeys([*registry.all_of(Action), *registry.all_of(Reaction)])],
            "warnings": self._warnings(viewer),
            "refused_edit": self._refused_edit(viewer),
        }

    def _warnings(self, viewer: Viewer) -> list[str]:
        services = self._services
        warnings = [d.warning for d in services.drifts if d.warning and viewer.sees(d.team)]
        if services.writer.outage:
            warnings.append("The audit store is away. New records wait on disk, and are not shown.")
        return warnings

    def _refused_edit(self, viewer: Viewer) -> Json | None:
        """Its error may quote any team's policy, so only the admin gets that."""
        if (refused := self._services.refused_edit) is None:
            return None
        hashes, teams = refused.in_force.policies, self._services.guard.setup.teams
        return {
            "time": refused.time,
            "error": refused.error if viewer.is_admin else None,
            "in_force_since": refused.in_force.time,
            "in_force": [
                {"team": name, "policy": team.policy.name, "hash": hashes.get(name)}
                for name, team in teams.items()
                if viewer.sees(name)
            ],
        }

    async def _sign_in(self, request: Request) -> Response:
        if access.OWN_HEADER not in request.headers:
            raise RequestError(403, "forbidden", "Sign in from the console's own page.")
        key = str((await _body(request)).get("key", "")).strip()
        access.viewer_for(key, self._services.guard.setup.config, self._link)
        return access.remember(key, request, response_of(json_reply({})))

    def _asked(self, request: Request) -> tuple[Query, Filter]:
        viewer = self._viewer(request)
        query = Query.of(request.query_params)
        return query, viewer.narrowed(query.filter)

    def _scope(self, request: Request) -> Filter:
        where = self._asked(request)[1]
        return Filter(where.team, since=where.since, until=where.until, teams=where.teams)

    def _admin(self, request: Request, cannot: str) -> Viewer:
        if not (viewer := self._viewer(request)).is_admin:
            raise RequestError(403, "forbidden", f"A reader key cannot {cannot}.")
        return viewer

    async def _figures(self, request: Request) -> Json:
        where, setup = self._scope(request), self._services.guard.setup
        return await asyncio.to_thread(
            lambda: overview.figures(self._counting.counts(where), setup)
        )

    async def _impact(self, request: Request) -> Json:
        where, setup = self._scope(request), self._services.guard.setup
        counts = await asyncio.to_thread(self._counting.counts, where)
        labels = await asyncio.to_thread(latest_labels, self._store, where)
        return await asyncio.to_thread(impact.figures, counts, labels, setup)

    async def _tune(self, request: Request) -> Json:
        where, guard = self._scope(request), self._services.guard
        if where.team is None:
            raise RequestError(400, "invalid_request", "Choose a team.", param="team")
        team, key = guard.setup.team_named(where.team), self._asked(request)[0].threshold
        return await asyncio.to_thread(tuning.figures, self._store, guard, team, where, key)

    async def _unanswered(self, request: Request) -> Json:
        return await asyncio.to_thread(self._gaps.figures, self._scope(request))

    async def _records(self, request: Request) -> Json:
        query, where = self._asked(request)
        return await asyncio.to_thread(views.listing, self._store, where, query.place)

    async def _record(self, request: Request) -> Json:
        viewer, record_id = self._viewer(request), request.path_params["id"]
        return await asyncio.to_thread(views.detail, self._store, viewer, record_id)

    async def _review(self, request: Request) -> Json:
        viewer, setup = self._admin(request, "review answers"), self._services.guard.setup
        where, draw = self._scope(request), parsed(views.Draw, await _body(request))
        return await asyncio.to_thread(views.to_review, self._store, setup, viewer, where, draw)

    async def _label(self, request: Request) -> Json:
        viewer = self._admin(request, "change labels")
        given = parsed(views.Marking, await _body(request))

        def mark() -> Json:
            own = views.entry_for(self._store, viewer, given.id)["id"]
            put_labels(self._store, {own: given.wrong}, given.source, given.first_wrong)
            return {"label": labels_of(self._store, [own]).get(own)}

        return await asyncio.to_thread(mark)

    async def _unlabel(self, request: Request) -> Json:
        self._admin(request, "change labels")
        own = as_label(request.path_params["id"])
        await asyncio.to_thread(remove_label, self._store, own)
        return {"label": (await asyncio.to_thread(labels_of, self._store, [own])).get(own)}

    async def _export(self, request: Request) -> Response:
        query, where = self._asked(request)
        entries = labelled_entries(self._store, self._store.search(where))
        is_csv = query.format == "csv"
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
        viewer = self._viewer(request)
        given = parsed(playground.Attempted, await _body(request))
        team = self._services.guard.setup.teams.get(given.team)
        if not (team and viewer.sees(team.name)):
            raise RequestError(404, "unknown_team", "There is no such team.", param="team")
        if given.ask:
            self._admin(request, "ask the LLM, which spends the team's upstream key")
        return await playground.try_out(self._services, team, given)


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
