// A table's first rows, with a list over each column in which to choose its role.
/* global KINDS, element, menu, outbox */

class Roles {
  constructor() {
    this.root = element("div", { className: "roles" });
  }

  /** A column is {title, role, options}, and an option is [role, text]. */
  update({ columns, rows }) {
    const content = JSON.stringify([columns, rows]);
    if (content === this.content) return;
    this.content = content;
    const lists = columns.map(({ title, role, options }) => {
      const list = menu((chosen) => outbox.send("setRole", title, chosen));
      list.append(...options.map(([value, text]) => new Option(text, value)));
      return Object.assign(list, {
        value: role,
        ariaLabel: `Role of ${title}`,
        className: role ? "stated" : "",
      });
    });
    const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const titles = columns.map(({ title }) => title);
    const { scrollLeft } = this.root;
    this.root.replaceChildren(
      element(
        "table",
        {},
        line("td", lists),
        line("th", titles),
        ...rows.map((row) => line("td", row)),
      ),
    );
    this.root.scrollLeft = scrollLeft;
  }
}

KINDS.roles = Roles;
