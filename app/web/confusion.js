// The confusion matrix. Rows have names and columns the rows' numbers, so that many classes fit.
/* global abbreviated, element, sharedStart */

class Confusion {
  constructor() {
    this.root = element("div", { className: "confusion" });
  }

  /** A row of `counts` may have one more column, for the seeds that got no class. */
  update({ names, counts }) {
    const start = sharedStart(names);
    const columns = counts[0].map((_, at) => names[at] ?? "no class");
    const titles = columns.map((title, at) =>
      element("th", { title }, at < names.length ? `#${at + 1}` : "none"),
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
      return element(
        "tr",
        {},
        element(
          "th",
          { title: given },
          element("small", {}, `#${row + 1}`),
          abbreviated(given, start),
        ),
        ...cells,
      );
    });
    const head = element("thead", {}, element("tr", {}, element("th"), ...titles));
    this.root.replaceChildren(element("table", {}, head, element("tbody", {}, ...rows)));
  }
}
