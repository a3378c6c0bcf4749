// The selected nodes, and the means to label them: a button, its number key, or a typed name.
/* global Combobox, KINDS, abbreviations, button, element, outbox, swatch, widgets */

const WORDS = {
  classes: { label: "Class", placeholder: "Type a class, old or new", remove: "Remove label" },
  numbers: { label: "Value", placeholder: "Type its value", remove: "Remove value" },
  labels: { label: "Label", placeholder: "Type a label to add", remove: "Forget" },
};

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
    this.box = new Combobox(
      "Class",
      (text) => this.offer(text),
      (text) => this.answer("labelAs", text),
    );
    this.extras = element("div", { className: "extras" });
    const row = element("div", { className: "row" }, this.box.root, this.extras);
    this.picker = element("div", { className: "picker" }, this.buttons, row);
    this.attributes = element("dl", { className: "facts attributes" });
    this.root = element("div", { className: "card" }, this.head, this.picker, this.attributes);
    this.shown = {};
  }

  update(data) {
    const { positions, title, aside, verdict, attributes, isWalking } = (this.data = data);
    const { job, buttons, classes, given, hasLabel, isAsked } = data;
    if (this.changes("head", title, aside, verdict, isWalking)) this.showHead(data);
    // The same buttons are left alone, so that they keep the focus.
    if (this.changes("buttons", job, classes.length, buttons, given, hasLabel, isWalking))
      this.showButtons(data);
    if (this.changes("attributes", positions, attributes)) this.showAttributes(attributes ?? []);
    const { label, placeholder } = WORDS[job];
    Object.assign(this.box.input, { placeholder, ariaLabel: label });
    this.picker.hidden = Boolean(positions.length) && !isAsked;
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

  showButtons({ job, buttons, classes, given, hasLabel, isWalking }) {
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
    const add = (extra) => this.extras.append(extra);
    if (hasLabel) add(button(WORDS[job].remove, () => this.answer("unlabel")));
    else if (job === "labels") add(button("None", () => this.answer("giveNoLabels")));
    if (isWalking && job === "labels" && hasLabel)
      add(keyedButton("Next", "N", () => outbox.move("walk")));
    else if (isWalking) add(keyedButton("Skip", "S", () => this.answer("skip")));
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
    if (this.data.job === "numbers") return;
    const text = typed.replace(/\s+/g, " ").normalize();
    const same = this.data.classes.find(({ name }) => name === text);
    const content = ({ name, colour }) => [swatch("dot", colour), name];
    const offers = classesLike(this.data.classes, text)
      .filter((known) => known !== same)
      .map((known) => ({
        content: content(known),
        take: () => this.answer("labelAs", known.name),
      }));
    if (text)
      offers.unshift({
        content: same
          ? content(same)
          : [`New ${WORDS[this.data.job].label.toLowerCase()} “${text}”`],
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

  /** On a walk an answer leads to the next node, unless this one may have more labels. */
  answer(name, ...values) {
    const { target } = this;
    if (!target) return false;
    const stays = name === "unlabel" || (target.job === "labels" && name.startsWith("label"));
    outbox[target.isWalking && !stays ? "move" : "send"](
      name,
      target.graph,
      target.positions,
      ...values,
    );
    return true;
  }

  /** What is typed must reach the box even if the card has yet to appear. */
  startTyping() {
    if (!this.root.isConnected) {
      this.waiting ??= document.body.appendChild(element("div", { className: "waiting" }));
      this.waiting.append(this.root);
    }
    this.root.hidden = this.picker.hidden = false;
    this.box.clear();
    this.box.input.focus();
  }

  /** Whether the key is one of ours. */
  press(key) {
    const canType = this.target || !outbox.isCurrent(this.data);
    if (this.data.job === "numbers" && /^[-.\d]$/.test(key)) {
      if (canType) this.startTyping();
      return false; // the key goes on into the box
    }
    if (/^\d$/.test(key)) this.answer("labelByKey", key);
    else if (key === "s" && this.target?.isWalking) this.answer("skip");
    else if (key === "delete") this.answer("unlabel");
    else if (key === "c" && canType) this.startTyping();
    else return false;
    return true;
  }
}

KINDS.card = Card;
