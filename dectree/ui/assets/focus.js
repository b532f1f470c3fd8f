// A rerun often replaces or disables the control that has the focus: an emptied upload box, a saved note, the last
// Next. Someone who works by keyboard is then put on its successor, or else on what is nearest.

const CONTROLS = "a[href], button, input, textarea, summary, [tabindex]";
const OPEN_POPOVER = "[data-testid=stPopoverButton][aria-expanded=true]";

let last = null;
let byKeyboard = false;

const nameOf = (control) => `${control.tagName} ${control.ariaLabel ?? control.textContent}`;
const isUsable = (control) =>
  control.tabIndex >= 0 && !control.disabled && control.checkVisibility({ opacityProperty: true, visibilityProperty: true });
const controlsIn = (part) => [...part.querySelectorAll(CONTROLS)].filter(isUsable);
const namesakes = (name) => controlsIn(document).filter((control) => nameOf(control) === name);

function remember({ target }) {
  if (!byKeyboard) return;
  const name = nameOf(target);
  const around = [];
  for (let part = target.parentElement; part; part = part.parentElement) around.push(part);
  last = { control: target, name, place: namesakes(name).indexOf(target), around, page: location.pathname };
}

function successor() {
  const main = document.querySelector("[data-testid=stMain]");
  const title = main?.querySelector("h1");
  if (title) title.tabIndex = -1;
  if (last.page !== location.pathname) return title;
  const near = last.around.find((part) => part.isConnected && part.closest("[data-testid=stMain], [role=dialog]") && controlsIn(part).length);
  return namesakes(last.name)[last.place] ?? (near && !near.contains(title) ? controlsIn(near)[0] : title);
}

/** A download button is disabled while its file is made, and gets the focus back afterwards. */
function restore() {
  if (!byKeyboard || !last || uploading() || ![document.body, last.control].includes(document.activeElement)) return;
  const { control } = last;
  if (control.isConnected && control.querySelector("[data-testid=stSpinnerIcon]")) return;
  if (!control.isConnected || control.disabled) successor()?.focus();
  else if (control.closest("[data-testid=stDownloadButton]")) control.focus({ preventScroll: true });
}

function onKey(event) {
  byKeyboard = true;
  if (event.key !== "Tab") return;
  // A grid would step through every cell of the row. The arrow keys do that.
  if (event.target.closest("[data-testid=data-grid-canvas]")) event.stopPropagation();
  tabThroughPopover(event);
}

/** An open popover is at the end of the document, so Tab would pass it by. Escape closes it. */
function tabThroughPopover(event) {
  const popover = [...document.querySelectorAll("[data-testid=stPopoverBody]")].at(-1);
  const inside = popover ? controlsIn(popover) : [];
  if (event.shiftKey) inside.reverse();
  if (!inside.length || ![inside.at(-1), event.target.closest(OPEN_POPOVER)].includes(event.target)) return;
  event.preventDefault();
  inside[0].focus();
}

addEventListener("keydown", onKey, true);
addEventListener("pointerdown", () => ([byKeyboard, last] = [false, null]), true);
addEventListener("focusin", remember, true);
whenIdle(restore);
