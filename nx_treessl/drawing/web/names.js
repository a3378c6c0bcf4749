// Names beside their nodes: the selected node's and the best linked first, and none over another.

import { diamondRadius, ringRadius } from "./marks.js";
import { textWidth } from "./pens.js";

const NAME_SIZE = 12;
const LONGEST_NAME = 30; // letters; the pointer shows the rest
const FEW_NODES = 150; // in view: so few are all named, where there is room
const [FEWEST_NAMES, MORE_NAMES] = [10, 30]; // in the largest crowd, and added as it thins

/** Where each name goes, as {node, text, left, top, width, height, style}. */
export function placeNames(scene, { view, nodes, seeds, covered }, theme) {
  const shown = nodes.filter((node) => !scene.isFaded(node));
  const isCrowded = shown.length > FEW_NODES;
  const wanted = isCrowded
    ? FEWEST_NAMES + MORE_NAMES * Math.sqrt(FEW_NODES / shown.length)
    : FEW_NODES;
  // In a crowd the names keep their distance, so that every region gets some.
  const elbowRoom = isCrowded ? 14 : 1;
  const squareAround = (node, radius) => {
    const [x, y] = scene.pixel(node, view);
    return { node, left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius };
  };
  const markOf = (node) => {
    if (node === scene.focus) return squareAround(node, ringRadius(scene, view));
    return squareAround(
      node,
      scene.seeds.has(node)
        ? diamondRadius(scene, node, view, seeds.length)
        : scene.radius(node, view),
    );
  };
  const dots = isCrowded ? [] : Array.from(shown, markOf);
  const others = shown.subarray(0, 30 * wanted).filter((node) => node !== scene.focus);
  const placed = [];
  for (const node of shown.includes(scene.focus) ? [scene.focus, ...others] : others) {
    if (placed.length >= wanted) break;
    const mark = markOf(node);
    if (placed.some((name) => overlap(name, mark, 0))) continue;
    const letters = [...scene.names[node].slice(0, 4 * LONGEST_NAME)];
    const text =
      letters.length > LONGEST_NAME
        ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…`
        : letters.join("");
    const style = {
      size: NAME_SIZE,
      bold: node === scene.focus,
      font: theme.font,
      fill: theme.ink,
      halo: theme.paper,
    };
    const free = placesBeside(mark, textWidth(text, style), NAME_SIZE + 1).filter(
      (box) =>
        isInside(box, view) &&
        !(covered && overlap(covered, box, 0)) &&
        !placed.some((name) => overlap(name, box, elbowRoom) || overlap(name.mark, box, 0)),
    );
    const best = free.find((box) => !dots.some((dot) => overlap(dot, box, 0))) ?? free[0];
    if (best) placed.push({ ...best, node, mark, text, style, isCrowded });
  }
  return placed;
}

export function drawNames(pen, scene, seen, theme) {
  const colourOf = scene.colouring(theme);
  for (const { node, text, left, top, style, isCrowded } of placeNames(scene, seen, theme)) {
    if (isCrowded && !scene.seeds.has(node)) {
      // Among so many dots, an outline tells which one is named.
      const dot = [...scene.pixel(node, seen.view), Math.max(scene.radius(node, seen.view), 2.5)];
      pen.dots(dot, { fill: colourOf(node) ?? theme.paper, stroke: theme.ink, width: 1 });
    }
    pen.text(text, left, top + 0.85 * NAME_SIZE, style);
  }
}

/** Boxes to the right of a mark, to its left, below it and above it. */
function placesBeside(mark, width, height) {
  const gap = 3;
  const [level, centred] = [
    mark.top + (mark.height - height) / 2,
    mark.left + (mark.width - width) / 2,
  ];
  return [
    [mark.left + mark.width + gap, level],
    [mark.left - width - gap, level],
    [centred, mark.top + mark.height + 1],
    [centred, mark.top - height - 1],
  ].map(([left, top]) => ({ left, top, width, height }));
}

function overlap(a, b, margin) {
  const near = (start, size) =>
    a[start] < b[start] + b[size] + margin && b[start] < a[start] + a[size] + margin;
  return near("left", "width") && near("top", "height");
}

function isInside({ left, top, width, height }, view) {
  return left >= 0 && top >= 0 && left + width <= view.width && top + height <= view.height;
}
