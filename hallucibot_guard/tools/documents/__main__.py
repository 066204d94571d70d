"""Reads the files that its parent names, and answers with one line of JSON for each value."""

import faulthandler
import json
import sys
from pathlib import Path

from hallucibot_guard.errors import InputError, describe_crash
from hallucibot_guard.tools.documents.read import read

answers, sys.stdout = sys.stdout, sys.stderr
for line in sys.stdin:
    name, seconds = json.loads(line)
    # This watchdog ends the process even while a library's compiled code holds the GIL.
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        parts, notes = read(Path(name))
        outcome = {"notes": notes}
    except InputError as error:
        parts, outcome = [], {"problems": [str(error)]}
    except Exception as error:  # noqa: BLE001 - a damaged file can make a library raise anything
        parts, outcome = [], {"problems": [f"{name}: cannot be read: {describe_crash(error, 1)}"]}
    faulthandler.cancel_dump_traceback_later()
    answers.writelines(f"{json.dumps(value)}\n" for value in [*parts, outcome])
    answers.flush()
