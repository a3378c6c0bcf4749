// One canvas that keeps its zoom while it is repainted. vis-network draws the nodes and handles
// the pointer; edges go on a cached layer, which is many times quicker than its edge objects.
// Users' text is only ever set as textContent or drawn with fillText.

const SPACING = 24; // canvas units between neighbouring nodes
const LABEL_ZOOM = 1.3;
const FEW_NODES = 120;

function element(tag, className, parent, text = "") {
  const made = Object.assign(document.createElement(tag), { className, textContent: text });
  parent?.append(made);
  return made;
}

function traceCircle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function traceDiamond(pen, { x, y }, radius) {
  pen.beginPath();
  for (const [dx, dy] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) pen.lineTo(x + dx * radius, y + dy * radius);
  pen.closePath();
}

class GraphCanvas {
  constructor(onPick) {
    this.root = element("div", "graph-canvas");
    const holder = element("div", "", element("div", "stage", this.root));
    this.legend = element("div", "legend", this.root);
    this.note = element("div", "note", this.root);
    this.tip = Object.assign(element("div", "tip", this.root), { hidden: true });
    const tools = element("div", "tools", this.root);
    const zoom = (by) => this.network.moveTo({ scale: this.network.getScale() * by });
    element("button", "", tools, "+").onclick = () => zoom(1.5);
    element("button", "", tools, "−").onclick = () => zoom(1 / 1.5);
    element("button", "", tools, "Fit").onclick = () => this.fit();
    element("button", "", tools, "Save picture").onclick = () => this.savePicture();

    this.layer = document.createElement("canvas");
    this.nodes = new vis.DataSet();
    this.network = new vis.Network(holder, { nodes: this.nodes }, {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { dragNodes: false, selectable: false },
      nodes: { shape: "dot", chosen: false },
    });
    this.network.on("beforeDrawing", (context) => this.drawEdges(context));
    this.network.on("afterDrawing", (context) => this.drawMarks(context));
    this.network.on("resize", () => this.touched || this.fit());
    for (const gesture of ["zoom", "dragEnd"]) this.network.on(gesture, () => (this.touched = true));
    tools.addEventListener("click", (event) => (this.touched = event.target.textContent !== "Fit"));
    this.network.on("click", ({ pointer }) => {
      const at = this.nodeAt(pointer.DOM);
      if (at === null) return;
      this.paint.focus = at;
      this.network.redraw();
      onPick(this.geometry.positions[at]);
    });
    holder.onpointermove = (event) => this.showTip({ x: event.offsetX, y: event.offsetY });
    holder.onpointerleave = () => (this.tip.hidden = true);
  }

  point(at) {
    const { points } = this.geometry;
    return { x: points[2 * at] * SPACING, y: points[2 * at + 1] * SPACING };
  }

