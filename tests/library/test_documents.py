"""One file's text, as its reader sees it."""

# ruff: noqa: RUF001

import time
from pathlib import Path

import pytest

from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.documents.read import read

PROSE = {
    "russian": "Отпуск длится двадцать восемь дней. Заявление подают за две недели до его начала.",
    "french": "Les congés d’été durent vingt jours. L’hôtel est remboursé jusqu’à 140 € la nuit.",
    "english": "Hotels may cost £150 a night. Don’t book “flexible” fares – ask the café first.",
    "polish": "Urlop trwa dwadzieścia sześć dni. Wniosek należy złożyć miesiąc wcześniej.",
    "czech": "Dovolená trvá pět týdnů. Žádost se podává nejpozději měsíc předem.",
    "japanese": "有給休暇は年に二十日あります. 申請は二週間前までに上司へ提出してください。",
    "chinese": "员工每年有十五天带薪年假. 请提前两周向部门经理提交申请。",
}
SAVED_AS = [
    *(("russian", name) for name in ("windows-1251", "koi8-r", "utf-16-le", "utf-16-be")),
    *(("french", name) for name in ("windows-1252", "utf-16", "utf-16-le")),
    ("english", "windows-1252"),
    ("polish", "windows-1250"),
    ("czech", "windows-1250"),
    ("japanese", "shift_jis"),
    ("japanese", "utf-16"),
    ("chinese", "gbk"),
]


def text_of(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return "\n\n".join(text for _, text in read(Path(name))[0])


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@pytest.mark.parametrize(("language", "encoding"), SAVED_AS)
def test_long_and_short_prose_is_read_in_its_encoding(name, language, encoding):
    for text in (" ".join([PROSE[language]] * 9), PROSE[language]):
        saved = f"<meta charset={encoding}><p>{text}</p>" if name == "a.html" else text
        assert text_of(name, saved.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "head"), [("a.txt", ""), ("a.html", "<p class='a b'>" * 2000)], ids=["text", "page"]
)
@pytest.mark.parametrize(("language", "encoding"), SAVED_AS)
def test_a_few_undeclared_words_are_read_rightly_or_refused(name, head, language, encoding):
    words = PROSE[language].partition(". ")[0]
    try:
        assert text_of(name, (head + words).encode(encoding)) == words
    except InputError as error:
        assert "its encoding cannot be told" in str(error)


