// What the colours and shapes mean. A click on a class isolates it.

import { abbreviations } from "./abbreviation.js";
import { button, element, swatch, withCommas } from "./dom.js";
import { HOLLOW_COLOUR, TREE_COLOUR } from "./marks.js";

const NUMBERS_AS_NUMBERS = new Intl.Collator("en", { numeric: true });

/** Entries {shape, name, colour, count}, with the `most` largest classes; and a scale, if there is one. */
export function legendOf(scene, theme, most) {
  const { shading, classes, palette, counts, otherKinds, seedCount, tree, treeTitle } = scene.paint;
  const entries = [];
  let scale = null;
  if (shading) {
    const ramp = shading.ramps[Number(theme.isDark)];
    const [missing, low, high] = shading.counts;
    if (shading.isFlag) {
      entries.push({ shape: "none", name: shading.title });
      entries.push({ shape: "dot", name: shading.ends[1], colour: ramp.at(-1), count: high });
      entries.push({ shape: "dot", name: shading.ends[0], colour: ramp[0], count: low });
    } else {
      scale = { title: shading.title, ends: shading.ends, ramp };
    }
    if (missing)
      entries.push({
        shape: "hollow",
        name: shading.missing,
        colour: HOLLOW_COLOUR,
        count: missing,
      });
  } else if (classes) {
    const [none, ...others] = classes.map((name, at) => ({
      shape: "dot",
      name,
      colour: palette[at],
      count: counts[at],
      isClass: true,
    }));
    const all = others.filter((entry) => entry.count);
    const largest = all.sort((a, b) => b.count - a.count).slice(0, most);
    entries.push(...largest.sort((a, b) => NUMBERS_AS_NUMBERS.compare(a.name, b.name)));
    if (all.length > most)
      entries.push({
        shape: "none",
        name: `and ${withCommas(all.length - most)} smaller classes`,
        count: all.slice(most).reduce((sum, entry) => sum + entry.count, 0),
      });
    if (none.count) entries.push({ ...none, shape: "hollow", colour: HOLLOW_COLOUR });
  }
  for (const kind of otherKinds ?? []) entries.push({ ...kind, shape: "square" });
  if (seedCount)
    entries.push({ shape: "diamond", name: "seed", colour: theme.ink, count: seedCount });
  if (tree) entries.push({ shape: "line", name: treeTitle, colour: TREE_COLOUR });
  return { scale, entries };
}

export class Legend {
  static MOST_CLASSES = 300;

  constructor(onIsolate) {
    this.onIsolate = onIsolate;
    this.list = element("div", { className: "entries" });
    this.more = button("All", () => this.setOpen(!this.isOpen), {
      className: "more",
      title: "Show the whole legend",
    });
    this.root = element(
      "div",
      { className: "legend" },
      element("div", { className: "sheet" }, this.list, this.more),
    );
    new ResizeObserver(() => this.offerMore()).observe(this.list);
  }

  show(scene, theme) {
    const { scale, entries } = legendOf(scene, theme, Legend.MOST_CLASSES);
    const short = abbreviations(
      entries.filter((entry) => entry.isClass).map((entry) => entry.name),
    );
    const rows = entries.map(({ shape, name, colour, count, isClass }) => {
      const parts = [
        swatch(shape, colour),
        element("span", { className: "name" }, short.get(name) ?? name),
      ];
      if (count !== undefined)
        parts.push(element("span", { className: "count" }, `(${withCommas(count)})`));
      if (!isClass) return element("span", { className: "entry" }, ...parts);
      const isIsolated = name === scene.isolated;
      const properties = {
        className: scene.isolated === null || isIsolated ? "entry" : "entry faded",
        title: isIsolated ? "Show every class" : `Show only ${name}`,
        "aria-pressed": isIsolated,
        onclick: () => this.onIsolate(isIsolated ? null : name),
      };
      return element("button", properties, ...parts);
    });
    if (scale) {
      const bar = element("i", {
        className: "bar",
        style: `background: linear-gradient(to right, ${scale.ramp})`,
      });
      rows.unshift(
        element("b", { className: "entry" }, scale.title),
        element("span", { className: "entry" }, scale.ends[0], bar, scale.ends[1]),
      );
    }
    this.list.replaceChildren(...rows);
    this.offerMore();
  }

  setOpen(isOpen) {
    this.isOpen = isOpen;
    this.root.classList.toggle("open", isOpen);
    this.more.textContent = isOpen ? "Less" : "All";
  }

  offerMore() {
    const isNeeded = this.isOpen || this.list.scrollHeight > this.list.clientHeight + 2;
    this.more.style.visibility = isNeeded ? "visible" : "hidden";
  }
}
