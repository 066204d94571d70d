"""An answer, gathered from a whole reply or from the events of a stream."""

from collections import defaultdict

from hallucibot_guard.checks.finding import UncheckableError
from hallucibot_guard.text import well_formed
from hallucibot_guard.wire.format import Progress

MAX_CHARACTERS = 200_000


class Said:
    def __init__(self, whole: Progress | None = None) -> None:
        self._choices: dict[int, list[str]] = defaultdict(list, {0: []})
        self._size = 0
        self.calls_tool = False
        self.is_cut_off = False
        if whole:
            self.add(whole)

    def add(self, progress: Progress) -> None:
        self.calls_tool |= progress.calls_tool
        for index, text in ((0, progress.text), *progress.other_choices):
            if text and self._size <= MAX_CHARACTERS:
                self._size += len(text)
                self._choices[index].append(text)

    @property
    def first(self) -> str:
        return well_formed("".join(self._choices[0]))

    @property
    def text(self) -> str:
        """Of every choice, so that asking for several lets none escape."""
        return well_formed("\n\n".join(map("".join, self._choices.values())))

    def check_usable(self) -> None:
        if self.is_cut_off:
            raise UncheckableError("the answer broke off")
        if self._size > MAX_CHARACTERS:
            raise UncheckableError(f"the answer is longer than {MAX_CHARACTERS:,} characters")
        if not self._size:
            raise UncheckableError("the answer has no text")
