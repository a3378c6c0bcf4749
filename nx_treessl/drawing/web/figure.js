// A figure for print: what the canvas shows, cropped, on white, with its legend and its note.

import { button, download, element, withCommas } from "./dom.js";
import { legendOf } from "./legend.js";
import { drawEdges, drawFocusEdges, drawNodes, drawSelection, sight } from "./marks.js";
import { drawNames, placeNames } from "./names.js";
import { CanvasPen, SvgPen, textWidth } from "./pens.js";

const PRINT = {
  ink: "#1a1c20",
  paper: "#ffffff",
  plain: "#82878f",
  isDark: false,
  font: "Helvetica, Arial, sans-serif",
};
const TYPE = { size: 12, font: PRINT.font, fill: PRINT.ink };
const MARGIN = 14;
const LINE = 17;
const WIDEST_ENTRY = 330;
const SCALE_WIDTH = 220;
const MOST_IN_FIGURE = 60; // classes in the legend
const PNG_WIDTHS = { least: 200, usual: 2400, most: 10_000 };

export class Figure {
  constructor(scene, view, hasNames) {
    Object.assign(this, { scene, hasNames, seen: cropped(scene, view, hasNames) });
    const { width, height } = this.seen.view;
    this.legend = legendOf(scene, PRINT, MOST_IN_FIGURE);
    this.rows = this.legend.entries.map((entry) => {
      const count = entry.count === undefined ? "" : ` (${withCommas(entry.count)})`;
      return { ...entry, lines: wrapped(entry.name + count, WIDEST_ENTRY) };
    });
    const { scale } = this.legend;
    this.title = scale ? wrapped(scale.title, SCALE_WIDTH) : [];
    const lines = this.rows.flatMap((row) => row.lines);
    const legendWidth = Math.max(
      scale ? SCALE_WIDTH : 0,
      ...lines.map((line) => LINE + textWidth(line, TYPE)),
    );
    this.width = Math.ceil(width + (legendWidth && legendWidth + 2 * MARGIN));
    const legendHeight = LINE * (lines.length + (scale ? this.title.length + 3 : 0)) + 2 * MARGIN;
    const part =
      this.seen.nodes.length < scene.names.length
        ? `A view of ${withCommas(this.seen.nodes.length)} of ${withCommas(scene.names.length)} nodes. `
        : "";
    const faded = scene.isolated === null ? "" : `Nodes outside “${scene.isolated}” are grey. `;
    this.note = wrapped(part + faded + this.seen.note, this.width - 2 * MARGIN);
    this.noteTop = Math.max(height, legendHeight);
    this.height = Math.ceil(
      this.noteTop + (this.note.length && LINE * this.note.length + MARGIN / 2),
    );
  }

  toSvg() {
    const pen = new SvgPen(this.width, this.height);
    this.draw(pen);
    return pen.toBlob();
  }

