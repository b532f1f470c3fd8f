"""Several files become one class: one row a student and term, as of any week."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dectree.errors import InputError
from dectree.progress import Progress
from dectree.tables.assembled import Assembled, LogItems
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Cells, Mask, with_cells
from dectree.tables.joins.choices import choices_for
from dectree.tables.joins.link import Linked, Log, link_files
from dectree.tables.logs import activity
from dectree.tables.logs.calendar import find_calendar, has_left, marked
from dectree.tables.logs.clock import date_of, last_day
from dectree.tables.logs.conduct import conduct_score, next_score
from dectree.tables.logs.events import Events
from dectree.tables.logs.items import Items, count_items, find_items
from dectree.tables.logs.work import Work, find_work, gradebook
from dectree.tables.plan import FilePlan, Plan
from dectree.tables.table import Table
from dectree.tables.titles import title_key
from dectree.wording import counted, first_few, free_name

PROPOSE = Plan()
_LABELS = {"activity": "Activity", "work": "Submissions", "conduct": "Conduct"}
_ATTENDANCE = meaning.nouns("attendance status", "考勤 签到")


def assemble(tables: Sequence[Table], plan: Plan = PROPOSE, *, progress: Progress | None = None) -> Assembled:
    """Make the class table. One ordinary table comes back as it is."""
    tell = progress or (lambda done, text: None)
    tell(0.0, "Looking at the files")
    linked = link_files(tables, plan, tell)
    tell(0.6, "Counting events")
    assembled = _Assembly(linked, plan).at(plan.as_of_week)
    tell(1.0, "The class is ready")
    return assembled


@dataclass
class _Derived:
    """What the logs add to the roster at one cut."""

    taken: dict[str, object]
    cells: dict[str, Cells] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    items: list[LogItems] = field(default_factory=list)
    files: list[FilePlan] = field(default_factory=list)

    def add(self, cells: Cells, gives_away: str = "") -> str:
        """Add a column under a free name, which is returned."""
        title = cells.column.title
        name = free_name(title if title_key(title) not in self.taken else f"{title} (log)", self.taken)
        self.taken[name] = self.taken[title_key(name)] = None
        self.cells[name] = replace(cells, column=replace(cells.column, title=name, gives_away=gives_away))
        return name


class _Assembly:
    """Matched files, which can be cut at one week after another."""

    def __init__(self, linked: Linked, plan: Plan) -> None:
        self.linked, self.plan = linked, plan
        # An order that does not depend on file names keeps each log's label from term to term.
        self.logs = sorted(linked.logs, key=lambda log: sorted(log.asked.titles))
        self.calendar = find_calendar(linked.roster, [log.matched for log in self.logs], plan.starts)
        self.events: dict[str, Events] = {}
        self.work: dict[str, Work] = {}
        self.items: dict[str, Items] = {}
        for log in self.logs:
            layout = log.matched.layout
            attendance = layout.sort == "activity" and (layout.item or "") in _ATTENDANCE
            label = free_name("Attendance" if attendance else _LABELS[layout.sort], self.events)
            term = self.calendar.term[log.matched.first_row]
            events = self.events[label] = Events(log.matched, label, term, self.calendar.starts)
            if layout.sort == "work":
                self.work[label] = find_work(events)
            elif layout.item:
                self.items[label] = find_items(events, layout.item, plan, log.asked.items)

    def at(self, week: float | None) -> Assembled:
        """The class as of the end of this week, or with everything."""
        if week is not None and not (math.isfinite(week) and week >= 0):
            raise InputError("The week of the cut must be a number from 0 up.")
        cut = None if week is None else last_day(week)
        roster, calendar = self.linked.roster, self.calendar
        derived = _Derived(dict.fromkeys([*roster.columns, *meaning.titles(roster)]))
        for log, events in zip(self.logs, self.events.values(), strict=True):
            self._derive(derived, log, events, cut)
        conduct, next_conduct = self._conduct(derived)
        left = has_left(roster, calendar, cut)
        notes = (*self.linked.notes, *derived.notes, *self._cut_notes(cut, left))
        table = with_cells(marked(roster, calendar, cut), derived.cells)
        who = meaning.person(roster)
        within = [*meaning.context(roster), *([calendar.column] if calendar.column else [])]
        return Assembled(
            table=table if notes == table.notes else replace(table, notes=notes),
            key=tuple(dict.fromkeys([*who, *within])) if who else (),
            term=calendar.column,
            left=left,
            plan=replace(
                self.plan, as_of_week=week, staff=None, complete_logs=(), files=self._learned(derived)
            ),
            at=self.at,
            unmatched=tuple(self.linked.unmatched),
            files=tuple(self.linked.uses),
            weeks=self._weeks(),
            starts={
                label: date_of(day)
                for label, day in zip(calendar.labels, calendar.starts, strict=True)
                if not np.isnan(day)
            },
            items=tuple(derived.items),
            conduct=conduct,
            next_conduct=next_conduct,
            staff=self.linked.staff,
            accounts=self.linked.accounts,
            doubts=tuple(self.linked.doubts),
            warnings=tuple(self.linked.warnings),
        )

    def _derive(self, derived: _Derived, log: Log, events: Events, cut: float | None) -> None:
        layout, happened = log.matched.layout, events.upto(cut)
        uncut = cut is not None and layout.time is None
        leak = "counted from a log without dates, which cannot be cut at a week" if uncut else ""
        if layout.sort == "work":
            columns = gradebook(events, self.work[events.label], cut)
        else:
            columns = [events.cells(events.total(happened), f"{events.label}: events", accrues=True)]
        if layout.sort == "activity":
            columns += activity.amounts(events, happened) + activity.rhythm(events, happened, cut)
        for cells in columns:
            derived.add(cells, leak)
        items = self.items.get(events.label)
        if items:
            _derive_items(derived, events, items, happened, leak)
        derived.files.append(replace(log.asked, items=items.kept if items else None))

    def _conduct(self, derived: _Derived) -> tuple[str | None, str | None]:
        events = next((e for e in self.events.values() if e.matched.layout.sort == "conduct"), None)
        if events is None:
            return None, None
        score = conduct_score(events, self.plan.conduct_start)
        name = derived.add(score)
        derived.notes.append(
            f"{name} is {self.plan.conduct_start:g} less the points of every event in the term."
        )
        if not self.plan.next_term or self.calendar.column is None:
            return name, None
        following = next_score(score, self.linked.roster, self.calendar.column, self.calendar.starts)
        return name, derived.add(following)

    def _weeks(self) -> dict[str, float]:
        ends = np.fmax.reduce(
            [np.full(len(self.calendar.labels), np.nan), *(e.ends for e in self.events.values())]
        )
        pairs = zip(self.calendar.labels, ends.tolist(), strict=True)
        return {label: max(0.0, end) / 7 for label, end in pairs if not math.isnan(end)}

    def _learned(self, derived: _Derived) -> tuple[FilePlan, ...]:
        """The user's choices, with each log's replaced by the columns and items found in it."""
        superseded = choices_for([log.matched.log for log in self.logs], self.plan.files)
        names = {file.name for file in derived.files}
        others = [f for f in self.plan.files if f not in superseded and f.name not in names]
        return (*others, *(replace(file, name="") for file in derived.files))

    def _cut_notes(self, cut: float | None, left: Mask) -> list[str]:
        if cut is None:
            return []
        notes = []
        if self._weeks():
            days = np.unique(self.calendar.starts[~np.isnan(self.calendar.starts)])
            starts = [date_of(day).date().isoformat() for day in days]
            begins = f", counted from {first_few(starts)}" if starts else ""
            notes.append(f"Only events up to day {cut:g} of the term are used{begins}.")
        if left.any():
            notes.append(f"{counted(int(left.sum()), 'student')} had left by day {cut:g}.")
        return notes


def _derive_items(derived: _Derived, events: Events, items: Items, happened: Mask, leak: str) -> None:
    counts, summary = count_items(events, items, happened), items.summary
    prefix = "" if summary.conduct else f"{events.label}: "
    titles = [*(prefix + item for item in items.kept), f"{events.label}: other"]
    names = [
        derived.add(events.cells(counts[:, i], title, accrues=True), leak) for i, title in enumerate(titles)
    ]
    columns = dict(zip(items.kept, names, strict=False))
    ranking = summary.counts.assign(column=[columns.get(item, "") for item in summary.counts["item"]])
    derived.items.append(replace(summary, counts=ranking))
    if summary.merged:
        derived.notes.append(
            f"{summary.file}: counted {first_few([f'“{a}” as “{b}”' for a, b in summary.merged])}."
        )
    if pooled := int((ranking["column"] == "").sum()):
        derived.notes.append(f"{summary.file}: pooled {counted(pooled, 'rare item')} as “other”.")
