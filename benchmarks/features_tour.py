"""Using the dashboard's controls, with a stopwatch inside Chromium."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Locator, Page

NOTICED = 1.0

# A step lasts from the user's last input to the last change of the page. It is over once Streamlit has stopped
# running and the page has been still for 200 ms.
_STOPWATCH = """() => {
    const watch = window.stopwatch = {};
    const begin = () => Object.assign(watch, {start: performance.now(), end: performance.now(), seen: {}});
    for (const input of ["click", "keydown", "change"]) addEventListener(input, begin, true);
    const has = (id) => document.querySelector(`[data-testid="${id}"]`);
    const busy = () => has("stApp").dataset.testScriptState !== "notRunning" || has("stSkeleton");
    new MutationObserver(() => {
        watch.end = performance.now();
        if (has("stProgress") || has("stSpinner") || has("stSpinnerIcon"))
            watch.seen.progress ??= watch.end - watch.start;
        if (document.querySelector('[data-testid="stDataFrame"] canvas')
            && document.querySelector("h1")?.textContent.startsWith("At-risk")
            && !document.querySelector('[data-stale="true"] [data-testid="stDataFrame"]')
            && /flags follow|students first/.test(has("stMain").textContent)
        ) watch.seen.list ??= watch.end - watch.start;
    }).observe(document.body, {subtree: true, childList: true, attributeFilter: ["data-test-script-state"]});
    begin();
    watch.stop = () => new Promise((resolve) => {
        const timer = setInterval(() => {
            if (busy() || performance.now() - watch.end < 200) return;
            clearInterval(timer);
            resolve({took: watch.end - watch.start, ...watch.seen});
        }, 20);
    });
}"""


class Wait(NamedTuple):
    seconds: float
    with_progress: bool = False

    def __str__(self) -> str:
        silent = self.seconds > NOTICED and not self.with_progress
        return f"{self.seconds:.2f}" + (" !" if silent else " p" if self.seconds > NOTICED else "")


class Tour:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.journey: dict[str, Wait] = {}
        self.clicks: dict[str, Wait] = {}
        page.evaluate(_STOPWATCH)

    def measure(self, act: Callable[[], object]) -> dict[str, float]:
        """Seconds until the end (`took`), and until any `progress` and the ranked `list` first showed."""
        act()
        times = self.page.evaluate("stopwatch.stop()")
        if self.page.get_by_text("Something went wrong").count():
            raise RuntimeError("The page failed.")
        return {name: milliseconds / 1000 for name, milliseconds in times.items()}

    def step(self, name: str, act: Callable[[], object]) -> None:
        times = self.measure(act)
        self.clicks[name] = Wait(times["took"], "progress" in times)

    def click(self, where: str, name: str, role: str = "button", again: bool = False) -> None:
        control = self.page.get_by_role(role, name=name).first
        self.step(f"{where}: {name}{' again' * again}", control.click)

    def tabs(self, where: str, *names: str) -> None:
        for name in names:
            self.click(where, name, "tab")

    def text(self, where: str, name: str) -> None:
        self.step(f"{where}: {name}", self.page.get_by_text(name, exact=True).first.click)

    def choose(self, where: str, label: str, place: int) -> None:
        self.page.get_by_role("combobox", name=label).click()
        self.step(f"{where}: {label}", self.page.get_by_role("option").nth(place).click)

    def enter(self, where: str, name: str, box: Locator, text: str) -> None:
        box.fill(text)
        self.step(f"{where}: {name}", lambda: box.press("Enter"))

    def slide(self, where: str, label: str) -> None:
        slider = self.page.get_by_role("slider", name=label)
        self.step(f"{where}: {label} slider", lambda: slider.press("ArrowLeft"))

    def link(self, title: str) -> Locator:
        links = self.page.get_by_test_id("stTopNavLink").filter(visible=True)
        return links.filter(has=self.page.get_by_text(title, exact=True))

    def go_to(self, title: str, again: bool = False) -> None:
        self.step(f"{title} page{' again' * again}", self.link(title).click)

    def drop(self, side: str, *files: Path) -> None:
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=side).locator("input[type=file]")
        emptied = box.element_handle()
        box.set_input_files(files)
        self.page.wait_for_function("(box) => !box.isConnected", arg=emptied)

    def download(self, where: str, button: str | Locator, title: str = "") -> Path:
        """From the click until the file is on disk."""
        with self.page.expect_download() as saving:
            (
                self.page.get_by_role("button", name=button) if isinstance(button, str) else button
            ).first.click()
        file = Path(saving.value.path())
        took, seen = self.page.evaluate("[performance.now() - stopwatch.start, stopwatch.seen]")
        self.clicks[f"{where}: download {title or button}"] = Wait(took / 1000, "progress" in seen)
        return file

    def class_menu(self, item: str) -> None:
        self.measure(self.page.locator(".st-key-class-menu button").first.click)
        self.step(f"Class menu: {item}", self.page.get_by_role("button", name=item).last.click)

    def shows(self, text: str) -> None:
        """Stops the run if a step has not done the work that it is meant to time."""
        self.page.get_by_text(text).first.wait_for()
