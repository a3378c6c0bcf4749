// The confusion matrix. Long names stand upright over their columns, so that many classes fit.
/* global KINDS, abbreviations, element */

const LEVEL_LETTERS = 36; // in all the columns' names, for them to be written level

class Confusion {
  constructor() {
    this.root = element("div", { className: "confusion" });
  }

  /** A row of `counts` may have one more column, for the seeds that got no class. */
  update({ names, counts }) {
    const columns = counts[0].map((_, at) => names[at] ?? "no class");
    const short = abbreviations(columns);
    const isLevel = columns.join("").length <= LEVEL_LETTERS || names.every((name) => !name[3]);
    const titles = columns.map((title) =>
      element(
        "th",
        { title },
        element("span", { className: isLevel ? "" : "upright" }, short.get(title)),
      ),
    );
    const rows = names.map((given, row) => {
      const total = counts[row].reduce((sum, count) => sum + count);
      const cells = counts[row].map((count, at) => {
        if (!count) return element("td");
        const looks = {
          className: at === row ? "right" : "wrong",
          style: `--share: ${15 + (45 * count) / total}%`,
        };
        return element("td", { ...looks, title: `${given} → ${columns[at]}` }, count);
      });
      return element("tr", {}, element("th", { title: given }, short.get(given)), ...cells);
    });
    const head = element("thead", {}, element("tr", {}, element("th"), ...titles));
    this.root.replaceChildren(element("table", {}, head, element("tbody", {}, ...rows)));
  }
}

KINDS.confusion = Confusion;
