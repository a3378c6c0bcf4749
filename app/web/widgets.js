// Finds or makes the widget for each message from Python. Widgets outlive the messages, and so keep
// their focus, their scrolling and whatever is half typed.
/* global outbox */

const KINDS = {}; // each widget's file adds its class
const widgets = new Map();

/** The host's way in. `data` has a `kind`, a `key`, and the number of the last event `received`. */
function receive(data, bytes) {
  outbox.acknowledge(data.received);
  if (!widgets.has(data.key)) widgets.set(data.key, new KINDS[data.kind]());
  widgets.get(data.key).update(data, bytes);
}

/** Put a widget's root in the page. Moving it would drop the focus, so that is given back. */
function place(root, parent) {
  if (root.parentNode === parent) return;
  const focused = root.contains(document.activeElement) && document.activeElement;
  parent.append(root);
  if (focused) focused.focus({ preventScroll: true });
}
