// The keys that label. A host passes its key presses here.
/* global outbox, widgets */

const TYPED_IN = "textarea, [role=textbox], input:not([type=checkbox], [type=radio], [type=range])";

function pressKey(event) {
  if (event.target.matches?.(TYPED_IN) || event.repeat || event.altKey) return;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    outbox.move(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (event.target.matches?.("select")) {
    return;
  } else if (key === "escape") {
    return widgets.get("stage")?.canvas.escape(event);
  } else if (key === "n") {
    outbox.move("walk");
  } else if (!widgets.get("card")?.press(key)) {
    return;
  }
  event.preventDefault();
}
