
// Streamlit calls this on every run. The canvas outlives the runs, and so keeps its zoom.
export default function ({ data, parentElement, setTriggerValue }) {
  const held = (window.treessl ??= {});
  held.send = setTriggerValue;
  held.canvas ??= new GraphCanvas((position) => held.send("picked", position));
  const { canvas } = held;
  canvas.root.style.height = "max(420px, calc(100vh - 135px))";
  if (canvas.root.parentNode !== parentElement) parentElement.append(canvas.root);
  if (held.key !== data.key) {
    if (!data.geometry) return void held.send("lacks", Date.now());
    if (held.work !== data.work) canvas.touched = false;
    Object.assign(held, { key: data.key, work: data.work });
    canvas.setGeometry(data.geometry);
  }
  canvas.setPaint(data.paint);
}
