// Finds text that is cut off, and anything that scrolls sideways. It runs before the page's own scripts.

const SLACK = 2;
// These may hold more than they show: the tree is dragged, a box is typed into, and a click opens the whole of the
// class's name or of a chosen value.
const MOVABLE = ".viewer, .st-key-class-menu, [data-testid=stMultiSelect], input, textarea, canvas, [data-testid=stDataFrame]";

const parentOf = (node) => node.parentElement ?? node.getRootNode().host;

function* nodesUnder(root) {
  for (const node of root.childNodes) {
    if (node.matches?.(`${MOVABLE}, script, style`) || node.checkVisibility?.() === false && !node.children.length) continue;
    yield node;
    yield* nodesUnder(node.shadowRoot ?? node);
  }
}

function isCut(text) {
  const range = new Range();
  range.selectNodeContents(text);
  const box = range.getBoundingClientRect();
  const owner = parentOf(text);
  if (!box.width || !owner.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  for (let frame = owner; frame; frame = parentOf(frame)) {
    const style = getComputedStyle(frame);
    const edge = frame.getBoundingClientRect();
    const cutsX = ["hidden", "clip"].includes(style.overflowX);
    if (cutsX && edge.width <= SLACK) return false; // for screen readers only
    if (cutsX && (box.left < edge.left - SLACK || box.right > edge.right + SLACK)) return true;
    if (["auto", "scroll"].includes(style.overflowY) || style.position === "fixed") return false;
    const half = box.height / 2;
    if (style.overflowY === "hidden" && (box.top + half < edge.top || box.bottom - half > edge.bottom)) return true;
  }
  return false;
}

const scrollsSideways = (element) =>
  ["auto", "scroll"].includes(getComputedStyle(element).overflowX) && element.scrollWidth > element.clientWidth + SLACK;

// A grid is painted on a canvas, one clipped column at a time, so its text is checked as it is painted.
const cutInGrids = new Map();
const pen = CanvasRenderingContext2D.prototype;
function after(method, watch) {
  const original = pen[method];
  pen[method] = function (...given) {
    original.apply(this, given);
    watch(this, ...given);
  };
}
after("rect", (context, x, y, width, height) => (context.lastRect = { x, y, width, height }));
after("save", (context) => (context.saved ??= []).push(context.column));
after("restore", (context) => (context.column = context.saved?.pop()));
after("clip", (context) => (context.column = context.lastRect));
after("fillText", (context, text, x, y) => {
  const { column, canvas } = context;
  if (!column || column.x + column.width >= canvas.width / devicePixelRatio - SLACK) return;
  const size = context.measureText(text);
  const cut = x + size.actualBoundingBoxRight > column.x + column.width + SLACK || x - size.actualBoundingBoxLeft < column.x - SLACK;
  const belowItsRow = column.height < canvas.height / 2 && y > column.y + column.height;
  if (cut || belowItsRow) cutInGrids.set(text, canvas);
  else cutInGrids.delete(text);
});

/** What is wrong with the page as it stands. A grid's faults are reported once. */
window.layoutFaults = () => {
  const faults = [];
  for (const node of nodesUnder(document.body)) {
    const words = node.textContent.trim().slice(0, 90);
    if (node instanceof Text && words && isCut(node)) faults.push(`cut: ${words}`);
    if (node instanceof Element && scrollsSideways(node)) faults.push(`sideways: ${node.dataset.testid ?? node.className} ${words}`);
  }
  for (const text of cutInGrids.keys()) faults.push(`cut in a grid: ${text}`);
  cutInGrids.clear();
  return faults;
};
