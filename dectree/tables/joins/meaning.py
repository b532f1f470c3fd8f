"""What a column is about, as far as joins and logs need to know: by its title, kind and values."""

import re
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import pandas as pd

from dectree.tables.identity import identity_kind, is_code_header
from dectree.tables.table import Column, Kind, Table
from dectree.tables.titles import fold, title_key
from dectree.tables.topic import Topic

# Rows that are looked at to tell what a table is.
SAMPLE = 100_000
_SERIAL_2000, _SERIAL_2060 = 36_526, 58_441
SOURCE = "the file that the row came from"


def nouns(latin: str, chinese: str = "") -> Topic:
    """Any of these words, or its plural."""
    return Topic(f"(?:{'|'.join(latin.split())})s?", chinese)


def _only(latin: str, chinese: str) -> Topic:
    """A title that is just one of these, as `Course code` is and `Course total` is not."""
    filler = "(?:id|code|name|no|number|academic|school|study|student|tutor|of|short|full)"
    heads, terms = "|".join(latin.split()), "|".join(chinese.split())
    return Topic(f"^(?:{filler}_)*(?:{heads})(?:_?{filler})*$", f"^(?:{terms})(?:名称?|编号|代码|号)?$")


_TERMS, _CHINESE_TERMS = (
    "term semester semestre presentation trimester quarter",
    "学期 学年学期 學期 开课学期",
)
TERM = _only(_TERMS, _CHINESE_TERMS)
# A year or a session may part one class from the next, but may as well be a year of study or one lesson,
# so files are never matched on it.
PERIOD = _only(f"{_TERMS} year session", f"{_CHINESE_TERMS} 学年")
COURSE = _only("course module subject curso cours kurs", "课程 課程 科目 学科")
CLASS = _only(
    "class section group homeroom form cohort klasse classe clase turma grupo", "班级 班級 班 行政班级?"
)
TIME = nouns(
    "date time day week timestamp timecreated datetime when submitted fecha hora datum zeit heure",
    "日期 时间 時間 周次",
)
WEEK = nouns("week", "周次")
DUE = nouns("due deadline", "截止")
LEAVING = nouns(r"unregist\w+ withdr\w+ unenrol\w+ dropped drop dropout left leaving", "退课 退学 退选")
EVENT = nouns(
    "event eventname action behaviou?r incident offen[cs]e violation infraction item verb evento ereignis\\w*",
    "事件 行为 违纪 项目 事项",
)
WORK = nouns("assessment assignment quiz homework task test exam item", "作业 测验 考试")
KIND = nouns("type kind category status attendance activity reason component", "类型 类别 状态 考勤 原因")
MARK = nouns("score grade mark point result", "成绩 得分 分数")
MAXIMUM = nouns("max maximum possible", "满分")
POINTS = nouns(r"point penalty demerit deduct\w*", "扣分 分值")
OUTCOME = nouns("final result outcome total overall passed target", "总分 总评 综合成绩 期末 有效成绩")
TEACHER = nouns("teacher instructor lecturer tutor staff", "教师 老师 班主任")
STUDENT = nouns("student studentid learner pupil user userid", "学号 学生 用户")
_WRITTEN = nouns("essay project lab report coursework midterm hw cw", "平时 期中 实验")
_COUNTER = Topic("^(?:(?:s|sl|sr|serial|row)_)?(?:no|nr|n|num|number|index|row|序号|编号)$", "^$")
_SOMEONE_ELSE = nouns(
    "affected afectado afetado betroffener concerne touche related real parent guardian mother father emergency",
    "家长 影响",
)
_NOT_AN_EVENT_TIME = nouns("birth dob born spent taken duration online total active per", "出生 时长")
_NOT_A_WITHDRAWAL = nouns(
    "previous prior former school_leaving deadline planned expected to_drop to_withdraw drop_in times "
    "(?:time|week)s?_left",
    "截止 预计",
)
_FIRST = nouns("first firstname given forename fname prenom vorname nombre voornaam nome", "^名字?$")
_LAST = nouns("last lastname family surname lname nom nachname apellido achternaam cognome", "^姓氏?$")

_PEOPLE: WeakKeyDictionary[Table, dict[tuple[str, ...], str]] = WeakKeyDictionary()


def titled(table: Table, topic: Topic, *kinds: Kind) -> list[str]:
    """The columns whose title fits the topic, of the given kinds if any."""
    columns = table.columns.items()
    return [name for name, c in columns if (not kinds or c.kind in kinds) and c.title in topic]


def holds_marks(column: Column) -> bool:
    """Whether the column is the marks for a piece of work, or for the course."""
    return column.kind == "number" and (
        column.work or any(column.title in t for t in (WORK, MARK, OUTCOME, _WRITTEN))
    )


