// Edges, dots and seeds: which of them a view shows, and how they look.

import { withCommas } from "./dom.js";

const MOST_EDGES = 30_000; // more would be a grey wash, and slow
const MOST_LEAVING = 2000; // edges that run out of the view, and so tell little
const MOST_DIAMONDS = 3000;
const FADED = 0.22; // the opacity of nodes outside an isolated class
const SQUARE = 0.7; // half the side of a node of another kind, in radii
export const TREE_COLOUR = "#d55e00";
export const HOLLOW_COLOUR = "#7f9cc4"; // tinted, so that it is on no grey scale

/** What is in a view: its nodes, edges and seeds, and a note on whatever is left out. */
export function sight(scene, view) {
  const nodes = scene.within(view);
  const inView = new Uint8Array(scene.names.length);
  for (const node of nodes) inView[node] = 1;
  const notes = [scene.note];
  const inside = edgesWith(scene.edges, inView, 2, MOST_EDGES);
  const touching = inside && edgesWith(scene.edges, inView, 1, inside.length / 2 + MOST_LEAVING);
  if (!touching)
    notes.push(
      inside ? "Edges that leave this view are left out." : "Edges are left out at this zoom.",
    );
  let seeds = scene.paint.seeds.filter((node) => inView[node] && !scene.isFaded(node));
  if (seeds.length > MOST_DIAMONDS) {
    notes.push(`The ${withCommas(seeds.length)} seeds are not marked at this zoom.`);
    seeds = [];
  }
  const tree = edgesWith(scene.paint.tree ?? [], inView, 1, Infinity);
  return {
    view,
    nodes,
    edges: touching ?? inside ?? [],
    tree,
    seeds,
    note: notes.filter(Boolean).join(" "),
  };
}

/** The edges with at least so many `ends` among the `chosen` nodes, or null if there are too many. */
function edgesWith(edges, chosen, ends, most) {
  const found = [];
  for (let at = 0; at < edges.length; at += 2) {
    if (chosen[edges[at]] + chosen[edges[at + 1]] < ends) continue;
    if (found.push(edges[at], edges[at + 1]) > 2 * most) return null;
  }
  return found;
}

function pixelsOf(scene, nodes, view) {
  return nodes.flatMap((node) => scene.pixel(node, view));
}

export function drawEdges(pen, scene, { view, edges, tree }, theme) {
  const ends = pixelsOf(scene, edges, view);
  let length = 1;
  for (let at = 0; at < ends.length; at += 4)
    length += Math.hypot(ends[at] - ends[at + 2], ends[at + 1] - ends[at + 3]);
  // The more of the view the edges cover, the fainter they are.
  const opacity =
    Math.min(0.5, 0.02 + 0.1 * ((view.width * view.height) / length) ** 0.75) /
    (tree.length ? 2 : 1);
  pen.lines(ends, { stroke: theme.plain, width: 0.8, opacity });
  const width = Math.min(2, Math.max(0.3, 60 / Math.sqrt(tree.length + 1)));
  pen.lines(pixelsOf(scene, tree, view), { stroke: TREE_COLOUR, width, opacity: 0.8 });
}

export function drawNodes(pen, scene, { view, nodes, seeds }, theme) {
  const colourOf = scene.colouring(theme);
  const [faded, byColour] = [[], new Map([[null, []]])];
  // The order of a scale is the order of drawing, so that its high end is never hidden.
  for (const colour of scene.paint.shading?.ramps[Number(theme.isDark)] ?? [])
    byColour.set(colour, []);
  for (const node of nodes) {
    const colour = colourOf(node);
    if (scene.otherKind(node) && !scene.isFaded(node)) {
      const [[x, y], half] = [scene.pixel(node, view), SQUARE * scene.radius(node, view)];
      pen.rectangle(x - half, y - half, 2 * half, 2 * half, { fill: colour });
      continue;
    }
    if (!byColour.has(colour)) byColour.set(colour, []);
    (scene.isFaded(node) ? faded : byColour.get(colour)).push(
      ...scene.pixel(node, view),
      scene.radius(node, view),
    );
  }
  pen.dots(faded, { fill: theme.plain, opacity: FADED });
  const usual = nodes.length ? scene.radius(nodes[nodes.length >> 1], view) : 0;
  const rim = usual > 3 ? { stroke: theme.paper, width: 0.8 } : {};
  for (const [fill, dots] of byColour) {
    if (!dots.length) continue;
    pen.dots(
      dots,
      fill ? { fill, ...rim } : { stroke: HOLLOW_COLOUR, width: Math.min(1.3, usual / 2.5) },
    );
  }
  for (const node of seeds) {
    const radius = diamondRadius(scene, node, view, seeds.length);
    const fill = colourOf(node) ?? theme.paper;
    pen.diamond(...scene.pixel(node, view), radius, {
      fill,
      stroke: theme.ink,
      width: Math.min(1.5, radius / 4.5),
    });
  }
}

export function diamondRadius(scene, node, view, count) {
  return Math.max(1.4 * scene.radius(node, view), count > 500 ? 0 : count > 100 ? 4.5 : 6.5);
}

export function drawFocusEdges(pen, scene, { view }, theme) {
  const { focus } = scene;
  if (focus === null) return;
  const isFocus = new Uint8Array(scene.names.length).fill(1, focus, focus + 1);
  const edges = edgesWith(scene.edges, isFocus, 1, 2 * MOST_EDGES) ?? [];
  const opacity = Math.min(0.8, 6 / Math.sqrt(edges.length + 1));
  pen.lines(pixelsOf(scene, edges, view), { stroke: theme.ink, width: 1, opacity });
}

export function drawSelection(pen, scene, { view }, theme) {
  const { focus, selected } = scene;
  if (focus !== null) {
    const ring = [...scene.pixel(focus, view), ringRadius(scene, view)];
    pen.dots(ring, { stroke: theme.paper, width: 5 });
    pen.dots(ring, { stroke: theme.ink, width: 2 });
  } else {
    const rings = selected.flatMap((node) => [
      ...scene.pixel(node, view),
      1.5 * scene.radius(node, view),
    ]);
    pen.dots(rings, { stroke: theme.ink, width: Math.min(1.5, view.scale / 4) });
  }
}

export function ringRadius(scene, view) {
  return diamondRadius(scene, scene.focus, view, 1) + 3;
}
