"""Giving every file its role, and matching it to the roster. Nothing here depends on the cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from dectree.errors import InputError
from dectree.progress import Progress
from dectree.tables.assembled import Doubt, FileUse, Unmatched
from dectree.tables.joins import keys, meaning
from dectree.tables.joins.choices import choices_for, chosen_key, roster_rank
from dectree.tables.joins.coded import coded
from dectree.tables.joins.join import join, look_up
from dectree.tables.joins.keys import Key
from dectree.tables.joins.stack import like_groups, stack
from dectree.tables.joins.totals import terms_on_one_scale
from dectree.tables.logs.events import Matched, match_log
from dectree.tables.logs.layout import is_log, log_layout
from dectree.tables.logs.roster import find_staff, per_term, roster_from_log
from dectree.tables.order import natural_order
from dectree.tables.plan import FilePlan, Link, Plan, Role
from dectree.tables.table import Table
from dectree.wording import counted, first_few

_NOBODY = (
    "“{}” is a log with few or none of these students in it, so it may be from another class or name them in "
    "another way; add this class's log, take this one away, or choose the columns that it is matched on."
)


@dataclass(eq=False)
class File:
    """A file or a stack of files on its way in."""

    table: Table
    names: tuple[str, ...]
    asked: FilePlan
    """The user's choices, with the titles that next term's file will be known by."""


@dataclass(frozen=True, eq=False)
class Log:
    """A matched log with the choices made for it."""

    matched: Matched
    asked: FilePlan


@dataclass(eq=False)
class Linked:
    """The roster with every other table joined to it, and the logs matched to its rows."""

    roster: Table
    logs: list[Log] = field(default_factory=list)
    uses: list[FileUse] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    staff: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    doubts: list[Doubt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def record(self, file: File, role: Role, other: Table | None, key: Key | None = None) -> None:
        """Note what the file was taken for."""
        choices = replace(file.asked, role=role, key=key)
        columns = file.table.columns
        numbers = tuple(name for name, column in columns.items() if column.kind == "number")
        self.uses.append(
            FileUse(file.names, choices, tuple(columns), numbers, tuple(other.columns) if other else ())
        )


def link_files(tables: Sequence[Table], plan: Plan, progress: Progress) -> Linked:
    """Stack, look up, join and match, in that order."""
    files = _stacked_files(tables, plan)
    unused = [file for file in files if file.asked.role == "unused"]
    files = [file for file in files if file not in unused]
    if not files:
        raise InputError("There is no file to read students from.")
    logs = [f for f in files if f.asked.role == "log" or (f.asked.role is None and is_log(f.table))]
    linked = Linked(files[0].table)
    if len(tables) > 1:
        linked.notes += [f"{file.table.name}: {note}" for file in files for note in file.table.notes]
    else:
        linked.notes += files[0].table.notes
    progress(0.1, "Matching the files")
    rest = [file for file in files if file not in logs and not _look_up(linked, file, logs)]
    rest = _choose_roster(linked, rest, logs, plan)
    # One file may bring the column, such as the name or the class, that another is matched by.
    while joined := [file for file in rest if _join(linked, file)]:
        rest = [file for file in rest if file not in joined]
    for log in logs:
        _add_terms(linked, log)
    for done, log in enumerate(logs):
        progress(0.3 + 0.3 * done / len(logs), f"Finding the students in {log.table.name}")
        if not _match_log(linked, log, set(log.names) <= set(plan.complete_logs)):
            rest.append(log)
            linked.doubts.append(Doubt(_NOBODY.format(log.table.name)))
    for file in rest:
        linked.notes.append(f"{file.table.name} was not used: none of its columns matches the students.")
    for file in rest + unused:
        linked.record(file, "unused", linked.roster)
    return linked


def _stacked_files(tables: Sequence[Table], plan: Plan) -> list[File]:
    ordered = sorted(tables, key=lambda t: (natural_order(t.name), t.frame.shape, tuple(t.columns)))
    apart = {file.name for file in plan.files if file.role == "unused" or not file.stack}
    groups = like_groups([table for table in ordered if table.name not in apart])
    groups += [[table] for table in ordered if table.name in apart]
    stacks = [stack(group) for group in groups]
    return [
        File(
            table,
            tuple(member.name for member in group),
            replace(choices, name=group[0].name, titles=meaning.titles(table)),
        )
        for group, table, choices in zip(groups, stacks, choices_for(stacks, plan.files), strict=True)
    ]


def _look_up(linked: Linked, file: File, logs: list[File]) -> bool:
    if file.asked.role not in (None, "lookup"):
        return False
    for log in logs:
        key = chosen_key(file.asked, file.table, log.table) if file.asked.role else ()
        if key := key or keys.lookup_key(file.table, log.table):
            linked.record(file, "lookup", log.table, key=key)
            log.table, unmatched = look_up(log.table, file.table, key)
            linked.unmatched.append(unmatched)
            linked.notes.append(f"{file.table.name} describes the items of {log.table.name}, by {_on(key)}.")
            return True
    return False


def _choose_roster(linked: Linked, files: list[File], logs: list[File], plan: Plan) -> list[File]:
    """Set the roster, and return the files that are still to be joined."""
    able = [file for file in files if not logs or file.asked.role == "roster" or meaning.person(file.table)]
    if able:
        best = max(able, key=lambda f: (f.asked.role == "roster", f.asked.role is None, roster_rank(f.table)))
        linked.roster, assumed = terms_on_one_scale(best.table)
        linked.notes += assumed
        linked.record(best, "roster", None)
        if len(files) + len(logs) > 1:
            linked.notes.append(f"The students are those of {best.table.name}.")
        return [file for file in files if file is not best]
    log = max(logs, key=lambda file: len(file.table.frame))
    layout = log_layout(log.table, log.asked)
    linked.accounts = tuple(sorted(coded(log.table, *meaning.person(log.table)).labels))
    named = tuple(sorted(set(plan.staff or ()).intersection(linked.accounts)))
    linked.staff = named if named or plan.staff == () else find_staff(log.table, layout)
    linked.roster = roster_from_log(log.table, layout, linked.staff)
    linked.notes.append(
        f"The students are those with an event in {log.table.name}. Add a class list to see the others."
    )
    if linked.staff:
        linked.notes.append(f"Left out as staff: {counted(len(linked.staff), 'account')}.")
    return files


def _student_key(linked: Linked, file: File) -> Key:
    """The chosen key or a proposed one. A stack's files are first given the roster's terms."""
    chosen = chosen_key(file.asked, file.table, linked.roster)
    link = chosen[0] if chosen else keys.student_link(file.table, linked.roster)
    if link is None:
        return ()
    file.table = keys.with_roster_terms(file.table, linked.roster, link)
    key = chosen or keys.student_key(file.table, linked.roster, link)
    source, term = meaning.source_column(file.table), meaning.term_column(linked.roster)
    if source and term and not any(term in link.other for link in key):
        key += (Link((source,), (term,)),)
    return key


def _join(linked: Linked, file: File) -> bool:
    role: Role = "student"
    key = () if file.asked.role == "class" else _student_key(linked, file)
    if not key and file.asked.role != "student":
        role = "class"
        key = chosen_key(file.asked, file.table, linked.roster) or keys.class_key(file.table, linked.roster)
    if not key:
        return False
    joined = join(linked.roster, file.table, key, file.asked)
    file.asked = replace(file.asked, spread=joined.spread)
    linked.record(file, role, linked.roster, key)
    linked.uses[-1] = replace(linked.uses[-1], spread_values=joined.spread_values)
    linked.roster = joined.table
    spread = f", with columns for each {joined.spread}" if joined.spread else ""
    linked.notes.append(f"Joined {file.table.name} on {_on(key)}{spread}.")
    _note_unmatched(linked, joined.unmatched, "no row for {} of the roster; those cells are unknown", role)
    return True


def _add_terms(linked: Linked, log: File) -> None:
    """A log of several terms beside a plain list of students gives one row a student and term."""
    term, roster = meaning.term_column(log.table), linked.roster
    if term and not meaning.term_column(roster) and not meaning.source_column(roster):
        chosen = chosen_key(log.asked, log.table, roster)
        link = chosen[0] if chosen else keys.student_link(log.table, roster)
        if link:
            linked.roster = per_term(roster, log.table, link, term, [])
            linked.notes.append(
                f"Each student has a row for each {term} of {log.table.name} that they were there for."
            )


def _match_log(linked: Linked, log: File, complete: bool) -> bool:
    key = _student_key(linked, log)
    if not key:
        return False
    layout = log_layout(log.table, log.asked)
    matched = match_log(log.table, layout, linked.roster, key, log.asked.accept_near, complete)
    if matched.doubt:
        linked.doubts.append(Doubt(matched.doubt, log.names))
    if matched.unlogged:
        linked.warnings.append(
            f"“{log.table.name}” has no event for a whole section, so nothing in it is held against those "
            f"{matched.unlogged:,} students; add their log to use it."
        )
    asked = replace(
        log.asked, role="log", time=layout.time or "", item=layout.item or "", amounts=layout.amounts
    )
    log.asked = asked
    linked.logs.append(Log(matched, asked))
    linked.record(log, "log", linked.roster, key=key)
    linked.notes.append(
        f"{log.table.name} is a log of {counted(len(log.table.frame), 'event')}, matched on {_on(key)}."
    )
    _note_unmatched(linked, matched.unmatched, "no event for {} of the roster", "student")
    return True


def _note_unmatched(linked: Linked, unmatched: Unmatched, missing: str, role: Role) -> None:
    linked.unmatched.append(unmatched)
    noun = "student" if role == "student" else "group"
    sentences = [
        (unmatched.only_in_roster, noun, missing),
        (unmatched.only_in_file, "key", "left out {} not found on the roster"),
        (unmatched.ambiguous, "key", "nothing was taken for {} that several students, terms or rows share"),
        (
            unmatched.near,
            "key",
            "{} would match but for leading zeros, accents, punctuation or a middle name",
        ),
    ]
    for entries, what, sentence in sentences:
        if entries:
            linked.notes.append(f"{unmatched.file}: {sentence.format(counted(len(entries), what))}.")


def _on(key: Key) -> str:
    return first_few([name for link in key for name in link.own])
