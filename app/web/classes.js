// The classes, each in a row of its own whose controls name it by its id.
/* global KINDS, button, element, menu, outbox */

class ClassList {
  constructor() {
    this.root = element("div", { className: "class-list" });
    this.rows = new Map();
  }

  update({ work, classes }) {
    this.classes = classes;
    const keys = classes.map(({ id }) => `${work} ${id}`);
    for (const [key, row] of this.rows) {
      if (keys.includes(key)) continue;
      row.root.remove();
      this.rows.delete(key);
    }
    classes.forEach((known, at) => {
      if (!this.rows.has(keys[at]))
        this.rows.set(keys[at], new ClassRow(known.id, () => this.classes));
      const row = this.rows.get(keys[at]);
      // A row that is in place is left there, since moving it would drop the focus.
      if (this.root.children[at] !== row.root)
        this.root.insertBefore(row.root, this.root.children[at] ?? null);
      row.update(known, classes.length);
    });
  }
}

class ClassRow {
  constructor(id, allClasses) {
    this.colour = element("input", {
      type: "color",
      onchange: () => outbox.send("recolour", id, this.colour.value),
    });
    this.name = element("span", {
      className: "name",
      contentEditable: "plaintext-only",
      spellcheck: false,
      role: "textbox",
      title: "Click to rename",
    });
    this.name.onblur = () =>
      this.name.textContent !== this.known.name && outbox.send("rename", id, this.name.textContent);
    this.name.onkeydown = (event) => {
      event.stopPropagation(); // these keys are text, not shortcuts
      if (event.key === "Escape") this.name.textContent = this.known.name;
      if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
      event.preventDefault();
      this.name.blur();
    };
    this.counts = element("small");
    this.merge = menu((into) => into && outbox.send("merge", id, into));
    this.merge.onfocus = this.merge.onpointerenter = () =>
      this.listOthers(allClasses().filter((other) => other.id !== id));
    this.remove = button("Remove", () => outbox.send("remove", id));
    const details = element("div", { className: "details" }, this.counts, this.merge, this.remove);
    this.root = element("div", { className: "class-row" }, this.colour, this.name, details);
    this.listOthers([]);
  }

  /** Only when asked for: with hundreds of classes, every row's list would be slow to make. */
  listOthers(others) {
    const pairs = [["", "Merge into…"], ...others.map(({ id, name }) => [id, name])];
    if (String(pairs) !== this.listed)
      this.merge.replaceChildren(...pairs.map(([value, text]) => new Option(text, value)));
    this.listed = String(pairs);
  }

  update(known, count) {
    const { name, colour, counts } = (this.known = known);
    if (document.activeElement !== this.name) this.name.textContent = name;
    Object.assign(this.colour, { value: colour, ariaLabel: `Colour of ${name}` });
    if (document.activeElement !== this.merge) this.merge.value = "";
    Object.assign(this.merge, { hidden: count < 2, ariaLabel: `Merge ${name} into` });
    this.name.ariaLabel = `Name of ${name}`;
    this.remove.ariaLabel = `Remove ${name}`;
    this.counts.textContent = counts;
  }
}

KINDS.classes = ClassList;
