// Events on their way to Python. Streamlit keeps only the last of those sent while it is busy,
// and none across a restart, so each is numbered and sent again until it is acknowledged.

const RESEND_MS = 3000;

const outbox = {
  waiting: [],
  last: 0,
  lastMove: 0, // the last event that leads to another selection

  send(name, ...values) {
    this.waiting.push([++this.last, name, values]);
    this.flush();
  },

  /** Send an event after which the widgets still show the wrong node, until Python answers. */
  move(name, ...values) {
    this.lastMove = this.last + 1;
    this.send(name, ...values);
  },

  flush() {
    clearTimeout(this.timer);
    if (!this.waiting.length) return;
    this.trigger?.("events", this.waiting);
    this.timer = setTimeout(() => this.flush(), RESEND_MS);
  },

  connect(trigger) {
    this.trigger = trigger;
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
