// Finds or makes the widget for each message from Python. Widgets outlive the runs of the page,
// and so keep their focus, their scrolling and whatever is half typed.
/* global ClassList, Confusion, Download, Dropdown, Page, Picker, NodeSelection, Search, Stage, Table, outbox */

const KINDS = {
  classes: ClassList,
  confusion: Confusion,
  download: Download,
  dropdown: Dropdown,
  page: Page,
  picker: Picker,
  search: Search,
  selection: NodeSelection,
  stage: Stage,
  table: Table,
};
const widgets = new Map();

/** A message is a line of JSON, and then the bytes of any file. */
function showWidget({ data: bytes, parentElement, setTriggerValue }) {
  const end = bytes.indexOf(10);
  const data = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (data.kind === "outbox") return outbox.connect(setTriggerValue);
  outbox.acknowledge(data.received);
  if (!widgets.has(data.key)) widgets.set(data.key, new KINDS[data.kind]());
  const widget = widgets.get(data.key);
  if (widget.root && widget.root.parentNode !== parentElement) parentElement.append(widget.root);
  widget.update(data, bytes.subarray(end + 1));
}

export default function () {
  window.treessl = { widgets, outbox }; // for the tests, and for the browser's console
  window.treesslLoading ??= Promise.withResolvers();
  window.treesslLoading.resolve(showWidget);
}
