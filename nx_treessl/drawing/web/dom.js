// Users' text only ever enters a page as a text node or a property, never as markup.

/** An element with these properties. Names with a dash, and `role`, become attributes. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export function button(text, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

export function swatch(shape, colour) {
  return element("i", { className: `swatch ${shape}`, style: colour ? `--colour: ${colour}` : "" });
}

export function withCommas(number) {
  return number.toLocaleString("en");
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
