// Streamlit drops an upload whose box has left the page, without a word. So a click that would leave the page waits
// until the files have been taken.

const WAYS_OUT = "[data-testid=stTopNavLink], [data-testid=stPageLink-NavLink], .st-key-way-on button";
const REFUSALS = "[class*=st-key-files-] [role=alert]";
const BOXES = "[class*=st-key-upload-]";
const FILES = "[data-testid=stFileChip]";
// The boxes are emptied once their files are taken. A file that is too large stays, marked as invalid.
const ARRIVING = `${BOXES} ${FILES}:not([aria-invalid=true])`;
const PATIENCE_MILLISECONDS = 10_000;

let held = null;
const unlisted = new Set();

const uploading = () => unlisted.size > 0 || document.querySelector(ARRIVING);
const refusals = () => [...document.querySelectorAll(REFUSALS)].map((alert) => alert.textContent);

/** A box lists a file only once the server has said where to send it. */
function noteDrop({ target, dataTransfer }) {
  const box = target.closest(BOXES);
  if (!box || !(dataTransfer ?? target).files?.length) return;
  const listed = () => box.querySelectorAll(FILES).length;
  const before = listed();
  const watch = new MutationObserver(() => listed() > before && forget());
  const forget = () => {
    watch.disconnect();
    unlisted.delete(watch);
  };
  watch.observe(box, { childList: true, subtree: true });
  unlisted.add(watch);
  setTimeout(forget, PATIENCE_MILLISECONDS); // an empty folder is never listed
}

function hold(event) {
  const way = event.target.closest(WAYS_OUT);
  if (!way || !uploading() || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  held?.way.removeAttribute("aria-busy");
  held = { way, refused: refusals() };
  way.ariaBusy = true;
}

/** A new refusal keeps the user on the page, where it can be read. */
function release() {
  if (!held || uploading()) return;
  const { way, refused } = held;
  held = null;
  way.removeAttribute("aria-busy");
  if (refusals().some((text) => !refused.includes(text))) return;
  const twin = [...document.querySelectorAll(WAYS_OUT)].find((other) => other.textContent === way.textContent);
  (way.isConnected ? way : twin)?.click();
}

addEventListener("change", noteDrop, true);
addEventListener("drop", noteDrop, true);
addEventListener("click", hold, true);
whenIdle(release);
