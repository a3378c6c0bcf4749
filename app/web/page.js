// What belongs to the whole page: keys, double clicks, the browser's cookie, and downloads.
/* global download, outbox, widgets */

const OLD_LIST = "nx-treessl recent work"; // where release 0.1 listed earlier work, for each port
const COOKIE_SECONDS = 400 * 24 * 3600; // the most that browsers allow; each visit renews it
// Pressing these again and again is meant. Any other button may have a new target by the second click.
const REPEATABLE = ".graph-canvas, .pager, th, [data-testid=stNumberInput], .st-key-history";

class Page {
  constructor() {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("click", (event) => this.click(event), true);
    // The form for a refused file may appear below the fold.
    addEventListener("animationend", ({ animationName, target }) => {
      if (animationName === "arriving") target.scrollIntoView({ block: "nearest" });
    });
    // Streamlit announces a new connection, but leaves the page as the old server drew it.
    addEventListener("message", ({ source, data }) => {
      if (source !== window || data?.type !== "WEBSOCKET_CONNECTED") return;
      const { panel = "Open", graph = "", positions = [] } = widgets.get("selection")?.data ?? {};
      outbox.send("resume", panel, graph, positions);
    });
  }

  update({ cookie }) {
    // Unlike local storage, a cookie is shared between ports. Its path keeps it from other servers' pages.
    document.cookie = `${cookie}; Path=/_stcore/stream; Max-Age=${COOKIE_SECONDS}; SameSite=Strict`;
    const listed = localStorage.getItem(OLD_LIST);
    if (listed) outbox.send("remember", Object.keys(JSON.parse(listed)));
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

  press(event) {
    const isTyping = event.target.matches?.(
      "textarea, select, input:not([type=checkbox], [type=radio], [type=range])",
    );
    if (isTyping || event.repeat || event.altKey) return;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      outbox.move(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (key === "n") {
      outbox.move("walk");
    } else if (!widgets.get("picker")?.press(key)) {
      return;
    }
    event.preventDefault();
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
