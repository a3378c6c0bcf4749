// A loop drawn with the pointer, while the tool is on or Shift is held.

import { element } from "./dom.js";
import { CanvasPen } from "./pens.js";

const LOOP_STEP = 4; // pixels between its corners

export class Lasso {
  constructor(stage, onLoop) {
    this.isOn = false;
    this.sheet = element("canvas", { className: "lasso", hidden: true });
    stage.append(this.sheet);
    // Caught on the way down, so that the view does not pan as well.
    stage.addEventListener("pointerdown", (event) => this.start(event, stage, onLoop), true);
  }

  start(event, stage, onLoop) {
    if (event.button !== 0 || !(this.isOn || event.shiftKey)) return;
    event.stopPropagation();
    event.preventDefault();
    const { sheet } = this;
    const { left, top, width, height } = stage.getBoundingClientRect();
    const loop = [[event.clientX - left, event.clientY - top]];
    sheet.hidden = false;
    sheet.setPointerCapture(event.pointerId);
    const pen = new CanvasPen(sheet, width, height, devicePixelRatio);
    sheet.onpointermove = ({ clientX, clientY }) => {
      const [last, next] = [loop.at(-1), [clientX - left, clientY - top]];
      if (Math.hypot(next[0] - last[0], next[1] - last[1]) < LOOP_STEP) return;
      pen.lines([...last, ...next], { stroke: getComputedStyle(sheet).color, width: 2 });
      loop.push(next);
    };
    sheet.onpointercancel = () => (sheet.hidden = true);
    sheet.onpointerup = () => {
      sheet.hidden = true;
      if (loop.length > 2) onLoop((pixel) => encloses(loop, pixel));
    };
  }
}

/** Whether a ray from the point crosses the loop an odd number of times. */
function encloses(loop, [x, y]) {
  let inside = false;
  for (let at = 0, before = loop.length - 1; at < loop.length; before = at++) {
    const a = loop[at];
    const b = loop[before];
    if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]))
      inside = !inside;
  }
  return inside;
}
