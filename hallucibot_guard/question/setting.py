"""Text that stands where a document could, and only sets the scene: who asks, and why."""

import re

MIN_FACTS, READ = 200, 4000
FIRST_PERSON_SHARE = 0.04

_SENTENCE_BREAK = re.compile(r"(?<=[.!?;])\s+|\n")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_WHO = r"(?:(?:the|this|our|all) )?(?:current )?(?:user|customer|caller|visitor|person|asker)s?"
_IS = (
    r"(?:an?|the|our|one|on|in|at|from|new|not|currently|already|logged|signed|authenticated|"
    r"verified|located|based|named|called|here|internal|employees|staff|asking|chatting|talking|"
    r"speaking|using|viewing|browsing|looking|writing|helping|assisting|answering|working|"
    r"running|deployed|embedded|part)\b"
)
_SETTING = re.compile(
    rf"{_WHO}(?: (?:is|are|may be) {_IS}|'s (?:name|role|team|plan|language|locale|location)\b"
    r"| (?:works?|lives?|speaks|wants|needs|prefers|asks|asking|has (?:an?|just|been|logged))\b"
    r"|[ _]?(?:id|name|role|type|tier|plan)?\"? ?[:=])"
    rf"|(?:you are|you're) (?:{_IS}|(?-i:[A-Z]))|you (?:work|help|assist|support)\b"
    r"|[\w ]{1,60} (?:asks?|talks? to|chats? with|comes? to) you\b"
    r"|your (?:name|role|job|task|goal)\b|i(?: am|'m| work)\b"
    r"|th(?:is|e) (?:is an? (?:[\w-]{1,20} ){0,3})?(?:chat|conversation|session|assistant|bot)\b"
    r"|today(?: is|'s date)|(?:the )?current (?:date|time|page)\b|(?:locale|time ?zone)\"? ?[:=]"
    r"|(?:always |never |do not |don't )?(?:cite|make up|invent)\b",
    re.I,
)
_NOTHING = re.compile(
    r"\W{0,9}(?:none|n/a|null|empty|no (?:\w{1,20} )?(?:context|documents?|results?)[\w ]{0,30})?"
    r"\W{0,9}",
    re.I,
)
_RULE = re.compile(
    r"(?:please|always|never|only|do not|don't|be|keep|use|answer|reply|respond|say|avoid|help|"
    r"if you|you (?:must|should)|they|he|she)\b",
    re.I,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|i(?=[ '][a-z]))\b")
_SOMEONE_ELSES = re.compile(r"^(?:Dear |[A-Z][\w .]{0,30}: )|^[>\"\u201c]", re.M)
_ABOUT_A_TEXT = re.compile(
    r"\b(?:above|below|summar\w+|translate|extract|rewrite|proofread|according to|based on|"
    r"(?:the|this|these|following) (?:text|passage|document|article|story|essay|excerpt|e-?mail|"
    r"letter|review|post|notes|transcript|author|writer|narrator|speaker|sender|reviewer))\b",
    re.I,
)


def is_placeholder(marked: str) -> bool:
    """What a template holds when its retriever found nothing."""
    return bool(_NOTHING.fullmatch(marked.strip()))


def sets_the_scene(marked: str, *, is_pointed_to: bool) -> bool:
    """As "the user is an employee" does after `Context:`. Facts that follow still make it a
    document: any, if the prompt points to it, and otherwise a paragraph's worth."""
    text = marked.lstrip()[:READ]
    if not is_pointed_to:
        text = _PARAGRAPH_BREAK.split(text, maxsplit=1)[0]
    pieces = (piece.strip(' \t\r-*•#([{}])"') for piece in _SENTENCE_BREAK.split(text))
    sentences = [piece.replace("\u2019", "'") for piece in pieces if piece]
    if sentences and not _SETTING.match(sentences[0]):
        return False
    facts = sum(len(each) for each in sentences if not (_SETTING.match(each) or _RULE.match(each)))
    return facts < (1 if is_pointed_to else MIN_FACTS)


def is_own_story(text: str, question: str) -> bool:
    """Users tell of themselves, and do not ask about what they wrote as a text."""
    told = text[:READ]
    return (
        len(_FIRST_PERSON.findall(told)) >= FIRST_PERSON_SHARE * len(told.split())
        and not _SOMEONE_ELSES.search(told)
        and not _ABOUT_A_TEXT.search(f"{told[:100]}\n{question[:READ]}")
    )
