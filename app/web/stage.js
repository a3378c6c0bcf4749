// The canvas within the app, and the selection on it.
/* global GraphCanvas, KINDS, element, outbox, widgets */

class Stage {
  constructor() {
    const select = (positions) => outbox.select(this.shown.graph, positions);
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
    if (needsGeometry) {
      this.revealed = null;
      this.showSelection();
    }
  }

  /** Ring the card's nodes. Each time that one is chosen, it is brought into view. */
  showSelection() {
    const data = widgets.get("card")?.data;
    // An answer to an earlier click must not move the ring back.
    if (!data || data.graph !== this.shown.graph || !outbox.isCurrent(data)) return;
    this.canvas.select(data.positions);
    const choice = `${outbox.lastMove} ${data.positions[0]}`;
    if (choice !== this.revealed) this.canvas.reveal();
    this.revealed = choice;
  }
}

KINDS.stage = Stage;
