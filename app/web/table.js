// One page of a table of nodes. Python sorts, searches and pages it.
/* global KINDS, TYPING_MS, abbreviations, button, element, menu, outbox, swatch, withCommas */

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
  number: (value) => [numberText(value)],
  share: (value) => [
    element("i", { className: "meter", style: `--share: ${100 * value}%` }),
    value.toFixed(2),
  ],
  class: ([name, colour], short) => [
    element(
      "span",
      { title: name },
      colour !== "" && swatch(colour ? "dot" : "hollow", colour),
      short.get(name) ?? name,
    ),
  ],
};

class Table {
  constructor() {
    this.table = element("table");
    this.scroller = element("div", { className: "scroller", tabIndex: 0 }, this.table);
    // A list that is not on show has no place of its own, and may be shown after its update.
    this.scroller.onscroll = () => {
      if (this.scroller.clientHeight) this.scrolled = this.scroller.scrollTop;
    };
    new ResizeObserver(() => (this.scroller.scrollTop = this.scrolled)).observe(this.scroller);
    this.search = element("input", {
      type: "search",
      placeholder: "Search this list",
      "aria-label": "Search this list",
      oninput: () => this.type(),
      onkeydown: ({ key }) => ["Enter", "Escape"].includes(key) && this.search.blur(),
    });
    this.pager = element("div", { className: "pager" });
    this.foot = element("div", { className: "foot" }, this.search, this.pager);
    this.root = element("div", { className: "node-table" }, this.scroller, this.foot);
  }

  type() {
    clearTimeout(this.timer);
    const ask = () => outbox.send("searchIn", this.data.table, this.search.value.trim());
    this.timer = setTimeout(ask, TYPING_MS);
  }

  update(data) {
    const { about, query, sortedBy, isFalling, page, columns, rows, classes, total, isHeld } = data;
    const [place, content] = [
      [about, query, sortedBy, isFalling, page],
      [columns, rows, classes, total, isHeld],
    ].map((part) => JSON.stringify(part));
    const isNew = place !== this.place;
    // Rows that were ranked before the last step was known could put unseen ones above it.
    if (!isNew && !outbox.isCurrent(data)) return;
    this.data = data;
    this.root.classList.toggle("fills", data.isList);
    if (document.activeElement !== this.search) this.search.value = query;
    if (isNew || content !== this.content) this.render();
    Object.assign(this, { place, content, isTurning: false });
    this.scroller.scrollTop = isNew ? 0 : this.scrolled; // a closed panel has forgotten it
    const rowOf = (node) => rows.findIndex(({ position }) => position === node);
    this.mark(rowOf(data.selected));
    if (this.at < 0) this.at = rowOf(data.cursor);
    if (!isNew) return;
    this.body.children[this.at]?.scrollIntoView({ block: "nearest" });
    this.scrolled = this.scroller.scrollTop;
  }

  render() {
    const { table, columns, rows, classes, sortedBy, isFalling } = this.data;
    this.short = abbreviations(classes.map(({ name }) => name));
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
    this.renderPager();
  }

  renderPager() {
    const { table, rows, total, page, pageRows, query, isList, isHeld } = this.data;
    const [first, last] = [page * pageRows + 1, page * pageRows + rows.length];
    const turn = (text, label, to, disabled) =>
      button(text, () => outbox.send("turn", table, to), { disabled, "aria-label": label });
    this.search.hidden = !isList && total <= 10 && !query;
    this.foot.hidden = this.search.hidden && total > 0 && total <= 5;
    this.pager.replaceChildren(
      total > pageRows
        ? `${withCommas(first)}–${withCommas(last)} of ${withCommas(total)}`
        : `${total || "No"} ${total === 1 ? "row" : "rows"}`,
    );
    if (isHeld)
      this.pager.prepend(
        button("Sort again", () => outbox.send("startOver", table), {
          className: "again",
          title: "The rows that you have passed keep their places until you press this",
        }),
      );
    if (total > pageRows)
      this.pager.append(
        turn("‹", "Previous page", page - 1, !page),
        turn("›", "Next page", page + 1, last === total),
      );
  }

  /** A node that has left the list has an `outcome` in place of all its cells but the name. */
  row({ position, cells, excerpt, outcome }, at) {
    const { columns } = this.data;
    const content = (kind, cell) =>
      cell === null
        ? []
        : kind === "choice"
          ? [this.choice(position, cell)]
          : CELLS[kind](cell, this.short);
    const parts = cells.map((cell, column) => {
      const { kind } = columns[column];
      return element("td", { className: kind }, ...content(kind, cell));
    });
    if (excerpt) parts[0].append(element("small", {}, excerpt));
    if (outcome)
      parts.push(element("td", { colSpan: columns.length - 1 }, ...content("class", outcome)));
    const onclick = ({ target }) => target.closest("select") || this.select(at);
    return element("tr", { onclick, className: outcome ? "settled" : "" }, ...parts);
  }

  /** A seed's class. The list is unseen, over a name that can wrap. */
  choice(position, name) {
    const { graph, classes } = this.data;
    const shown = element("span");
    const show = (id) => {
      const known = classes.find((other) => other.id === id) ?? { name: "(remove the label)" };
      shown.replaceChildren(...CELLS.class([known.name, known.colour], this.short));
    };
    const select = menu(
      (id) =>
        id
          ? outbox.send("label", graph, [position], id)
          : outbox.send("unlabel", graph, [position]),
      show,
    );
    select.append(
      ...classes.map((known) => new Option(known.name, known.id)),
      new Option("(remove the label)", ""),
    );
    select.ariaLabel = "Class of this seed";
    show((select.value = classes.find((known) => known.name === name).id));
    return element("div", {}, shown, select);
  }

  select(at) {
    const { graph, table, rows, isList } = this.data;
    const above = rows.slice(0, at + 1).map(({ position }) => position);
    const positions = above.slice(-1);
    this.mark(at);
    if (isList) outbox.moveTo({ graph, positions }, "selectRow", graph, table, above);
    else outbox.select(graph, positions);
  }

  mark(at) {
    this.at = at;
    [...this.body.children].forEach((row, other) => (row.ariaSelected = other === at));
  }

  /** Go one row down or up, and at the end of a page to the next. */
  step(by) {
    const { graph, table, rows, page, pageRows, total } = this.data;
    const at = this.at < 0 ? 0 : this.at + by;
    if (this.isTurning) return;
    if (at in rows) {
      this.select(at);
      this.body.children[at].scrollIntoView({ block: "nearest" });
    } else if (by > 0 ? (page + 1) * pageRows < total : page > 0) {
      this.isTurning = true;
      outbox.move("stepOver", graph, table, by);
    }
  }
}

KINDS.table = Table;
