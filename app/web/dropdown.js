// A choice from a list, which the session remembers.
/* global KINDS, element, menu, outbox */

class Dropdown {
  constructor() {
    this.caption = element("span");
    this.select = menu((value) => outbox.send("choose", this.choice, value));
    this.root = element("label", { className: "dropdown" }, this.caption, this.select);
  }

  /** Each option is [value, text]. */
  update({ label, choice, options, chosen }) {
    this.choice = choice;
    this.select.ariaLabel = this.caption.textContent = label;
    if (JSON.stringify(options) !== this.listed)
      this.select.replaceChildren(...options.map(([value, text]) => new Option(text, value)));
    this.listed = JSON.stringify(options);
    this.select.value = chosen;
  }
}

KINDS.dropdown = Dropdown;
