"""The part of a text that may still be the question. Tags, labels and prose each narrow it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hallucibot_guard.question import marks
from hallucibot_guard.question.marks import asks, marked_sources, without_lead_in
from hallucibot_guard.question.setting import is_own_story
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.read_only import read_only

HARNESS_TAGS = (
    *("system-reminder", "system_reminder", "environment_context", "environment_details"),
    *("user_info", "user_instructions", "additional_data", "ide_opened_file", "ide_selection"),
    *("local-command-stdout", "local-command-caveat", "open_and_recently_viewed_files"),
    *("attached_files", "project_layout", "git_status", "editorContext", "reminderInstructions"),
)
TYPED_TAGS = ("user_query", "userRequest", "user_message", "question")
MAX_ASKING = 500
MIN_UNLABELLED_CONTEXT = 200

_LABEL = re.compile(
    r"^[ \t]{0,4}(?:(?P<asked>(?:User )?(?:Question|Query)|QUESTION|User question"
    r"|The original (?:query|question) is as follows):"
    r"|(?P<condensed>Follow Up Input:|<Follow Up Message>)"
    r"|(?P<answered>(?:Answer|FINAL ANSWER):[ \t]*\S))",
    re.M,
)
_CUE = re.compile(
    r"\n[ \t]{0,4}(?:(?:\w{1,10} )?Answer:|Standalone question:|<Standalone question>)\Z", re.I
)
_EARLIER_ANSWER = re.compile(r"^(?:Original Answer|We have provided an existing answer):", re.M)
MIN_DOCUMENT, MAX_STORY = 600, 4000
CHOICES_WINDOW = 8000

_CHOICE = re.compile(r"^[ \t]{0,8}(?:[-*] )?[(\[]?([A-Ja-j])[.):\]][ \t]+(\S.*)$", re.M)
_IN_A_LINE = re.compile(
    r"(?<=\s)\(?([A-Ja-j])[.)][ \t]+(\S.{0,200}?)(?=\s+\(?[A-Ja-j][.)]\s|$)", re.M
)
_HEADING = re.compile(r"\s(?:Options|(?:Answer )?Choices):\s{0,9}\Z", re.I)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)\"]{2}[.!?])\s+")
_MAY_BE_A_CHOICE, _MAY_END_A_SENTENCE = re.compile(r"[.):\]][ \t]"), re.compile(r"[.!?]\s")
_BREAKS = (re.compile(r"\n[ \t\r]*\n"), re.compile(r"\n"), _SENTENCE_BREAK)


@read_only
class Region:
    """The part of `whole` that may still be the question, and what was set aside so far."""

    whole: str
    start: int
    end: int
    sources: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    marked: tuple[str, ...] = ()
    """Those of the sources that a label, a fence or a template marks. Tags are plain to see."""

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    def narrow(
        self, start: int, end: int, sources: Sequence[str] = (), *, marked: bool = False
    ) -> "Region":
        """Offsets count from the start of `text`. Surrounding white space is left out."""
        inner = self.whole[self.start + start : self.start + end]
        first = self.start + start + len(inner) - len(inner.lstrip())
        added = tuple(source.strip() for source in sources if source.strip())
        aside = self.sources + added, self.choices, self.marked + added[:1] * marked
        return Region(self.whole, first, first + len(inner.strip()), *aside)


def is_background(text: str) -> bool:
    """A chat client's own chores: titles, tags, search queries, condensing a follow-up."""
    text = text.strip()
    if text.startswith("### Task:") and "<chat_history>" in text:
        # A retrieved document may hold such a block too.
        return text.rfind("chat_history>") > text.rfind("</context>")
    return text[-21:].lower().endswith(("standalone question:", "<standalone question>"))


def blank_harness(text: str) -> str:
    """Put spaces over what a coding agent adds, so that offsets stay true."""
    return blank_blocks(text, HARNESS_TAGS)


def blank_blocks(text: str, tags: Sequence[str]) -> str:
    for tag in tags if "</" in text else ():
        pieces, position = [], 0
        for start, end, _ in marks.blocks(text, tag):
            pieces += [text[position:start], " " * (end - start)]
            position = end
        text = "".join([*pieces, text[position:]])
    return text


def by_pattern(region: Region, patterns: Sequence[Regex]) -> Region | None:
    for pattern in patterns:
        match = pattern.compiled.search(region.text)
        if match and match.group("question"):
            start, end = match.span(pattern.compiled.groupindex["question"])
            return region.narrow(start, end, [match.groupdict().get("context") or ""], marked=True)
    return None


def by_tags(region: Region) -> Region:
    text = region.text
    if "</" not in text:
        return region
    found = marks.source_blocks(text)
    sources = marks.tagged_sources(text, found)
    for tag in TYPED_TAGS:
        typed = list(marks.blocks(text, tag))
        if typed and not any(start < typed[-1][0] < end for start, end, _ in found):
            _, end, inner = typed[-1]
            end -= len(f"</{tag}>")
            return region.narrow(end - len(inner), end, sources)
    return region.narrow(*_beside(text, found), sources) if found else region


