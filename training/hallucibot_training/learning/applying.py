"""Put new fits to use: count what they would change, write them, and take them back."""

import copy
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.replay import Replay
from hallucibot_guard.risk.calibration import Fit, FitsFile, parse_fits
from hallucibot_guard.serving.rates import HostWindow
from hallucibot_guard.tools.text import read_file
from hallucibot_guard.tools.yamlfile import MAX_BYTES
from hallucibot_training.files import write_whole

RECORDS = 5000
_NO_FITS = b'{"format_version": 1, "fits": []}\n'


async def changes(
    store: AuditStore, guard: Guard, fits: tuple[Fit, ...]
) -> dict[str, Counter[tuple[str, str]]]:
    """For each team with a new fit: its latest records, by what its policy does with them under
    the fits in use, and under these."""
    setup, refitted = guard.setup, copy.copy(guard)
    teams = {
        name: replace(team, fits=tuple(fit for fit in fits if fit.team == name))
        for name, team in setup.teams.items()
    }
    refitted.setup = replace(setup, teams=teams, fits=fits)
    found = {}
    for name in sorted({fit.team for fit in fits if fit not in setup.fits}):
        newest = store.search(Filter(name), newest_first=True)
        entries = list(islice((each for each in newest if each["decided"]), RECORDS))[::-1]
        outcomes = []
        for each in (guard, refitted):
            with closing(HostWindow()) as budgets:
                replay = Replay(setup.team_named(name).policy, each, store, budgets.spend)
                outcomes.append([(await replay.judged(entry)).outcomes[1] for entry in entries])
        found[name] = Counter(zip(*outcomes, strict=True))
    return found


def save(path: Path, fits: Sequence[Fit]) -> None:
    content = f"{FitsFile(fits=tuple(fits)).model_dump_json(indent=1)}\n".encode()
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} would pass 1 MiB; name a --team or --model")
    _replace(path, content)


def undo(path: Path) -> None:
    if not (earlier := _earlier(path)).exists():
        raise InputError(f"there is nothing to undo: {earlier} does not exist")
    parse_fits(content := read_file(earlier, MAX_BYTES), earlier)
    _replace(path, content)


def _replace(path: Path, content: bytes) -> None:
    write_whole(_earlier(path), path.read_bytes() if path.exists() else _NO_FITS)
    write_whole(path, content)


def _earlier(path: Path) -> Path:
    return path.with_name(f"{path.name}.before")
