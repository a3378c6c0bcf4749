// One page of a table of nodes. Python sorts and pages it; a row is [position, ...cells].
/* global abbreviated, button, element, outbox, sharedStart, swatch, withCommas */

const FEW_DIGITS = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

function numberText(value) {
  return value && Math.abs(value) < 1e-4 ? value.toExponential(1) : FEW_DIGITS.format(value);
}

const CELLS = {
  text: (text) => [text],
  number: (value) => [value !== null && numberText(value)],
  share: (value) =>
    value === null
      ? []
      : [element("i", { className: "meter", style: `--share: ${100 * value}%` }), value.toFixed(2)],
  class: ([name, colour], start) => [
    element(
      "span",
      { title: name },
      swatch(colour ? "dot" : "hollow", colour),
      abbreviated(name, start),
    ),
  ],
};

class Table {
  constructor() {
    this.table = element("table");
    this.scroller = element("div", { className: "scroller", tabIndex: 0 }, this.table);
    this.scroller.onscroll = () => (this.scrolled = this.scroller.scrollTop);
    this.scroller.onkeydown = (event) => this.step(event);
    this.pager = element("div", { className: "pager" });
    this.root = element("div", { className: "node-table" }, this.scroller, this.pager);
  }

  update(data) {
    const { about, columns, rows, classes, total, page, sortedBy, isFalling, isList } = (this.data =
      data);
    this.root.classList.toggle("fills", isList);
    const [place, content] = [
      [about, page, sortedBy, isFalling],
      [columns, rows, classes, total],
    ].map((part) => JSON.stringify(part));
    if (place !== this.place) this.scrolled = 0;
    if (place !== this.place || content !== this.content) this.render();
    Object.assign(this, { place, content });
    this.scroller.scrollTop = this.scrolled; // a panel that was closed has forgotten it
    if (outbox.isCurrent(data))
      this.mark(rows.findIndex(([position]) => position === data.selected));
  }

  render() {
    const { table, columns, rows, sortedBy, isFalling, total, page, pageRows } = this.data;
    this.start = sharedStart(this.data.classes.map(({ name }) => name));
    const titles = columns.map(({ title, kind }) => {
      const order = title !== sortedBy ? "none" : isFalling ? "descending" : "ascending";
      return element(
        "th",
        { className: kind, "aria-sort": order },
        button(title, () => outbox.send("sort", table, title)),
      );
    });
    this.body = element("tbody", {}, ...rows.map((row, at) => this.row(row, at)));
    this.table.replaceChildren(element("thead", {}, element("tr", {}, ...titles)), this.body);
    const [first, last] = [page * pageRows + 1, page * pageRows + rows.length];
    const turn = (text, label, to, disabled) =>
      button(text, () => outbox.send("turn", table, to), { disabled, "aria-label": label });
    this.pager.hidden = total > 0 && total <= 5;
    this.pager.replaceChildren(
      total > pageRows
        ? `${withCommas(first)}–${withCommas(last)} of ${withCommas(total)}`
        : `${total || "No"} rows`,
    );
    if (total > pageRows)
      this.pager.append(
        turn("‹", "Previous page", page - 1, !page),
        turn("›", "Next page", page + 1, last === total),
      );
  }

  row([position, ...cells], at) {
    const content = (kind, cell) =>
      kind === "choice" ? [this.choice(position, cell)] : CELLS[kind](cell, this.start);
    const onclick = ({ target }) => target.closest("select") || this.select(at);
    return element(
      "tr",
      { onclick },
      ...this.data.columns.map(({ kind }, column) =>
        element("td", { className: kind }, ...content(kind, cells[column])),
      ),
    );
  }

  /** A seed's class, which takes effect as soon as it is changed. */
  choice(position, name) {
    const { graph, classes } = this.data;
    const options = classes.map(
      (known) => new Option(abbreviated(known.name, this.start), known.id),
    );
    const select = element(
      "select",
      { "aria-label": "Class of this seed" },
      ...options,
      new Option("(remove the label)", ""),
    );
    const { id, colour } = classes.find((known) => known.name === name);
    select.value = id;
    select.onchange = () =>
      select.value
        ? outbox.send("label", graph, [position], select.value)
        : outbox.send("unlabel", graph, [position]);
    return element("span", {}, swatch("dot", colour), select);
  }

  select(at) {
    this.mark(at);
    outbox.move("select", this.data.graph, [this.data.rows[at][0]], this.data.isList);
  }

  mark(at) {
    // A node that has just been labelled may leave the list. The arrows go on from where it was.
    if (at >= 0) this.at = at;
    this.hasMark = at >= 0;
    [...this.body.children].forEach((row, other) => (row.ariaSelected = other === at));
  }

  step(event) {
    const by = { ArrowDown: this.hasMark ? 1 : 0, ArrowUp: -1 }[event.key];
    if (
      by === undefined ||
      !this.data.isList ||
      !this.data.rows.length ||
      event.target.matches("select")
    )
      return;
    event.preventDefault();
    const at = Math.max(0, Math.min((this.at ?? 0) + by, this.data.rows.length - 1));
    this.select(at);
    this.body.children[at].scrollIntoView({ block: "nearest" });
  }
}