def _beside(text: str, found: Sequence[tuple[int, int, str]]) -> tuple[int, int]:
    """The last gap between the documents that asks something, or else the last that has text."""
    first = text[: found[0][0]].strip()
    gaps = []
    starts = [start for start, _, _ in found[1:]]
    for (_, start, _), end in zip(found, [*starts, len(text)], strict=True):
        gap = text[start:end].rstrip()
        # A template that is repeated brings its instructions again.
        gap = gap.removesuffix(first) if end < len(text) else gap
        if gap.strip():
            gaps.append((start, start + len(gap)))
    if not gaps or (len(first) <= MAX_ASKING and "?" in first and not first.startswith("#")):
        gaps.insert(0, (0, found[0][0]))
    return next((gap for gap in reversed(gaps) if marks.asks(text[slice(*gap)])), gaps[-1])


def by_labels(region: Region) -> Region:
    text = region.text
    cue = _CUE.search(text, max(0, len(text) - 40))
    last = cue.start() if cue else len(text)
    if not (label := _question_label(text, last)):
        return region
    start = label.end()
    if label["condensed"]:
        return region.narrow(start, last)
    stops = (marks.CONTEXT_LABEL, marks.FENCE, _EARLIER_ANSWER)
    found = (marks.first_match(each, text, start, last) for each in stops)
    end = min([last, *(stop.start() for stop in found if stop)])
    after, before = text[end:last], text[: label.start()]
    if sources := marks.marked_sources(f"Documents\n{after}"):
        return region.narrow(start, end, sources, marked=True)
    sources, is_marked = marks.marked_sources(before), True
    if not (sources or region.sources or marks.only_instructs(before)):
        rest = marks.without_lead_in(before)
        is_marked = bool(cue and "Helpful" in cue[0]) or marks.announces_documents(before)
        is_template = is_marked or rest != before.strip()
        is_long = len(rest) >= MIN_UNLABELLED_CONTEXT and not is_own_story(rest, text[start:end])
        sources = [rest] if is_template or is_long else []
    end = end if _EARLIER_ANSWER.match(after) else last
    return region.narrow(start, end, sources, marked=is_marked)


def _question_label(text: str, last: int) -> re.Match[str] | None:
    """The last one that is not answered: the others are examples, or part of a document."""
    open_labels: list[re.Match[str]] = []
    for label in marks.scan(_LABEL, text, 0, last):
        if not label["answered"]:
            open_labels.append(label)
        elif open_labels and not _has_documents(text, open_labels[-1], label):
            open_labels.pop()
    if open_labels and "original" in open_labels[0][0]:
        return open_labels[0]
    return open_labels[-1] if open_labels else None


def _has_documents(text: str, label: re.Match[str], answer: re.Match[str]) -> bool:
    """Then the answer stands in them, unless it closes an example."""
    end = min(answer.start(), label.end() + 2000)
    return "FINAL" not in answer[0] and bool(marks.CONTEXT_LABEL.search(text, label.end(), end))


def by_choices(region: Region) -> Region:
    text = region.text
    if not _MAY_BE_A_CHOICE.search(text, max(0, len(text) - CHOICES_WINDOW)):
        return region
    for pattern, least in ((_CHOICE, 2), (_IN_A_LINE, 3)):
        run: list[re.Match[str]] = []
        for line in pattern.finditer(text, max(0, len(text) - CHOICES_WINDOW)):
            letter = ord(line[1].lower()) - ord("a")
            if letter in (0, len(run)):
                run = [*run[:letter], line]
        # Lettered lines that ask are parts of the question, not answers to choose from.
        if len(run) < least or all("?" in line[2] for line in run):
            continue
        end = run[0].start()
        if not text[:end].strip() or len(text) - run[-1].end() > MAX_ASKING:
            continue
        if pattern is _IN_A_LINE and not text[:end].rstrip().endswith(("?", ":")):
            continue
        heading = _HEADING.search(text, max(0, end - 30), end)
        choices = tuple(line[2].strip() for line in run)
        return replace(region.narrow(0, heading.start() if heading else end), choices=choices)
    return region


def by_position(region: Region) -> Region:
    """Try the last and the first paragraph, then line, then sentence."""
    text = region.text
    if "\n" not in text and not marks.first_match(_MAY_END_A_SENTENCE, text):
        return region
    for separator in _BREAKS:
        ends = []
        if late := list(separator.finditer(text, max(0, len(text) - MAX_ASKING))):
            # A line on how to answer may follow the question.
            cut = late[-2] if late[1:] and _asks_between(text, late[-2], late[-1]) else late[-1]
            ends.append((cut.end(), len(text), text[: cut.start()]))
        if early := separator.search(text, 0, MAX_ASKING):
            ends.append((0, early.start(), text[early.end() :]))
        for start, end, rest in sorted(ends, key=lambda e: "?" not in text[e[0] : e[1]]):
            if not asks(text[start:end]):
                continue
            least = MIN_DOCUMENT * (2 if separator is _SENTENCE_BREAK else 1)
            if (marked := marked_sources(rest)) or len(rest) >= least:
                if not marked and len(text) <= MAX_STORY and is_own_story(rest, text[start:end]):
                    return region
                sources = marked or [without_lead_in(rest) or rest]
                return region.narrow(start, end, sources, marked=bool(marked))
    return region


def _asks_between(text: str, earlier: re.Match[str], later: re.Match[str]) -> bool:
    tail = text[later.end() :]
    is_short = len(tail) < 120 and "?" not in tail
    starts_right = re.match(r"(?:please |only )?(?:answer|reply|respond|be|keep|thank)", tail, re.I)
    return is_short and bool(starts_right) and "?" in text[earlier.end() : later.start()]
