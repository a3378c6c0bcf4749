// What belongs to the whole page: keys, double clicks, the browser's history and its secret.
/* global KINDS, TYPED_IN, download, element, outbox, place, pressKey, widgets */

// In local storage, which a browser sends to no server. A cookie would go to every port.
const SECRET = "nx-treessl browser";
const OLD_LIST = "nx-treessl recent work"; // where release 0.1 listed earlier work
// Pressing these again and again is meant. Any other button may have a new target by the second click.
const REPEATABLE = ".graph-canvas, .pager, th, [data-testid=stNumberInput], .st-key-history";
const HAS_ARROWS = `${TYPED_IN}, select, [type=range], [type=radio], [role=menu] *, [role=dialog] *`;

class Page {
  constructor() {
    addEventListener("keydown", pressKey);
    addEventListener("keydown", (event) => this.step(event), true);
    addEventListener("click", (event) => this.click(event), true);
    addEventListener("popstate", () =>
      outbox.move("visit", Object.fromEntries(new URLSearchParams(location.search))),
    );
    // The form for a refused file may appear below the fold.
    addEventListener("animationend", ({ animationName, target }) => {
      if (animationName === "arriving") target.scrollIntoView({ block: "nearest" });
    });
    // Streamlit announces a new connection, but leaves the page as the old server drew it.
    addEventListener("message", ({ source, data }) => {
      if (source !== window || data?.type !== "WEBSOCKET_CONNECTED") return;
      const { panel = "Open", graph = "", positions = [] } = widgets.get("card")?.data ?? {};
      outbox.send("resume", panel, graph, positions);
    });
  }

  /** `offered` is a new secret, from a session that does not know this browser's yet. */
  update({ offered }) {
    if (!offered || offered === this.offered) return;
    this.offered = offered;
    localStorage.setItem(SECRET, localStorage.getItem(SECRET) ?? offered);
    const listed = Object.keys(JSON.parse(localStorage.getItem(OLD_LIST) ?? "{}"));
    outbox.send("introduce", localStorage.getItem(SECRET), listed);
    localStorage.removeItem(OLD_LIST);
  }

  /** Drop the second half of a double click, and send the presses of Python's own buttons. */
  click(event) {
    const control = event.target.closest("button, tr");
    const holder = control?.closest("[class*=st-key-press-]");
    const isSecond = control && event.detail > 1 && !control.closest(REPEATABLE);
    if (holder && !isSecond) outbox.move("press", holder.className.match(/press-\w+/)[0]);
    if (!holder && !isSecond) return;
    if (event.detail) control.blur(); // or the number keys would light it up
    event.stopPropagation();
    event.preventDefault();
  }

  /** The arrows go through the list that is showing, wherever the focus has been left. */
  step(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const list = [...widgets.values()].find(({ root, data }) => data?.isList && root.isConnected);
    if (!by || !list || event.target.matches?.(HAS_ARROWS)) return;
    event.stopPropagation();
    event.preventDefault();
    list.step(by);
  }
}

/** Where a panel shows the card. The Node panel starts at its top for each new node. */
class CardSlot {
  constructor() {
    this.root = element("div");
  }

  update({ about, isBrief }) {
    this.root.className = isBrief ? "brief" : "";
    place(widgets.get("card").root, this.root);
    if (about !== this.about && !isBrief)
      this.root.closest("[class*=st-key-body-]")?.scrollTo(0, 0);
    this.about = about;
  }
}

class Download {
  update({ key, name }, bytes) {
    if (this.isDone) return;
    this.isDone = true;
    download(new Blob([bytes]), name);
    outbox.send("downloaded", key);
  }
}

Object.assign(KINDS, { page: Page, cardSlot: CardSlot, download: Download });
