// The canvas within the app, and the selection on it.
/* global GraphCanvas, element, outbox, widgets */

class Stage {
  constructor() {
    const select = (positions) => outbox.move("select", this.shown.graph, positions);
    this.canvas = new GraphCanvas((position) => select([position]), select);
    this.hint = element("div", { className: "hint", role: "status" });
    this.root = element("div", { className: "stage-frame" }, this.canvas.root, this.hint);
    this.shown = {};
  }

  update({ geometry, paint, hint, ...keys }) {
    const { canvas, shown } = this;
    const [needsGeometry, needsPaint] = ["geometryKey", "paintKey"].map(
      (key) => keys[key] !== shown[key],
    );
    if ((needsGeometry && !geometry) || (needsPaint && !paint)) return outbox.send("lacksDrawing");
    if (needsGeometry) canvas.setGeometry(geometry);
    if (keys.work !== shown.work) canvas.fit();
    if (needsGeometry || needsPaint) canvas.setPaint(paint);
    else if (canvas.theme.paper !== shown.paper) canvas.repaint();
    this.shown = { ...keys, paper: canvas.theme.paper };
    this.hint.textContent = hint;
    if (needsGeometry) widgets.get("selection")?.show();
  }
}

class NodeSelection {
  update(data) {
    this.data = data;
    this.show();
  }

  show() {
    const stage = widgets.get("stage");
    // An answer to an earlier click must not move the ring back.
    if (stage?.shown.graph === this.data.graph && outbox.isCurrent(this.data))
      stage.canvas.select(this.data.positions);
  }
}