  /** A promise of the PNG, or of null if the browser cannot make one so large. */
  toPng(pixelsWide) {
    const canvas = element("canvas");
    this.draw(new CanvasPen(canvas, this.width, this.height, pixelsWide / this.width));
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  draw(pen) {
    const { width, height } = this.seen.view;
    pen.rectangle(-1, -1, this.width + 2, this.height + 2, { fill: PRINT.paper });
    pen.clipped(width, height, () => {
      for (const step of [drawEdges, drawFocusEdges, drawNodes, drawSelection])
        step(pen, this.scene, this.seen, PRINT);
      if (this.hasNames) drawNames(pen, this.scene, this.seen, PRINT);
    });
    this.drawLegend(pen, width + MARGIN, MARGIN + TYPE.size);
    this.note.forEach((line, at) =>
      pen.text(line, MARGIN, this.noteTop + TYPE.size + LINE * at, { ...TYPE, fill: "#5c6168" }),
    );
  }

  drawLegend(pen, x, y) {
    const write = (lines, left, style) => {
      for (const line of lines) {
        pen.text(line, left, y, style);
        y += LINE;
      }
    };
    if (this.legend.scale) {
      const { ramp, ends } = this.legend.scale;
      write(this.title, x, TYPE);
      const step = SCALE_WIDTH / ramp.length;
      // Each band runs under the later ones, so that no seam shows.
      ramp.forEach((fill, at) =>
        pen.rectangle(x + at * step, y - 10, SCALE_WIDTH - at * step, 12, { fill }),
      );
      pen.text(ends[0], x, y + LINE, TYPE);
      pen.text(ends[1], x + SCALE_WIDTH - textWidth(ends[1], TYPE), y + LINE, TYPE);
      y += 3 * LINE;
    }
    for (const { shape, colour, lines } of this.rows) {
      const [middle, outline] = [y - 4, { stroke: colour, width: 1.5 }];
      if (shape === "dot") pen.dots([x + 5, middle, 5], { fill: colour });
      if (shape === "hollow") pen.dots([x + 5, middle, 4.2], outline);
      if (shape === "square") pen.rectangle(x + 1, middle - 4, 8, 8, { fill: colour });
      if (shape === "diamond") pen.diamond(x + 5, middle, 5, outline);
      if (shape === "line") pen.lines([x, middle, x + 11, middle], outline);
      write(lines, shape === "none" ? x : x + LINE, TYPE);
    }
  }
}

/** What is seen in the least part of `view` that holds its nodes and their names. */
function cropped(scene, view, hasNames) {
  const seen = sight(scene, view);
  if (!seen.nodes.length) return seen;
  const { left, top, right, bottom } = scene.bounds(seen.nodes);
  const pad = MARGIN + scene.radius(seen.nodes[0], view);
  const xs = [(left - view.left) * view.scale - pad, (right - view.left) * view.scale + pad];
  const ys = [(top - view.top) * view.scale - pad, (bottom - view.top) * view.scale + pad];
  for (const name of hasNames ? placeNames(scene, seen, PRINT) : []) {
    xs.push(name.left - 4, name.left + name.width + 4);
    ys.push(name.top - 4, name.top + name.height + 4);
  }
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const box = {
    left: view.left + x / view.scale,
    top: view.top + y / view.scale,
    width: Math.max(...xs) - x,
    height: Math.max(...ys) - y,
  };
  return { ...seen, view: { ...view, ...box } };
}

/** `text` in lines no wider than `width`, broken between words where it can be. */
function wrapped(text, width) {
  const lines = [];
  for (const word of text.match(/\S{1,40}\s*/gu) ?? []) {
    if (lines.length && textWidth(lines.at(-1) + word.trimEnd(), TYPE) <= width)
      lines.push(lines.pop() + word);
    else lines.push(word);
  }
  return lines.map((line) => line.trimEnd());
}

/** The controls that save the figure that `makeFigure` returns. */
export function saveMenu(makeFigure) {
  const { least, usual, most } = PNG_WIDTHS;
  const width = element("input", {
    type: "number",
    min: least,
    max: most,
    value: usual,
    required: true,
    "aria-label": "Width of the PNG",
  });
  const problem = element("p", { role: "alert" });
  const save = (picture, name) => {
    download(picture, name);
    menu.hidden = true;
  };
  const savePng = async () => {
    if (!width.reportValidity()) return;
    const png = await makeFigure().toPng(width.valueAsNumber);
    problem.textContent = png
      ? ""
      : "This browser cannot make a picture so large. Choose a smaller width.";
    if (png) save(png, "graph.png");
  };
  const menu = element(
    "div",
    { className: "menu", hidden: true },
    element(
      "div",
      {},
      button("SVG", () => save(makeFigure().toSvg(), "graph.svg")),
      "sharp at any size",
    ),
    element("div", {}, button("PNG", savePng), width, "pixels wide"),
    element("p", {}, "This view, cropped, on white, with its legend."),
    problem,
  );
  return menu;
}
