// The frame as the host of the canvas and the card, under a bar of its own.
/* global KINDS, button, element, keyedButton, outbox, pressKey, receive, widgets */

class Bar {
  constructor() {
    this.standing = element("b");
    this.message = element("span", { className: "message", role: "status" }, "Waiting for Python…");
    this.undo = button("Undo", () => outbox.move("undo"));
    this.redo = button("Redo", () => outbox.move("redo"));
    const next = keyedButton("Label next", "N", () => outbox.move("walk"));
    this.root = element("header", {}, this.standing, this.message, next, this.undo, this.redo);
  }

  update({ standing, message, isProblem, canUndo, canRedo }) {
    this.standing.textContent = standing;
    this.message.textContent = this.message.title = message;
    this.message.classList.toggle("problem", isProblem);
    [this.undo.disabled, this.redo.disabled] = [!canUndo, !canRedo];
  }
}

KINDS.bar = Bar;
for (const kind of ["bar", "stage", "card"]) {
  widgets.set(kind, new KINDS[kind]());
  document.body.append(widgets.get(kind).root);
}
window.treessl = { widgets, outbox }; // for the tests, and for the browser's console

const load = Math.random();
outbox.connect((events) => parent.postMessage({ load, events }, "*"));
addEventListener("message", ({ source, data }) => {
  if (source === parent) for (const widget of data) receive(widget);
});
addEventListener("keydown", pressKey);
outbox.send("lacksDrawing");
