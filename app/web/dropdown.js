// A choice from a list, which the session remembers.
/* global element, outbox */

class Dropdown {
  constructor() {
    this.caption = element("span");
    this.select = element("select", {
      onchange: () => outbox.send("choose", this.caption.textContent, this.select.value),
    });
    this.root = element("label", { className: "dropdown" }, this.caption, this.select);
  }

  update({ label, options, chosen }) {
    this.select.ariaLabel = this.caption.textContent = label;
    if (String(options) !== this.listed)
      this.select.replaceChildren(...options.map((text) => new Option(text, text)));
    this.listed = String(options);
    this.select.value = chosen;
  }
}
