"""One browser tab's classes: which is open, and keeping it saved. The work goes on when saving fails."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dectree.errors import InputError
from dectree.store.database import Heading, Store, StoreError
from dectree.store.record import ClassRecord
from dectree.ui.classes.workspace import Workspace
from dectree.wording import free_name

_OPEN, _PROJECTOR = "open class", "projector"
_BACK_OFF = 10
"""After a save has failed, wait this many times as long as it took, so that retries do not slow the work."""


class Desk:
    """With no store it is private: its classes last as long as the tab."""

    def __init__(self, store: Store | None) -> None:
        self.store, self.workspace, self.projector = store, Workspace(), False
        self.trouble = ""
        """Why the latest changes are not saved."""
        self.news: list[str] = []
        self._unsaved: dict[str, Workspace] = {}
        self._retry = 0.0
        self._projector_saved = False
        # A new run of the page can begin before the last one has stopped.
        self._lock = threading.RLock()
        if store:
            with self._reporting():
                preferences = store.preferences()
                self.projector = self._projector_saved = preferences.get(_PROJECTOR) == "on"
                self.open(preferences.get(_OPEN, ""))

    def headings(self) -> list[Heading]:
        saved: list[Heading] = []
        with self._reporting():
            saved = self.store.headings() if self.store else []
        held = (space for space in (*self._unsaved.values(), self.workspace) if not space.is_empty)
        return list(
            ({h.id: h for h in saved} | {s.id: Heading(s.id, s.title, s.sample) for s in held}).values()
        )

    def open(self, class_id: str) -> bool:
        """False if there is no such class."""
        if class_id == self.workspace.id:
            return True
        space = self._unsaved.pop(class_id, None)
        if space is None and self.store and (saved := self.store.load(class_id)):
            space = Workspace(saved=saved)
            space.take_over(saved.record)
        if space is not None:
            self.start(space)
        return space is not None

    def start(self, space: Workspace) -> None:
        """Put the open class away, and work in `space`."""
        with self._lock:
            self.sync()
            old = self.workspace
            if not old.is_empty and (old.saved is None or old.saved.record != old.copy()):
                old.memo.clear()
                self._unsaved[old.id] = old
            space.progress, self.workspace = old.progress, space
            if self.store and space.saved:
                with self._reporting():
                    self._note_in_use(self.store)

    def start_with(self, record: ClassRecord) -> None:
        space = Workspace()
        space.take_over(record)
        self.start(space)

    def delete(self) -> None:
        with self._lock:
            if self.store and self.workspace.saved:
                self.store.delete(self.workspace.id)
            self.workspace = Workspace(progress=self.workspace.progress)

    def name_for(self, wanted: str) -> str:
        return free_name(wanted, {heading.name for heading in self.headings()})

    def sync(self) -> None:
        """Save what has changed here, and bring in what has changed in other tabs."""
        with self._lock:
            if self.store is None or time.monotonic() < self._retry:
                return
            with self._reporting():
                if self._sync(self.store, self.workspace):
                    self._note_in_use(self.store)
                for space in list(self._unsaved.values()):
                    self._sync(self.store, space)
                    del self._unsaved[space.id]
                if self.projector != self._projector_saved:
                    self.store.prefer(_PROJECTOR, "on" if self.projector else "off")
                    self._projector_saved = self.projector
                self.trouble = ""

    def forget_results(self) -> None:
        """Give back the memory of all that can be worked out again.

        The memo is emptied, not replaced: the last page's callbacks live on in the session, and hold it.
        """
        self.workspace.memo.clear()

    def _sync(self, store: Store, space: Workspace) -> bool:
        """Whether there was anything to write."""
        if space.saved is None and space.is_empty:
            return False
        record, last = space.copy(), space.saved
        saved = store.sync(record, last)
        if saved is None:
            self.news.append(f"“{space.title}” was deleted in another tab.")
            space.take_over(ClassRecord())
            space.memo.clear()
        elif saved.record is not record:
            if saved.record.files != record.files:
                self.news.append("This class's files were changed in another tab; these are the latest.")
            elif saved.record.settings != record.settings:
                self.news.append("This class's settings were changed in another tab; these are the latest.")
            space.take_over(saved.record)
        space.saved = saved
        return saved is not None and (last is None or last.record != record)

    def _note_in_use(self, store: Store) -> None:
        """The class last opened or changed is the one that comes back after a refresh."""
        if store.preferences().get(_OPEN) != self.workspace.id:
            store.prefer(_OPEN, self.workspace.id)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        except StoreError as error:
            self.trouble = str(error)
            self._retry = time.monotonic() + _BACK_OFF * (time.monotonic() - began)
        except InputError as error:
            self.news.append(f"A saved class cannot be opened. {error}")