def labelling(table: Table) -> list[str]:
    """The columns whose values are labels: text, and numbers that are the ids of things."""
    kinds = {name: column.kind for name, column in table.columns.items()}
    return [
        n
        for n, kind in kinds.items()
        if kind in ("text", "grade") or (kind == "number" and is_code_header(n))
    ]


def names_a_group(title: str) -> bool:
    """Whether the title is that of a term, course or class."""
    return any(title in topic for topic in (TERM, COURSE, CLASS))


def first(names: Iterable[str]) -> str | None:
    """The first name, if there is one."""
    return next(iter(names), None)


def titles(table: Table) -> tuple[str, ...]:
    """The folded titles of the table's columns."""
    return tuple(title_key(column.title) for column in table.columns.values())


def people(table: Table) -> dict[tuple[str, ...], str]:
    """The ways in which the table names a person, best first: columns to "id", "email" or "name"."""
    if table not in _PEOPLE:
        found: dict[str, list[str]] = {"id": [], "email": [], "name": []}
        for name, column in table.columns.items():
            if column.kind not in ("id", "text") or column.bookkeeping or name in _SOMEONE_ELSE:
                continue
            if name in TEACHER or name in EVENT or names_a_group(name):
                continue
            kind = "id" if column.kind == "id" else identity_kind(name, table.frame[name])
            if kind in found and table.frame[name].notna().any():
                found[kind].append(name)
        given = first(name for name in found["name"] if name in _FIRST)
        family = first(name for name in found["name"] if name in _LAST and name != given)
        ways: dict[tuple[str, ...], str] = {(name,): kind for kind in found for name in found[kind]}
        if given and family:
            del ways[given,], ways[family,]
            ways[given, family] = "name"
        _PEOPLE[table] = {way: kind for way, kind in ways.items() if not _numbers_rows(table, way, ways)}
    return _PEOPLE[table]


def _numbers_rows(table: Table, way: tuple[str, ...], ways: dict[tuple[str, ...], str]) -> bool:
    """Whether an id is the row's own: a line number, or a bare `id` beside students who come again."""
    if ways[way] != "id" or len(ways) == 1 or way[0] in STUDENT:
        return False
    if way[0] in _COUNTER:
        return True
    head = table.frame.iloc[:SAMPLE]
    if fold(way[0]) != "id" or not head[way[0]].is_unique:
        return False
    others = (head[list(other)].dropna() for other in ways if other != way)
    return any(len(rows) >= 2 * len(rows.drop_duplicates()) > 2 for rows in others)


def person(table: Table) -> tuple[str, ...]:
    """The columns that best say who a row is about: the first that are as full as any."""
    ways = people(table)
    return max(ways, key=lambda names: table.frame[names[0]].count()) if ways else ()


def term_column(table: Table) -> str | None:
    """The column that names the term."""
    return first(name for name in titled(table, TERM) if table.frame[name].notna().any())


def source_column(table: Table) -> str | None:
    """The column that stacking added to tell the files apart."""
    return first(name for name, column in table.columns.items() if column.bookkeeping == SOURCE)


def context(table: Table) -> tuple[str, ...]:
    """The course and term columns, which tell one student's several enrolments apart."""
    term = term_column(table)
    return (*titled(table, COURSE)[:1], *([term] if term else []))


def time_column(table: Table) -> str | None:
    """The column that says when an event happened: dates, or numbers of days or weeks."""
    dates = [name for name, column in table.columns.items() if column.kind == "date"]
    numbers = [
        name
        for name in titled(table, TIME, "number")
        if name not in MARK and not re.search(r"\d", name) and not table.columns[name].work
        if fold(name) not in ("time", "时间")
        or table.frame[name].min() > 1e8
        or are_serial_dates(table.frame[name])
    ]
    others = (DUE, LEAVING, _NOT_AN_EVENT_TIME)
    usable = (name for name in dates + numbers if not table.columns[name].bookkeeping)
    return first(name for name in usable if not any(name in topic for topic in others))


def are_serial_dates(numbers: pd.Series) -> bool:
    """Whether these are dates of this century as a spreadsheet counts them, in days since 1900."""
    return bool(numbers.min() >= _SERIAL_2000 and numbers.max() < _SERIAL_2060)


def leaving_column(table: Table) -> str | None:
    """The column with the date or day on which a student withdrew."""
    numbers = [name for name in titled(table, LEAVING, "number") if name in TIME and "days" not in fold(name)]
    return first(name for name in titled(table, LEAVING, "date") + numbers if name not in _NOT_A_WITHDRAWAL)
