// The nodes and edges on a canvas, and how they are painted. A node is its index here.
// A view {left, top, scale, width, height} puts the point (left, top) at pixel (0, 0).

const [SMALLEST_DOT, LARGEST_DOT] = [0.35, 10]; // radii in pixels
const LARGEST_HUB = 1.9; // times the usual radius

export class Scene {
  constructor({ names, positions, points, edges, note }) {
    Object.assign(this, { names, positions, note, edges: Int32Array.from(edges) });
    this.x = Float32Array.from(names, (_, node) => points[2 * node]);
    this.y = Float32Array.from(names, (_, node) => points[2 * node + 1]);
    const degrees = new Int32Array(names.length);
    for (const end of this.edges) degrees[end]++;
    this.chiefFirst = Int32Array.from(names.keys()).sort(
      (a, b) => degrees[b] - degrees[a] || a - b,
    );
    const mean = edges.length / names.length || 1;
    this.sizes = Float32Array.from(degrees, (links) =>
      Math.min(0.72 + 0.28 * Math.sqrt(links / mean), LARGEST_HUB),
    );
    this.selected = [];
    this.isolated = null; // the name of the one class that is not faded
    this.setPaint({ seeds: [] });
  }

  setPaint(paint) {
    this.paint = paint;
    this.seeds = new Set(paint.seeds);
    this.isolate(this.isolated);
  }

  isolate(name) {
    this.isolatedClass = this.paint.shading ? -1 : (this.paint.classes?.indexOf(name) ?? -1);
    this.isolated = this.isolatedClass < 0 ? null : name;
  }

  isFaded(node) {
    if (this.isolatedClass < 0) return false;
    return this.paint.classOf[node] !== this.isolatedClass || Boolean(this.otherKind(node));
  }

  /** A node's {name, colour}, if it is not of the kind that the result is for. */
  otherKind(node) {
    return this.paint.otherKinds?.[this.paint.kindOf[node] - 1];
  }

  get focus() {
    return this.selected.length === 1 ? this.selected[0] : null;
  }

  /** A function from a node to its colour, or to null if it is hollow. */
  colouring(theme) {
    const { shading, palette, classOf } = this.paint;
    const [colours, index] = shading
      ? [[null, ...shading.ramps[Number(theme.isDark)]], shading.levels]
      : [palette, classOf];
    if (!index) return (node) => this.otherKind(node)?.colour ?? theme.plain;
    return (node) => colours[index[node]] ?? this.otherKind(node)?.colour ?? null;
  }

  /** A node's name, and what its colour stands for. */
  describe(node) {
    const { classes, classOf, percentSure, shading } = this.paint;
    const lines = [this.names[node]];
    const kind = this.otherKind(node);
    if (kind && !shading?.levels[node]) return [...lines, kind.name];
    if (!kind && classes && (classOf[node] || !shading)) {
      const sure = percentSure ? `, confidence ${percentSure[node]}%` : "";
      const basis = this.seeds.has(node) ? ", a seed" : sure;
      lines.push(classes[classOf[node]] + (classOf[node] ? basis : ""));
    }
    if (!shading) return lines;
    const level = shading.levels[node];
    if (!level) return [...lines, shading.missing];
    const value = shading.isFlag ? shading.ends[Number(level > 1)] : shading.values[node];
    return [...lines, shading.title ? `${shading.title}: ${value}` : value];
  }

  pixel(node, view) {
    return [(this.x[node] - view.left) * view.scale, (this.y[node] - view.top) * view.scale];
  }

  /** Dots grow more slowly than the space between them, so that zooming in parts them. */
  radius(node, { scale }) {
    return (
      this.sizes[node] * Math.min(SMALLEST_DOT + 0.48 * scale, 1.3 * Math.sqrt(scale), LARGEST_DOT)
    );
  }

  /** The nodes in a view, the best linked first. */
  within({ left, top, scale, width, height }) {
    const [{ x, y }, right, bottom] = [this, left + width / scale, top + height / scale];
    return this.chiefFirst.filter(
      (node) => x[node] >= left && x[node] <= right && y[node] >= top && y[node] <= bottom,
    );
  }

  bounds(nodes) {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const node of nodes) {
      left = Math.min(left, this.x[node]);
      right = Math.max(right, this.x[node]);
      top = Math.min(top, this.y[node]);
      bottom = Math.max(bottom, this.y[node]);
    }
    return { left, top, right, bottom };
  }

  /** The nearest node within `reach` pixels, or null. */
  nearest([column, row], view, reach) {
    const [x, y] = [view.left + column / view.scale, view.top + row / view.scale];
    let [best, least] = [null, (reach / view.scale) ** 2];
    for (let node = 0; node < this.x.length; node++) {
      const square = (this.x[node] - x) ** 2 + (this.y[node] - y) ** 2;
      if (square < least && !this.isFaded(node)) [best, least] = [node, square];
    }
    return best;
  }

  /** The node at a position in the whole graph, or null if it is not drawn. */
  nodeAt(position) {
    const node =
      this.positions[position] === position ? position : this.positions.indexOf(position);
    return node < 0 ? null : node;
  }
}