  // The nearest node within a finger's reach, so that small dots are easy to hit.
  nodeAt(pixel) {
    if (!this.paint) return null;
    const { x, y } = this.network.DOMtoCanvas(pixel);
    let [best, reach] = [null, Math.max(this.size * 1.5, 10 / this.network.getScale())];
    this.geometry.names.forEach((_, at) => {
      const point = this.point(at);
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < reach) [best, reach] = [at, distance];
    });
    return best;
  }

  setGeometry(geometry) {
    this.geometry = geometry;
    this.note.textContent = geometry.note;
    this.size = SPACING * (geometry.names.length > 1000 ? 0.62 : geometry.names.length > 40 ? 0.42 : 0.22);
    [this.looks, this.paint, this.layerView] = [[], null, null];
    this.nodes.clear();
    if (!this.touched) this.fit();
  }

  fit() {
    const { clientWidth, clientHeight } = this.root.firstChild;
    if (!this.geometry || !clientWidth) return;
    const points = this.geometry.names.map((_, at) => this.point(at));
    const [[left, right], [top, bottom]] = ["x", "y"].map((axis) =>
      [Math.min, Math.max].map((extreme) => extreme(...points.map((point) => point[axis]))));
    const room = [(clientWidth - 90) / (right - left + 1), (clientHeight - 80) / (bottom - top + 1)];
    const scale = Math.min(...room, 3);
    this.network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 - 12 / scale }, scale });
  }

  setPaint(paint) {
    if (String(paint.tree) !== String(this.paint?.tree)) this.layerView = null;
    const moved = paint.focus !== this.paint?.focus;
    this.paint = paint;
    const unreachable = new Set(paint.values ? [] : paint.unreachable);
    const changed = [];
    paint.colour.forEach((index, at) => {
      const fill = unreachable.has(at) ? "rgba(0,0,0,0)" : paint.palette[index];
      const border = unreachable.has(at) || paint.values ? "#8a8f98" : fill;
      if (this.looks[at] === fill + border) return;
      this.looks[at] = fill + border;
      const borderWidth = unreachable.has(at) || this.size < SPACING / 2 ? 1 : paint.values ? 0.7 : 0.25;
      changed.push({ id: at, ...this.point(at), size: this.size, borderWidth, color: { background: fill, border } });
    });
    this.nodes.update(changed);
    this.fillLegend();
    if (moved && paint.focus !== null) this.reveal(paint.focus);
    this.network.redraw();
  }

  reveal(at) {
    const { x, y } = this.network.canvasToDOM(this.point(at));
    const { clientWidth, clientHeight } = this.root.firstChild;
    if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) this.network.moveTo({ position: this.point(at) });
  }

  get theme() {
    const { color, backgroundColor, fontFamily } = getComputedStyle(this.root);
    return { ink: color, paper: backgroundColor, font: fontFamily };
  }

  drawEdges(context) {
    if (!this.paint || !context.canvas.width || !context.canvas.height) return;
    const [now, { width, height }] = [context.getTransform(), context.canvas];
    if (!this.layerView || this.layer.width !== width || this.layer.height !== height) this.renderLayer(context);
    if (String(now) !== String(this.layerView)) {
      // While the view moves, stretch the old layer; draw it afresh once it rests.
      clearTimeout(this.resting);
      this.resting = setTimeout(() => {
        this.layerView = null;
        this.network.redraw();
      }, 120);
    }
    context.save();
    context.setTransform(now.multiply(this.layerView.inverse()));
    context.drawImage(this.layer, 0, 0);
    context.restore();
  }

  renderLayer(context) {
    Object.assign(this.layer, { width: context.canvas.width, height: context.canvas.height });
    const pen = this.layer.getContext("2d");
    this.layerView = context.getTransform();
    pen.setTransform(this.layerView);
    const { edges } = this.geometry;
    const faint = Math.min(0.5, Math.max(0.06, 22 / Math.sqrt(edges.length + 1)));
    this.stroke(pen, edges, `rgba(130,135,145,${this.paint.tree ? faint / 2 : faint})`, 0.8);
    this.stroke(pen, this.paint.tree ?? [], "#d55e00", edges.length > 2000 ? 0.9 : 2);
  }

  stroke(pen, ends, colour, pixels) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: pixels / this.network.getScale() });
    for (let at = 0; at < ends.length; at += 2) {
      const [from, to] = [this.point(ends[at]), this.point(ends[at + 1])];
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
      pen.stroke();
    }
  }

  drawMarks(context) {
    if (!this.paint) return;
    const { focus, seeds, palette, colour } = this.paint;
    const [{ ink, paper, font }, pixel] = [this.theme, 1 / this.network.getScale()];
    const { names, edges } = this.geometry;
    if (focus !== null) {
      this.stroke(context, edges.filter((_, at) => edges[at] === focus || edges[at ^ 1] === focus), ink, 1);
    }
    const radius = Math.max(1.5 * this.size, (seeds.length > 100 ? 3.5 : 6.5) * pixel);
    for (const at of seeds) {
      traceDiamond(context, this.point(at), radius);
      Object.assign(context, { fillStyle: palette[colour[at]], strokeStyle: ink, lineWidth: radius / 4.5 });
      context.fill();
      context.stroke();
    }
    Object.assign(context, { font: `${12 * pixel}px ${font}`, textAlign: "center", textBaseline: "top", lineJoin: "round" });
    const everyName = names.length <= FEW_NODES || 1 / pixel > LABEL_ZOOM;
    const taken = [];
    for (const at of [...(focus === null ? [] : [focus]), ...(everyName ? names.keys() : [])]) {
      const { x, y } = this.point(at);
      const onScreen = this.network.canvasToDOM({ x, y });
      if (onScreen.x < 0 || onScreen.y < 0 || onScreen.x > this.root.clientWidth || onScreen.y > this.root.clientHeight) continue;
      const text = names[at].length > 24 ? `${names[at].slice(0, 23)}…` : names[at];
      const half = context.measureText(text).width / 2;
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 13 * pixel)) continue;
      taken.push({ x, y, half });
      const below = y + (at === focus ? radius + 7 * pixel : this.size + 2 * pixel);
      Object.assign(context, { strokeStyle: paper, fillStyle: ink, lineWidth: 3 * pixel });
      context.strokeText(text, x, below);
      context.fillText(text, x, below);
    }
    if (focus !== null) {
      traceCircle(context, this.point(focus), radius + 4 * pixel);
      Object.assign(context, { strokeStyle: ink, lineWidth: 2 * pixel });
      context.stroke();
    }
  }

  showTip(pixel) {
    const at = this.nodeAt(pixel);
    this.tip.hidden = at === null;
    this.root.firstChild.style.cursor = at === null ? "grab" : "pointer";
    if (at === null) return;
    const { classes, classOf, confidence, seeds, values, bar } = this.paint;
    const lines = [this.geometry.names[at]];
    if (classes) {
      const basis = seeds.includes(at) ? " (seed)" : classOf[at] ? ` (confidence ${confidence[at]})` : "";
      lines.push(classes[classOf[at]] + basis);
    }
    if (values?.[at]) lines.push(`${bar.title}: ${values[at]}`);
    this.tip.textContent = lines.join("\n");
    this.tip.style.left = `${Math.min(pixel.x + 14, this.root.clientWidth - this.tip.offsetWidth - 4)}px`;
    this.tip.style.top = `${pixel.y + 14}px`;
  }

  fillLegend() {
    const { bar, palette, classes = [], counts, seeds } = this.paint;
    this.legend.replaceChildren();
    const entry = (mark, name, count = "") => {
      const row = element("span", "", this.legend);
      const swatch = element("i", mark, row);
      element("span", "name", row, name);
      element("span", "count", row, count === "" ? "" : `(${count.toLocaleString("en")})`);
      return swatch;
    };
    if (bar) {
      const row = element("span", "", this.legend);
      element("span", "", row, `${bar.title}\u2003${bar.ends[0]}`);
      element("i", "bar", row).style.background = `linear-gradient(to right, ${palette.slice(1)})`;
      element("span", "", row, bar.ends[1]);
    } else {
      classes.forEach((name, k) => k && (entry("swatch", name, counts[k]).style.background = palette[k]));
      if (counts?.[0]) entry("swatch hollow", classes[0], counts[0]);
    }
    if (seeds.length) entry("swatch diamond", "seed");
  }

  savePicture() {
    const source = this.root.querySelector("canvas");
    const [{ ink, paper, font }, ratio] = [this.theme, source.width / source.clientWidth];
    const picture = Object.assign(document.createElement("canvas"), {
      width: source.width,
      height: source.height + this.legend.scrollHeight * ratio,
    });
    const pen = picture.getContext("2d");
    pen.fillStyle = paper;
    pen.fillRect(0, 0, picture.width, picture.height);
    pen.drawImage(source, 0, 0);
    pen.scale(ratio, ratio);
    Object.assign(pen, { font: `13px ${font}`, textBaseline: "middle", strokeStyle: ink });
    // Copy the legend from where the page has laid it out.
    const origin = source.getBoundingClientRect();
    for (const item of this.legend.querySelectorAll("span > *")) {
      const box = item.getBoundingClientRect();
      const [x, y] = [box.left - origin.left, box.top - origin.top + this.legend.scrollTop + box.height / 2];
      pen.fillStyle = item.style.backgroundColor || ink;
      if (item.matches(".bar")) {
        this.paint.palette.slice(1).forEach((shade, at, all) => {
          pen.fillStyle = shade;
          pen.fillRect(x + (at * box.width) / all.length, y - 6, box.width / all.length + 1, 12);
        });
        pen.strokeRect(x, y - 6, box.width, 12);
      } else if (item.matches(".swatch")) {
        (item.matches(".diamond") ? traceDiamond : traceCircle)(pen, { x: x + box.width / 2, y }, 5.5);
        pen[item.matches(".diamond, .hollow") ? "stroke" : "fill"]();
      } else {
        pen.fillText(item.textContent, x, y, box.width + 1);
      }
    }
    Object.assign(document.createElement("a"), { href: picture.toDataURL(), download: "graph.png" }).click();
  }
}
