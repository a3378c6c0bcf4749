// The selected nodes, and the means to label them: a button, its number key, or a typed name.
/* global Combobox, KINDS, abbreviations, button, element, outbox, swatch, widgets */

function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

/** The classes whose names hold every word, with those that start so first. */
function classesLike(classes, text) {
  const wanted = folded(text);
  const distance = ({ name }) => 2 - folded(name).startsWith(wanted) - (folded(name) === wanted);
  const found = classes.filter(({ name }) =>
    wanted.split(/\s+/).every((word) => folded(name).includes(word)),
  );
  return found.sort((a, b) => distance(a) - distance(b));
}

function keyedButton(text, key, onclick) {
  return element("button", { onclick }, element("span", {}, text), element("kbd", {}, key));
}

class Card {
  constructor() {
    this.head = element("div", { className: "node-card" });
    this.buttons = element("div", { className: "chips" });
    this.box = new Combobox("Class", (text) => this.offer(text));
    this.extras = element("div", { className: "extras" });
    const row = element("div", { className: "row" }, this.box.root, this.extras);
    this.attributes = element("dl", { className: "facts attributes" });
    this.root = element(
      "div",
      { className: "card" },
      this.head,
      element("div", { className: "picker" }, this.buttons, row),
      this.attributes,
    );
    this.shown = {};
  }

  update(data) {
    const { positions, title, aside, verdict, attributes, isWalking } = (this.data = data);
    const { buttons, classes, given, hasLabel } = data;
    if (this.changes("head", title, aside, verdict, isWalking)) this.showHead(data);
    // The same buttons are left alone, so that they keep the focus.
    if (this.changes("buttons", buttons, given, hasLabel, isWalking)) this.showButtons(data);
    if (this.changes("attributes", positions, attributes)) this.showAttributes(attributes ?? []);
    this.box.input.placeholder = classes.length
      ? "Type a class, old or new"
      : "Type the name of a class";
    this.root.hidden = !positions.length;
    widgets.get("stage")?.showSelection();
  }

  changes(part, ...content) {
    const before = this.shown[part];
    return (this.shown[part] = JSON.stringify(content)) !== before;
  }

  showHead({ title, aside, verdict, isWalking }) {
    const { text, name, colour = "" } = verdict ?? {};
    const mark = colour !== "" && swatch(colour ? "dot" : "hollow", colour);
    this.head.replaceChildren(
      isWalking ? element("div", { className: "prompt" }, "Most worth labelling") : "",
      element("h2", {}, title, aside && element("small", {}, aside)),
      element("div", {}, mark, name && element("b", {}, name), text),
    );
  }

  showButtons({ buttons, classes, given, hasLabel, isWalking }) {
    const short = abbreviations(classes.map(({ name }) => name));
    const chips = buttons.map(({ id, name, colour, key }) =>
      element(
        "button",
        {
          className: "chip",
          title: name,
          "aria-pressed": given.includes(id),
          onclick: () => this.answer("label", id),
        },
        swatch("dot", colour),
        element("span", {}, short.get(name)),
        key && element("kbd", {}, key),
      ),
    );
    this.buttons.replaceChildren(...chips);
    this.extras.replaceChildren();
    if (hasLabel) this.extras.append(button("Remove label", () => this.answer("unlabel")));
    if (isWalking) this.extras.append(keyedButton("Skip", "S", () => this.answer("skip")));
  }

  showAttributes(attributes) {
    const rows = attributes.flatMap(([title, text]) => [
      element("dt", {}, title),
      element("dd", {}, text),
    ]);
    this.attributes.replaceChildren(...rows);
    this.attributes.scrollTop = 0;
  }

  /** Enter takes the first offer, which is the text as typed. Any other has to be chosen. */
  offer(typed) {
    const text = typed.replace(/\s+/g, " ").normalize();
    const same = this.data.classes.find(({ name }) => name === text);
    const content = ({ name, colour }) => [swatch("dot", colour), name];
    const offers = classesLike(this.data.classes, text)
      .filter((known) => known !== same)
      .map((known) => ({ content: content(known), take: () => this.answer("label", known.id) }));
    if (text)
      offers.unshift({
        content: same ? content(same) : [`New class “${text}”`],
        take: () => this.answer("labelAs", text),
      });
    this.box.offer(offers, "", text ? 0 : -1);
  }

  /** The nodes that the person means: those shown, or those just chosen. Never unseen ones. */
  get target() {
    const { heading } = outbox;
    const meant = outbox.isCurrent(this.data) ? (this.isShown || heading) && this.data : heading;
    return meant?.positions.length ? meant : null;
  }

  get isShown() {
    return this.root.isConnected && !this.root.closest(".waiting");
  }

  answer(name, ...values) {
    const { target } = this;
    if (target)
      outbox[target.isWalking ? "move" : "send"](name, target.graph, target.positions, ...values);
    return Boolean(target);
  }

  /** What is typed must reach the box even if the card has yet to appear. */
  startTyping() {
    if (!this.root.isConnected) {
      this.waiting ??= document.body.appendChild(element("div", { className: "waiting" }));
      this.waiting.append(this.root);
    }
    this.root.hidden = false;
    this.box.clear();
    this.box.input.focus();
  }

  /** Whether the key is one of ours. */
  press(key) {
    const isComing = !outbox.isCurrent(this.data);
    if (/^\d$/.test(key)) this.answer("labelByKey", key);
    else if (key === "s" && this.target?.isWalking) this.answer("skip");
    else if (key === "delete") this.answer("unlabel");
    else if (key === "c" && (isComing || this.target)) this.startTyping();
    else return false;
    return true;
  }
}

KINDS.card = Card;
