"""An open class, with what has been worked out from it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dectree.errors import NO_MEMORY, InputError, is_out_of_memory
from dectree.pipeline.memo import Memo
from dectree.pipeline.uploads import Upload
from dectree.prepare.roles import identity_columns
from dectree.store.database import Saved
from dectree.store.record import SIDES, ClassRecord, Side, Snapshot
from dectree.tables.options import ReadOptions
from dectree.tables.table import Table
from dectree.ui.progress import ProgressBar

if TYPE_CHECKING:
    from dectree.pipeline.course import Course
    from dectree.pipeline.sharing.frozen import Frozen


@dataclass(eq=False)
class Workspace(ClassRecord):
    """The pipeline is imported on first use: it brings in numba, which an empty first page does not need."""

    memo: Memo = field(default_factory=Memo)
    progress: ProgressBar = field(default_factory=ProgressBar)
    saved: Saved | None = None

    def read(self, upload: Upload, options: ReadOptions | None = None) -> Table:
        from pyarrow import ArrowException

        from dectree.tables.read import read_table

        def table() -> Table:
            try:
                return read_table(upload.data, chosen, name=upload.name, progress=self.progress)
            except (MemoryError, RuntimeError, ArrowException) as error:
                if not is_out_of_memory(error):
                    raise
                raise InputError(f"{upload.name}: {NO_MEMORY}") from None

        chosen = options or self.settings.read_options(upload.name)
        return self.memo.get(
            "read",
            (upload.name, upload.digest, chosen),
            table,
            keep=len(self.files["past"]) + len(self.files["current"]) + 8,
        )

    def tables(self, side: Side) -> tuple[Table, ...]:
        return tuple(map(self.read, self.files[side]))

    def frozen(self, snapshot: Snapshot) -> "Frozen":
        from dectree.pipeline.sharing.frozen import frozen_from_json

        document = snapshot.frozen
        return self.memo.get("frozen", document, lambda: frozen_from_json(document), len(self.snapshots) + 2)

    @property
    def has_received_tree(self) -> bool:
        """Whether the model is one from a project file, with no past students behind it."""
        return bool(not self.files["past"] and self.received and self.frozen(self.received).saved)

    def course(self) -> "Course":
        """With no past files, it has the model of a project file or none."""
        from dectree.pipeline.course import Course
        from dectree.pipeline.sharing.received import ReceivedCourse

        past, current = self.tables("past"), self.tables("current")
        if past or not self.received:
            return Course(past, current, self.settings, self.memo, self.progress)
        frozen = self.frozen(self.received)
        if frozen.saved is None:
            return Course((), current or (frozen.table,), self.settings, self.memo, self.progress)
        return ReceivedCourse(
            (),
            current,
            self.settings,
            self.memo,
            saved=frozen.saved,
            frozen=frozen,
            flagged=self.received.flagged,
        )

    def identity_headers(self) -> frozenset[str]:
        """Every header under which these files say who a student is."""
        tables = tuple(table for side in SIDES for table in self.tables(side))

        def found() -> set[str]:
            return {h for t in tables for name in identity_columns(t) for h in (name, t.columns[name].title)}

        data = self.settings.data
        chosen = {name for name, role in data.roles if role == "identity"}
        chosen |= {now for before, now in data.matches if before in chosen}
        came = self.frozen(self.received).people.kinds if self.received else ()
        return frozenset({*self.memo.get("identity headers", tables, found), *chosen, *came})
