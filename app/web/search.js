// Search for a node. Python does the matching, since the canvas may not hold every node.
/* global Combobox, KINDS, element, outbox, withCommas */

const TYPING_MS = 150;

class Search {
  constructor() {
    this.box = new Combobox(
      "Search for a node",
      (query) => this.type(query),
      (query) => outbox.move("find", query),
    );
    this.box.input.placeholder = "Search for a node, by name or text";
    this.box.input.addEventListener("blur", () => {
      this.box.clear();
      this.ask("");
    });
    this.root = this.box.root;
    this.asked = "";
  }

  type(query) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(query), TYPING_MS);
    this.update(this.data);
  }

  ask(query) {
    clearTimeout(this.timer);
    if (query !== this.asked) outbox.send("choose", "search", query);
    this.asked = query;
  }

  update(data) {
    const { graph, query, matches, total } = (this.data = data);
    if (query !== this.box.text || document.activeElement !== this.box.input) return;
    const offers = matches.map(({ position, name, aside }) => ({
      content: [name, aside && element("small", {}, aside)],
      take: () => outbox.select(graph, [position]),
    }));
    const more =
      total > matches.length ? `The best ${matches.length} of ${withCommas(total)} matches` : "";
    this.box.offer(offers, query && !total ? "No node matches" : more);
  }
}

KINDS.search = Search;
