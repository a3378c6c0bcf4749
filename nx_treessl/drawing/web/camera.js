// Panning and zooming by mouse, wheel and touch, which vis-network provides. It is given no
// nodes, since it slows past a few thousand: `onDraw` paints them on its canvas instead.

const UNITS = 12; // vis-network's units to one of ours, which sets how far it can zoom in
const CLOSEST_FIT = 70; // pixels between neighbours, so that a tiny graph does not fill the screen
const FIT_MARGINS = { side: 46, top: 48, bottom: 26 };
const CLEAR = { side: 18, top: 46, bottom: 24 }; // of the edges, the tools and the note

export class Camera {
  constructor(holder, { onDraw, onClick, onResize }) {
    this.holder = holder;
    this.isMoved = false; // by the person, whose view is then kept
    this.network = new vis.Network(
      holder,
      {},
      { physics: false, interaction: { selectable: false } },
    );
    this.network.on("afterDrawing", onDraw);
    this.network.on("click", ({ pointer }) => onClick([pointer.DOM.x, pointer.DOM.y]));
    this.network.on("resize", onResize);
    for (const gesture of ["zoom", "dragging"])
      this.network.on(gesture, () => (this.isMoved = true));
  }

  get view() {
    const { x, y } = this.network.DOMtoCanvas({ x: 0, y: 0 });
    const { clientWidth: width, clientHeight: height } = this.holder;
    return {
      left: x / UNITS,
      top: y / UNITS,
      scale: this.network.getScale() * UNITS,
      width,
      height,
    };
  }

  redraw() {
    this.network.redraw();
  }

  moveTo(x, y, scale = this.view.scale) {
    this.network.moveTo({ position: { x: x * UNITS, y: y * UNITS }, scale: scale / UNITS });
  }

  /** Centre on a point that is out of view, and ease one that is at the edge further in. */
  include(x, y) {
    const { left, top, scale, width, height } = this.view;
    const [column, row] = [(x - left) * scale, (y - top) * scale];
    if (!width || !height) return;
    if (column < 0 || column > width || row < 0 || row > height) return this.moveTo(x, y);
    const past = (at, least, most) => Math.min(at - least, 0) + Math.max(at - most, 0);
    const right = past(column, CLEAR.side, width - CLEAR.side);
    const down = past(row, CLEAR.top, height - CLEAR.bottom);
    if (right || down)
      this.moveTo(left + (width / 2 + right) / scale, top + (height / 2 + down) / scale);
  }

  zoom(factor) {
    const { left, top, scale, width, height } = this.view;
    this.isMoved = true;
    this.moveTo(
      left + width / scale / 2,
      top + height / scale / 2,
      Math.min(scale * factor, 10 * UNITS),
    );
  }

  fit({ left, top, right, bottom }) {
    const [{ width, height }, margins] = [this.view, FIT_MARGINS];
    const room = [
      (width - 2 * margins.side) / (right - left),
      (height - margins.top - margins.bottom) / (bottom - top),
    ];
    const scale = Math.min(...room, CLOSEST_FIT);
    this.isMoved = false;
    if (scale > 0)
      this.moveTo(
        (left + right) / 2,
        (top + bottom - (margins.top - margins.bottom) / scale) / 2,
        scale,
      );
  }
}
