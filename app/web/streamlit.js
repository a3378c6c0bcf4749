// Streamlit as the widgets' host.
/* global KINDS, outbox, place, receive, widgets */

/** A message is a line of JSON, and then the bytes of any file. */
function showWidget({ data: bytes, parentElement, setTriggerValue }) {
  const end = bytes.indexOf(10);
  const data = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (data.kind === "outbox") return outbox.connect((events) => setTriggerValue("events", events));
  const widget = widgets.get(data.key) ?? new KINDS[data.kind]();
  widgets.set(data.key, widget);
  // The card's data comes early, with the ring on the canvas. A panel may then give it a slot.
  if (widget.root && data.kind !== "card") place(widget.root, parentElement);
  receive(data, bytes.subarray(end + 1));
}

export default function () {
  window.treessl = { widgets, outbox }; // for the tests, and for the browser's console
  window.treesslLoading ??= Promise.withResolvers();
  window.treesslLoading.resolve(showWidget);
}