@pytest.mark.parametrize(
    ("charset", "encoding", "text"),
    [
        ("windows-1251", "cp1251", "Да"),
        ("KOI8-R", "koi8-r", "Да"),
        ("iso-8859-5", "iso-8859-5", "Да"),
        ("iso-8859-2", "iso-8859-2", "Są"),
        ("iso-8859-15", "iso-8859-15", "5 €"),
        ("iso-8859-1", "cp1252", "“5 €”"),
        ("Shift_JIS", "cp932", "休暇①"),
        ("gb2312", "gbk", "年假"),
        ("iso-8859-1", "utf-8", "Café – “open”"),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(charset, encoding, text):
    for meta in (f"charset={charset}", f'http-equiv=Content-Type content="a/b; charset={charset}"'):
        assert text_of("a.html", f"<meta {meta}><p>{text}".encode(encoding)) == text


@pytest.mark.parametrize(
    "content",
    [
        "© 2024 Acme™ § 4".encode("cp1252"),
        "Отпуск длится месяц ".encode() * 5 + b"\xa3150",
    ],
)
def test_text_whose_encoding_cannot_be_told_is_refused(content):
    with pytest.raises(InputError, match=r"a\.txt: .*save it as UTF-8"):
        text_of("a.txt", content)


def test_a_guess_is_told():
    Path("a.txt").write_text("12\f34")
    assert read(Path("a.txt")) == ([("a", "12\n34")], [])
    Path("a.txt").write_text(PROSE["polish"], "cp1250")
    assert read(Path("a.txt"))[1] == ["a.txt: it is not UTF-8, and was read as Windows-1250"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("$150<sup>2</sup> and 10<sub>2</sub>", "$150^2^ and 10~2~"),
        ("<p>a<![ endif ]>b<![if x]><!--[if IE]>c<![endif]-->", "ab"),
        ("It is <del>10</del><s>11</s><strike>12</strike><ins>20</ins>", "It is 20"),
        ("It is <b style='TEXT-DECORATION: Line-Through'>10</b> 20", "It is 20"),
        ("<style>p .c1 {text-decoration: line-through}</style><p><b class=c1>1</b>2", "2"),
        ("<p hidden>a<p style='Display: NONE'>b<p style='visibility:hidden'>c<p>d", "d"),
        ("<p aria-hidden=true>a</p><template>b</template><dialog>c</dialog>d", "d"),
        ("<style>p {display:none} .on {display:block}</style><p>a<p class=on>b", "b"),
        ("<p class=d-none>a<p class=hidden>b<p class='hidden md:block'>c", "c"),
        ("<style media=print>p {display:none}</style><p>a", "a"),
        ("<style>body {display:none; visibility:hidden}</style><p>a", "a"),
        ("<div role=tabpanel hidden>a</div><details><p>b</details>", "a\n\nb"),
        ("<form><p>Re&shy;funds</form>", "Refunds"),
        ("<div>" * 2000 + "deep", "deep"),
        ("<table><tr><td><h1>Leave</h1><p>a<p>b<td>c</table>", "a\n\nb\n\nc"),
        ("<h2>Closed on 1 May</h2><h2>Hours</h2><h3>Monday</h3>Nine", "Closed on 1 May\n\nNine"),
    ],
    ids=lambda value: value[:40],
)
def test_a_page_gives_its_current_visible_text(html, expected):
    assert text_of("a.html", html) == expected


def test_each_row_of_a_table_holds_the_cells_that_reach_it():
    table = """<table><caption>Rates</caption>
    <tr><th rowspan=2>Area<th colspan=2>Hotel<tr><th>Low<th>High
    <tr><td rowspan=2>EU<td>90<br>net<td>150<sup>2</sup><tr><td><del>80</del><td>a|b
    <tr><td>US<td colspan=2>Free<tr><td colspan=3>Ask first</table>"""
    assert text_of("a.html", table).splitlines() == [
        "Rates",
        "",
        "| Area | Hotel Low | Hotel High |",
        "| --- | --- | --- |",
        "| EU | 90 net | 150^2^ |",
        "| EU |  | a\\|b |",
        "| US | Free | Free |",
        "| Ask first |  |  |",
    ]
    with pytest.raises(InputError, match=r"a\.html: a table's spans"):
        text_of("a.html", "<table>" + "<tr><td colspan=1000>x<td>y" * 99)


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("a <!-- b --> c\r\n<!--\r\n# d\r\n\r\n```\r\n-->\r\ne", "a  c\n\ne"),
        ("[//]: # (a)\n[comment]: <> (b)\n[c]: http://d", "[c]: http://d"),
        ("It is ~~10\ndays~~20, <DEL>9</DEL>or ~5 ~~ 6", "It is 20, or ~5 ~~ 6"),
        ("$150<sup>2</sup> for <name>", "$150^2^ for <name>"),
        ("<div hidden><div>a</div>\n\nb</div>c", "c"),
        (
            "<table><tr><td rowspan=2>a<td>b<tr><td>c</table>",
            "| a | b |\n| --- | --- |\n| a | c |",
        ),
        ("`<!--` a `-->`\n````\n```\n<!-- b -->\n````", None),
        ("<div style='border: none; overflow: hidden'>\n\n- a\n- b\n\n</div>", None),
        ("a <!-- never closed, and <s> too", None),
    ],
)
def test_markdown_gives_its_current_visible_text(markdown, expected):
    assert text_of("a.md", markdown) == (expected or markdown)


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@pytest.mark.parametrize(
    "unit",
    [
        *(
            "<a ",
            "<a b>",
            "<!--",
            "<s>",
            "</s>",
            "<table><td>",
            "<b><p>",
            "&a",
            "x",
            "`",
            "`a",
            "~~a",
        ),
        *("\n", "\n> ", "\n[", "\n```", "# a\n", "| a\n", " ", '"', "\u0301\u0316"),
    ],
)
def test_reading_takes_linear_time(name, unit):
    start = time.process_time()
    assert "Start" in text_of(name, f"Start {unit * (60_000 // len(unit))}.")
    assert time.process_time() - start < 8
