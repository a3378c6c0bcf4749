// A part of the picture, kept as a bitmap. While the view moves, a large one is only shifted and
// stretched, so panning costs the same for any graph.

import { CanvasPen } from "./pens.js";

export class Layer {
  constructor(...steps) {
    this.steps = steps;
    this.bitmap = document.createElement("canvas");
    this.view = null; // what the bitmap shows, or null if it is out of date
  }

  discard() {
    this.view = null;
  }

  shows(view) {
    return this.view !== null && Object.keys(view).every((key) => view[key] === this.view[key]);
  }

  render(scene, seen, theme) {
    this.view = seen.view;
    const pen = new CanvasPen(this.bitmap, seen.view.width, seen.view.height, devicePixelRatio);
    for (const step of this.steps) step(pen, scene, seen, theme);
  }

  copyTo(context, view) {
    const { left, top, scale, width, height } = this.view;
    const [density, stretch] = [context.canvas.width / view.width, view.scale / scale];
    const place = [
      (left - view.left) * view.scale,
      (top - view.top) * view.scale,
      width * stretch,
      height * stretch,
    ];
    context.save();
    context.resetTransform();
    context.drawImage(this.bitmap, ...place.map((length) => Math.round(length * density)));
    context.restore();
  }
}
