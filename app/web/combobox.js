// A box to type in, with a list of offers. Enter takes the highlighted one, and leaves the box.
/* global element */

class Combobox {
  /** `onType` gets the text and should call `offer`. `onEnter` gets it if nothing is on offer for it. */
  constructor(label, onType, onEnter = () => {}) {
    this.input = element("input", {
      type: "text",
      autocomplete: "off",
      spellcheck: false,
      role: "combobox",
      "aria-label": label,
    });
    this.list = element("div", { className: "offers", role: "listbox", hidden: true });
    this.root = element("div", { className: "combobox" }, this.input, this.list);
    this.offers = [];
    this.input.oninput = this.input.onclick = () => {
      this.offers = [];
      onType(this.text);
    };
    this.input.onblur = () => this.offer([]);
    this.input.onkeydown = (event) => this.press(event, onEnter);
    this.list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
  }

  get text() {
    return this.input.value.trim();
  }

  /** Each offer is {content, take}. `footnote` says what the list leaves out. */
  offer(offers, footnote = "", highlighted = 0) {
    this.offers = offers;
    const rows = offers.map(({ content }, at) =>
      element("div", { role: "option", onclick: () => this.take(at) }, ...content),
    );
    this.list.replaceChildren(...rows, element("small", {}, footnote));
    this.list.hidden = !offers.length && !footnote;
    this.input.ariaExpanded = !this.list.hidden;
    this.highlight(highlighted);
  }

  highlight(at) {
    this.at = at;
    this.offers.forEach((_, row) => (this.list.children[row].ariaSelected = row === at));
    if (at in this.offers) this.list.children[at].scrollIntoView({ block: "nearest" });
  }

  take(at) {
    if (this.offers[at].take() !== false) this.leave();
  }

  leave() {
    this.clear();
    this.input.blur();
  }

  clear() {
    this.input.value = "";
    this.offer([]);
  }

  press(event, onEnter) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      if (!this.offers.length) this.input.oninput();
      const { length } = this.offers;
      if (length) this.highlight((Math.max(this.at + step, -1) + length) % length);
    } else if (event.key === "Enter") {
      if (this.at in this.offers) this.take(this.at);
      else if (!this.text || onEnter(this.text) !== false) this.leave();
    } else if (event.key === "Escape") {
      this.leave();
    } else {
      return;
    }
    event.preventDefault();
  }
}
