// The canvas of the app, of saved pages and of notebooks. It keeps its zoom while it is repainted.

import { Camera } from "./camera.js";
import { button, element } from "./dom.js";
import { Figure, saveMenu } from "./figure.js";
import { Lasso } from "./lasso.js";
import { Layer } from "./layer.js";
import { Legend } from "./legend.js";
import { drawEdges, drawFocusEdges, drawNodes, drawSelection, sight } from "./marks.js";
import { drawNames } from "./names.js";
import { Scene } from "./scene.js";

const QUICK_MARKS = 3000; // a graph with no more nodes and edges is drawn afresh in every frame
const REST_MS = 120; // a larger one, once the view has been still so long
const REACH = 14; // pixels from a node at which the pointer finds it
const ZOOM_STEP = 1.6;

export class GraphCanvas {
  /**
   * `onPick` gets the position in the graph of a clicked node. `onSelect`, if given, gets those
   * of the nodes in a lasso, or none after Esc or a click on empty ground.
   */
  constructor(onPick, onSelect = null) {
    Object.assign(this, { onPick, onSelect, scene: null, hasNames: true });
    this.layers = {
      edges: new Layer(drawEdges),
      focusEdges: new Layer(drawFocusEdges),
      nodes: new Layer(drawNodes),
      names: new Layer(drawSelection, (...drawing) => this.hasNames && drawNames(...drawing)),
    };
    const holder = element("div");
    this.stage = element("div", { className: "stage" }, holder);
    this.note = element("div", { className: "note" });
    this.tip = element("div", { className: "tip", hidden: true });
    this.legend = new Legend((name) => this.isolate(name));
    this.menu = saveMenu(() => new Figure(this.scene, this.camera.view, this.hasNames));
    this.tools = this.makeTools();
    this.root = element(
      "div",
      { className: "graph-canvas" },
      this.stage,
      this.note,
      this.legend.root,
      this.tools,
      this.menu,
      this.tip,
    );
    this.camera = new Camera(holder, {
      onDraw: (context) => this.draw(context),
      onClick: (pixel) => this.click(pixel),
      onResize: () => (this.camera.isMoved ? this.reveal() : this.fit()),
    });
    if (onSelect) this.lasso = new Lasso(this.stage, (encloses) => this.selectWhere(encloses));
    holder.onpointermove = (event) =>
      this.showTip(event.buttons ? null : [event.offsetX, event.offsetY]);
    holder.onpointerleave = () => this.showTip(null);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.repaint());
  }

  makeTools() {
    const toggleNames = ({ target }) => {
      target.ariaPressed = this.hasNames = !this.hasNames;
      this.refresh("names");
    };
    this.lassoButton = button("Lasso", () => this.setLasso(!this.lasso.isOn), {
      title: "Draw around nodes to select them. Holding Shift does the same.",
      "aria-pressed": false,
    });
    return element(
      "div",
      { className: "tools" },
      this.onSelect && this.lassoButton,
      button("Names", toggleNames, { "aria-pressed": true }),
      button("−", () => this.camera.zoom(1 / ZOOM_STEP), { title: "Zoom out" }),
      button("+", () => this.camera.zoom(ZOOM_STEP), { title: "Zoom in" }),
      button("Fit", () => this.fit(), { title: "Show the whole graph" }),
      button("Save picture", () => (this.menu.hidden = !this.menu.hidden)),
    );
  }

  setGeometry(geometry) {
    this.scene = new Scene(geometry);
    for (const layer of Object.values(this.layers)) layer.discard();
    if (!this.camera.isMoved) this.fit();
  }

  setPaint(paint) {
    if (String(paint.tree) !== String(this.scene.paint.tree)) this.layers.edges.discard();
    this.scene.setPaint(paint);
    if (paint.focus !== null) this.scene.selected = [paint.focus];
    this.repaint();
  }

  /** Ring the nodes at these positions in the graph. */
  select(positions) {
    const { scene } = this;
    scene.selected = positions
      .map((position) => scene.nodeAt(position))
      .filter((node) => node !== null);
    this.refresh("focusEdges", "names");
  }

  /** Bring a single selected node into view. */
  reveal() {
    const focus = this.scene?.focus ?? null;
    if (focus === null) return;
    if (this.scene.isFaded(focus)) this.isolate(null);
    this.camera.include(this.scene.x[focus], this.scene.y[focus]);
  }

  fit() {
    if (this.scene) this.camera.fit(this.scene.bounds(this.scene.chiefFirst));
  }

  isolate(name) {
    this.scene.isolate(name);
    this.repaint();
  }

  get theme() {
    const { color: ink, backgroundColor: paper, fontFamily: font } = getComputedStyle(this.root);
    return { ink, paper, font, plain: "#82878f", isDark: paper.match(/\d+/)?.[0] < 128 };
  }

  repaint() {
    if (!this.scene) return;
    this.legend.show(this.scene, this.theme);
    this.refresh("focusEdges", "nodes", "names");
  }

  /** Draw these layers again, before the next frame. */
  refresh(...names) {
    for (const name of names) this.layers[name].discard();
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.camera.redraw());
  }

  draw(context) {
    const [{ scene }, { view }, layers] = [this, this.camera, Object.values(this.layers)];
    if (!scene || !view.width || !view.height || !context.canvas.width) return;
    const stale = layers.filter((layer) => !layer.shows(view));
    const isQuick = scene.names.length + scene.edges.length / 2 <= QUICK_MARKS;
    clearTimeout(this.resting);
    if (stale.some((layer) => isQuick || layer.view === null)) {
      const {
        offsetLeft: left,
        offsetTop: top,
        offsetWidth: width,
        offsetHeight: height,
      } = this.tools;
      const [seen, { theme }] = [
        { ...sight(scene, view), covered: { left, top, width, height } },
        this,
      ];
      for (const layer of stale) layer.render(scene, seen, theme);
      this.note.textContent = seen.note;
    } else if (stale.length) {
      this.resting = setTimeout(() => this.refresh("nodes"), REST_MS);
    }
    for (const layer of layers) layer.copyTo(context, view);
  }

  click(pixel) {
    this.menu.hidden = true;
    const node = this.scene?.nearest(pixel, this.camera.view, REACH) ?? null;
    if (node === null) return this.deselect();
    this.select([this.scene.positions[node]]);
    this.onPick(this.scene.positions[node]);
  }

  selectWhere(encloses) {
    const [{ scene }, { view }] = [this, this.camera];
    const caught = scene
      .within(view)
      .filter((node) => !scene.isFaded(node) && encloses(scene.pixel(node, view)));
    const positions = Array.from(caught, (node) => scene.positions[node]);
    this.setLasso(false);
    this.select(positions);
    this.onSelect(positions);
  }

  deselect() {
    if (!this.scene?.selected.length) return;
    this.select([]);
    this.onSelect?.([]);
  }

  setLasso(isOn) {
    this.lassoButton.ariaPressed = this.lasso.isOn = isOn;
    this.stage.classList.toggle("lassoing", isOn);
  }

  /** Esc leaves one thing at a time: a menu, the lasso, the selection, an isolated class. */
  escape({ target }) {
    if (!this.scene || target.closest?.("input, textarea, select, [role=dialog]")) return;
    if (!this.menu.hidden) this.menu.hidden = true;
    else if (this.legend.isOpen) this.legend.setOpen(false);
    else if (this.lasso?.isOn) this.setLasso(false);
    else if (this.scene.selected.length) this.deselect();
    else this.isolate(null);
  }

  showTip(pixel) {
    const node = pixel && this.scene ? this.scene.nearest(pixel, this.camera.view, REACH) : null;
    this.tip.hidden = node === null;
    this.stage.classList.toggle("pointing", node !== null);
    if (node === null) return;
    const [name, ...facts] = this.scene.describe(node);
    this.tip.replaceChildren(
      element("b", {}, name),
      ...facts.map((fact) => element("div", {}, fact)),
    );
    this.tip.style.left = `${Math.min(pixel[0] + REACH, this.root.clientWidth - this.tip.offsetWidth - 4)}px`;
    this.tip.style.top = `${Math.min(pixel[1] + REACH, this.root.clientHeight - this.tip.offsetHeight - 4)}px`;
  }
}
