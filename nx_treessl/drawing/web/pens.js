// Two pens with the same strokes, so that the screen, a PNG and an SVG come from one drawing.
// Lines are flat lists of x1, y1, x2, y2; dots and diamonds, of x, y, radius.

const SMALLEST_CIRCLE = 1.1; // device pixels; a smaller dot looks the same as a square, which is quicker
const HALO = 3;

function diamondCorners(x, y, radius) {
  return [
    [x + radius, y],
    [x, y + radius],
    [x - radius, y],
    [x, y - radius],
  ];
}

export function fontOf({ size, bold, font }) {
  return `${bold ? 600 : 400} ${size}px ${font}`;
}

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text, style) {
  ruler.font = fontOf(style);
  return ruler.measureText(text).width;
}

export class CanvasPen {
  constructor(canvas, width, height, density) {
    Object.assign(canvas, {
      width: Math.round(width * density),
      height: Math.round(height * density),
    });
    this.density = density;
    this.context = canvas.getContext("2d");
    this.context.scale(density, density);
  }

  use({ fill, stroke, width = 1, opacity = 1 }) {
    return Object.assign(this.context, {
      fillStyle: fill ?? "transparent",
      strokeStyle: stroke ?? "transparent",
      lineWidth: width,
      lineJoin: "round",
      globalAlpha: opacity,
    });
  }

  lines(ends, style) {
    const context = this.use(style);
    // One path for each line is many times quicker than one path for all.
    for (let at = 0; at < ends.length; at += 4) {
      context.beginPath();
      context.moveTo(ends[at], ends[at + 1]);
      context.lineTo(ends[at + 2], ends[at + 3]);
      context.stroke();
    }
  }

  dots(dots, style) {
    const context = this.use(style);
    for (let at = 0; at < dots.length; at += 3) {
      const [x, y, radius] = [dots[at], dots[at + 1], dots[at + 2]];
      if (style.fill && !style.stroke && radius * this.density < SMALLEST_CIRCLE) {
        context.fillRect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
        continue;
      }
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      if (style.fill) context.fill();
      if (style.stroke) context.stroke();
    }
  }

  diamond(x, y, radius, style) {
    const context = this.use(style);
    context.beginPath();
    for (const corner of diamondCorners(x, y, radius)) context.lineTo(...corner);
    context.closePath();
    context.fill();
    context.stroke();
  }

  rectangle(x, y, width, height, style) {
    this.use(style).fillRect(x, y, width, height);
  }

  /** Text that starts at `x`, on the baseline `y`. */
  text(text, x, y, style) {
    const context = this.use({ fill: style.fill, stroke: style.halo, width: HALO });
    context.font = fontOf(style);
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  /** Keep what `draw` draws inside a box at the origin. */
  clipped(width, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(0, 0, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }
}

export class SvgPen {
  constructor(width, height) {
    this.parent = document.createDocumentFragment();
    this.parent = this.root = this.add("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  }

  add(tag, attributes, parent = this.parent) {
    const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== undefined)
        made.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
    }
    return made;
  }

  static looks({ fill, stroke, width, opacity }) {
    const outline = stroke && {
      stroke,
      "stroke-width": width,
      "stroke-opacity": opacity,
      "stroke-linejoin": "round",
    };
    return { fill: fill ?? "none", "fill-opacity": opacity, ...outline };
  }

  lines(ends, style) {
    const group = this.add("g", SvgPen.looks(style));
    for (let at = 0; at < ends.length; at += 4) {
      this.add(
        "line",
        { x1: ends[at], y1: ends[at + 1], x2: ends[at + 2], y2: ends[at + 3] },
        group,
      );
    }
  }

  dots(dots, style) {
    const group = this.add("g", SvgPen.looks(style));
    for (let at = 0; at < dots.length; at += 3) {
      this.add("circle", { cx: dots[at], cy: dots[at + 1], r: dots[at + 2] }, group);
    }
  }

  diamond(x, y, radius, style) {
    const points = diamondCorners(x, y, radius)
      .flat()
      .map((value) => value.toFixed(2));
    this.add("polygon", { points: points.join(" "), ...SvgPen.looks(style) });
  }

  rectangle(x, y, width, height, style) {
    this.add("rect", { x, y, width, height, ...SvgPen.looks(style) });
  }

  text(text, x, y, { fill, halo, size, bold, font }) {
    const type = {
      x,
      y,
      "font-family": font,
      "font-size": size,
      "font-weight": bold ? 600 : undefined,
    };
    // XML has no way to write control characters.
    const allowed = text.toWellFormed().replace(/[\0-\x1f\ufffe\uffff]/g, " ");
    // The halo is a text of its own, since drawing programs ignore `paint-order`.
    for (const style of halo ? [{ stroke: halo, width: HALO }, { fill }] : [{ fill }]) {
      this.add("text", { ...type, ...SvgPen.looks(style) }).textContent = allowed;
    }
  }

  clipped(width, height, draw) {
    this.add("rect", { width, height }, this.add("clipPath", { id: "graph" }));
    this.parent = this.add("g", { "clip-path": "url(#graph)" });
    draw();
    this.parent = this.root;
  }

  toBlob() {
    return new Blob([new XMLSerializer().serializeToString(this.root)], { type: "image/svg+xml" });
  }
}
