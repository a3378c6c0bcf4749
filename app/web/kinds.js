// The kinds of node on the left and the relations on the right, each tied to the kinds that it joins.
/* global KINDS, element, outbox, withCommas */

const KIND_ROW = 44; // pixels
const SVG = "http://www.w3.org/2000/svg";

class KindsDiagram {
  constructor() {
    this.root = element("div", { className: "kinds" });
  }

  update({ kinds, relations, asked }) {
    const content = JSON.stringify([kinds, relations, asked]);
    if (content === this.content) return;
    this.content = content;
    this.root.style.height = `${KIND_ROW * Math.max(kinds.length, relations.length)}px`;
    const kindBoxes = kinds.map(({ name, count }) =>
      element(
        "button",
        { title: name, "aria-pressed": name === asked, onclick: () => outbox.move("kind", name) },
        element("b", {}, name),
        element("small", {}, withCommas(count)),
      ),
    );
    const relationBoxes = relations.map(({ name, links, share }) =>
      element(
        "div",
        { title: name },
        element("span", {}, element("b", {}, name), element("small", {}, withCommas(links))),
        share !== null &&
          element(
            "span",
            {},
            element("i", { className: "meter", style: `--share: ${100 * share}%` }),
            `${Math.round(100 * share)}%`,
          ),
      ),
    );
    this.root.replaceChildren(
      element("div", {}, ...kindBoxes),
      this.ties(kinds, relations),
      element("div", {}, ...relationBoxes),
    );
  }

  /** The more that a relation counts, the thicker its ties. */
  ties(kinds, relations) {
    const drawing = document.createElementNS(SVG, "svg");
    drawing.setAttribute("viewBox", "0 0 2 1");
    drawing.setAttribute("preserveAspectRatio", "none");
    relations.forEach(({ ends, share }, row) => {
      for (const end of new Set(ends)) {
        const at = kinds.findIndex(({ name }) => name === end);
        if (at < 0) continue;
        const [from, to] = [(at + 0.5) / kinds.length, (row + 0.5) / relations.length];
        const tie = drawing.appendChild(document.createElementNS(SVG, "path"));
        tie.setAttribute("d", `M 0 ${from} C 1 ${from} 1 ${to} 2 ${to}`);
        tie.setAttribute("stroke-width", 1 + 6 * (share ?? 0.1));
      }
    });
    return drawing;
  }
}

KINDS.kinds = KindsDiagram;
