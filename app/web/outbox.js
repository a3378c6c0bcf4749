// Events on their way to Python. A host may keep only the last of those sent while Python is busy,
// and none across a restart, so each is numbered and sent again until it is acknowledged.

const RESEND_MS = 3000;

const outbox = {
  waiting: [], // each is [number, name, values]
  last: 0,
  lastMove: 0, // the last event that leads to another selection
  heading: null, // that selection, as {graph, positions}, if the person chose it

  send(name, ...values) {
    this.waiting.push([++this.last, name, values]);
    this.flush();
  },

  /** Send an event after which the widgets still show the wrong node, until Python answers. */
  move(name, ...values) {
    this.moveTo(null, name, ...values);
  },

  moveTo(heading, name, ...values) {
    Object.assign(this, { heading, lastMove: this.last + 1 });
    this.send(name, ...values);
  },

  select(graph, positions) {
    this.moveTo({ graph, positions }, "select", graph, positions);
  },

  flush() {
    clearTimeout(this.timer);
    if (!this.waiting.length) return;
    this.deliver?.(this.waiting);
    this.timer = setTimeout(() => this.flush(), RESEND_MS);
  },

  /** The host's way out: `deliver` gets every event that has not been acknowledged. */
  connect(deliver) {
    this.deliver = deliver;
  },

  acknowledge(received) {
    this.waiting = this.waiting.filter(([number]) => number > received);
    this.last = Math.max(this.last, received);
  },

  /** Whether a widget's data is for the selection that the person last asked for. */
  isCurrent({ received }) {
    return received >= this.lastMove;
  },
};
