// Pan, zoom, lighting and selection happen here. Folding and turning need a new layout,
// so they are sent to Python as `choices` and come back as a new SVG.

const CLOSE_UP_SCALE = 0.8;
const ZOOM_STEP = 1.3;
const TABLET = matchMedia("(max-width: 1000px)");

function svgElement(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

class Viewer {
  nodes = new Map();
  cursor = 0;
  /** The node just folded or unfolded, which stays where it is in the next layout. */
  anchor = null;

  constructor(root) {
    this.root = root;
    this.pane = root.querySelector(".pane");
    this.sheet = root.querySelector(".sheet");
    this.camera = new Camera(this.pane, this.sheet);
    this.tools = {
      in: () => this.camera.zoom(ZOOM_STEP),
      out: () => this.camera.zoom(1 / ZOOM_STEP),
      fit: () => {
        this.camera.fit();
        this.camera.moved = this.camera.scale < this.data.leastScale;
      },
      turn: () => this.rearrange({ sideways: !this.data.sideways }),
      unfold: () => this.rearrange({ opened: "all" }),
      refold: () => this.rearrange({ opened: null }),
    };
    root.querySelector(".tools").onclick = (event) => this.tools[event.target.dataset.tool]?.();
    this.pane.onkeydown = (event) => this.onKey(event);
    this.camera.listen((event) => this.onClick(event));
    this.resizes = new ResizeObserver(() => this.camera.moved || this.frame());
    this.resizes.observe(this.pane);
  }

  update(data, setStateValue, setTriggerValue) {
    const before = this.data;
    Object.assign(this, { data, setStateValue, setTriggerValue });
    this.root.style.height = `calc(${data.height}px + var(--spare-height, 0px))`;
    this.root.style.setProperty("--highlight", data.highlight);
    if (data.tree !== before?.tree) {
      Object.assign(this, { choices: data.choices, cursor: 0, anchor: null });
      this.camera.moved = false;
    }
    const redrawn = data.svg !== before?.svg;
    const held = redrawn && this.nodes.get(this.anchor ?? 0);
    const heldBox = held && this.camera.box(held.ring);
    if (redrawn) this.draw();
    this.paint();
    if (redrawn) this.settle(held?.id, heldBox);
    const step = (shown) => JSON.stringify([shown?.ends, shown?.unsplit]);
    if (step(data) !== step(before) && this.litEnd) this.revealWithChildren(this.litEnd);
  }

  draw() {
    const { data } = this;
    // Graphviz wrote this SVG from escaped labels.
    this.sheet.innerHTML = data.svg;
    const svg = this.sheet.firstElementChild;
    svg.setAttribute("width", svg.viewBox.baseVal.width);
    svg.setAttribute("height", svg.viewBox.baseVal.height);
    for (const title of svg.querySelectorAll("title")) title.remove();
    // Everything is measured before anything is added, so that the browser lays out once.
    const measured = data.nodes.map((node) => {
      const element = svg.getElementById(`n${node.id}`);
      const card = element.querySelector("path").getBBox();
      return { ...node, element, card, edge: svg.getElementById(`e${node.id}`), children: [] };
    });
    this.nodes = new Map(measured.map((node) => [node.id, node]));
    for (const node of measured) {
      this.nodes.get(node.parent)?.children.push(node);
      this.equip(node);
    }
    const entries = data.legend.map(([name, colour]) => {
      const entry = Object.assign(document.createElement("li"), { textContent: name });
      entry.style.setProperty("--colour", colour);
      return entry;
    });
    this.root.querySelector(".legend").replaceChildren(...entries);
  }

  /** Add a node's tooltip, ring, stand-in title, badge and fold button. */
  equip(node) {
    const { element } = node;
    const { x, y, width, height } = node.card;
    node.depth = (this.nodes.get(node.parent)?.depth ?? 0) + 1;
    element.dataset.node = node.id;
    element.setAttribute("role", "treeitem");
    element.setAttribute("aria-level", node.depth);
    svgElement(element, "title").textContent = node.text;
    node.ring = svgElement(element, "rect", { class: "ring", x, y, width, height, rx: 12 });
    const baseline = element.querySelector('text[font-weight="bold"]').getAttribute("y");
    node.standIn = svgElement(element, "text", { class: "stand-in", x: x + width / 2, y: baseline });
    node.badge = svgElement(element, "text", { class: "badge", x: x + width - 2, y: y + height + 9 });
    if (!node.splits) return;
    element.setAttribute("aria-expanded", node.open);
    if (!this.data.fold && node.open) return;
    const centre = this.data.sideways ? [x + width + 7, y + height / 2] : [x + width / 2, y + height + 6];
    const toggle = svgElement(element, "g", { class: "toggle", transform: `translate(${centre})` });
    svgElement(toggle, "title").textContent = node.open ? "Fold" : "Unfold";
    svgElement(toggle, "circle", { r: 8 });
    svgElement(toggle, "path", { d: node.open ? "M-4 0H4" : "M-4 0H4M0-4V4" });
  }

  /** Everything that changes without a new layout. */
  paint() {
    const { data, choices } = this;
    const lit = new Set(data.lit);
    const chosenPath = new Set();
    for (let node = this.nodes.get(choices.selected); node; node = this.nodes.get(node.parent)) chosenPath.add(node.id);
    for (const node of this.nodes.values()) {
      const { id, parent, element, edge } = node;
      node.gone = parent in data.unsplit || Boolean(this.nodes.get(parent)?.gone);
      node.standIn.textContent = data.unsplit[id] ?? "";
      node.badge.textContent = data.badges[id] ?? "";
      element.setAttribute("aria-selected", id === choices.selected);
      element.classList.toggle("unsplit", id in data.unsplit);
      element.classList.toggle("forced", node.children.some((child) => lit.has(child.id)));
      element.classList.toggle("cursor", id === this.cursor);
      element.classList.toggle("lit", lit.has(id));
      element.classList.toggle("gone", node.gone);
      edge?.classList.toggle("lit", lit.size ? lit.has(id) : chosenPath.has(id));
      edge?.classList.toggle("gone", node.gone);
    }
    this.sheet.classList.toggle("dimmed", data.fold && lit.size > 0);
    this.pane.setAttribute("aria-activedescendant", `n${this.cursor}`);
    const folded = data.nodes.some((node) => node.splits && !node.open);
    this.root.querySelector("[data-tool=unfold]").hidden = !data.fold || !folded || choices.opened === "all";
    this.root.querySelector("[data-tool=refold]").hidden = data.choices.opened === null;
  }

  /** The opening view: all of the tree if that can be read, or else a close-up of what is lit or of the root. */
  frame() {
    if (!this.nodes.size || !this.pane.clientWidth) return;
    if (this.data.turnOnTablet && !this.choices.sideways && TABLET.matches) this.rearrange({ sideways: true });
    if (this.camera.fittingScale >= this.data.leastScale) return this.camera.fit();
    this.camera.fit(Math.max(CLOSE_UP_SCALE, this.data.leastScale));
    this.camera.centreOn((this.litEnd ?? this.nodes.get(0)).element);
  }

  revealWithChildren(node) {
    for (const shown of [...node.children, node]) if (!shown.gone) this.camera.reveal(shown.element);
  }

  get litEnd() {
    return this.data.ends.map((id) => this.nodes.get(id)).find((node) => node && !node.gone);
  }

  /** After a new layout, keep the node `id` where it was if the user has a view of their own. */
  settle(id, boxBefore) {
    const node = this.nodes.get(id);
    const toggled = this.anchor !== null;
    this.anchor = null;
    const refit = !this.camera.moved && (!toggled || this.camera.fittingScale >= this.data.leastScale);
    if (refit || !node) return this.frame();
    const box = this.camera.box(node.ring);
    this.camera.pan(boxBefore.x - box.x, boxBefore.y - box.y);
    if (toggled) this.revealWithChildren(node);
  }

  choose(change) {
    this.choices = { ...this.choices, ...change };
    this.setStateValue("choices", { ...this.choices, tree: this.data.tree });
    this.paint();
  }

  rearrange(change) {
    this.camera.moved = false;
    this.choose(change);
  }

  select(node) {
    this.cursor = node.id;
    if (this.data.picking) return this.setTriggerValue("picked", node.id);
    this.choose({ selected: node.id === this.choices.selected ? null : node.id });
  }

  toggle(node) {
    if (!node.splits || node.element.matches(".forced, .unsplit") || (node.open && !this.data.fold)) return;
    const opened = new Set(Array.isArray(this.choices.opened) ? this.choices.opened : this.data.opened);
    if (node.open) opened.delete(node.id);
    else for (let above = node; above; above = this.nodes.get(above.parent)) opened.add(above.id);
    this.anchor = this.cursor = node.id;
    this.choose({ opened: [...opened] });
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const node = this.nodes.get(this.cursor) ?? this.nodes.get(0);
    const row = [...this.nodes.values()].filter((other) => other.depth === node.depth && !other.gone);
    const moveTo = (next) => {
      if (!next || next.gone) return;
      this.cursor = next.id;
      this.paint();
      this.camera.reveal(next.element);
    };
    const arrows = this.data.sideways ? ["Left", "Right", "Up", "Down"] : ["Up", "Down", "Left", "Right"];
    const [toParent, toChild, toPrevious, toNext] = arrows.map((name) => `Arrow${name}`);
    const action = {
      [toParent]: () => moveTo(this.nodes.get(node.parent)),
      [toChild]: () => (node.open ? moveTo(node.children[0]) : this.toggle(node)),
      [toPrevious]: () => moveTo(row[row.indexOf(node) - 1]),
      [toNext]: () => moveTo(row[row.indexOf(node) + 1]),
      Home: () => moveTo(this.nodes.get(0)),
      Enter: () => this.select(node),
      Escape: () => this.choose({ selected: null }),
      " ": () => this.toggle(node),
      "+": this.tools.in,
      "=": this.tools.in,
      "-": this.tools.out,
      0: this.tools.fit,
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  onClick({ target }) {
    const node = this.nodes.get(Number(target.closest(".node")?.dataset.node));
    if (!node) return;
    if (target.closest(".toggle")) this.toggle(node);
    else this.select(node);
  }
}

const viewers = new WeakMap();

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".viewer");
  if (!viewers.has(root)) viewers.set(root, new Viewer(root));
  const viewer = viewers.get(root);
  viewer.update(data, setStateValue, setTriggerValue);
  return () => viewer.resizes.disconnect();
}
