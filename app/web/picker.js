// Give the selected nodes a class: by a button, its number key, or part of its name.
/* global Combobox, abbreviated, button, element, outbox, sharedStart, swatch */

function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

/** The classes whose names hold every word: an equal name first, then those that start so. */
function classesLike(classes, text) {
  const wanted = folded(text);
  const distance = ({ name }) =>
    name === text ? 0 : folded(name) === wanted ? 1 : folded(name).startsWith(wanted) ? 2 : 3;
  const found = classes.filter(({ name }) =>
    wanted.split(/\s+/).every((word) => folded(name).includes(word)),
  );
  return found.sort((a, b) => distance(a) - distance(b));
}

class Picker {
  constructor() {
    this.buttons = element("div", { className: "chips" });
    this.box = new Combobox("Class", (text) => this.offer(text));
    this.extras = element("div", { className: "extras" });
    this.root = element(
      "div",
      { className: "picker" },
      this.buttons,
      element("div", { className: "row" }, this.box.root, this.extras),
    );
  }

  update(data) {
    const { buttons, classes, given, hasLabel, isWalking } = (this.data = data);
    const looks = JSON.stringify([buttons, classes, given, hasLabel, isWalking]);
    this.box.input.placeholder = classes.length
      ? "Type a class, old or new"
      : "Type the name of a class";
    if (looks === this.looks) return; // the same buttons keep the focus
    this.looks = looks;
    const start = sharedStart(classes.map(({ name }) => name));
    const chips = buttons.map(({ id, name, colour, key }) => {
      const properties = {
        className: "chip",
        title: name,
        "aria-pressed": id === given,
        onclick: () => this.answer("label", id),
      };
      return element(
        "button",
        properties,
        swatch("dot", colour),
        element("span", {}, abbreviated(name, start)),
        element("kbd", {}, key),
      );
    });
    this.buttons.replaceChildren(...chips);
    this.extras.replaceChildren();
    if (hasLabel) this.extras.append(button("Remove label", () => this.answer("unlabel")));
    if (isWalking)
      this.extras.append(
        element(
          "button",
          { onclick: () => this.answer("skip") },
          element("span", {}, "Skip"),
          element("kbd", {}, "S"),
        ),
      );
  }

  offer(text) {
    const found = classesLike(this.data.classes, text);
    const offers = found.map(({ id, name, colour }) => ({
      content: [swatch("dot", colour), name],
      take: () => this.answer("label", id),
    }));
    if (text && found[0]?.name !== text)
      offers.push({ content: [`New class “${text}”`], take: () => this.answer("labelAs", text) });
    this.box.offer(offers);
  }

  /** Act on the nodes that are shown, unless the person has already moved on from them. */
  answer(name, ...values) {
    if (!outbox.isCurrent(this.data)) return false;
    outbox[this.data.isWalking ? "move" : "send"](
      name,
      this.data.graph,
      this.data.positions,
      ...values,
    );
    return true;
  }

  /** Whether the key is one of ours. */
  press(key) {
    if (!this.root.isConnected) return false;
    const { buttons, hasLabel, isWalking } = this.data;
    const chosen = buttons.find((known) => known.key === key);
    if (chosen) this.answer("label", chosen.id);
    else if (key === "s" && isWalking) this.answer("skip");
    else if (key === "delete" && hasLabel) this.answer("unlabel");
    else if (key === "c") this.box.input.focus();
    else return false;
    return true;
  }
}
