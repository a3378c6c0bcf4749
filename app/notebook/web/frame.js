// The widget in the notebook's page: a frame, and the post between it and Python. The frame keeps
// our keys from the notebook, where a digit would turn the cell into a heading.

function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const frame = document.createElement("iframe");
  frame.title = "Label nodes";
  frame.sandbox = "allow-scripts allow-downloads";
  frame.style = "width: 100%; height: 560px; border: 0";
  frame.srcdoc = model.get("page");

  let load = 0; // a notebook that moves the frame loads it again, and its events count from 1
  const name = () => `${view} ${load}`;
  function toPython({ source, data }) {
    if (source !== frame.contentWindow) return;
    if (data.load !== load) model.send({ view: name() });
    load = data.load;
    model.send({ view: name(), events: data.events });
  }
  function toFrame(message) {
    if (message.view === name()) frame.contentWindow?.postMessage(message.widgets, "*");
  }
  addEventListener("message", toPython);
  model.on("msg:custom", toFrame);
  el.append(frame);
  return () => {
    removeEventListener("message", toPython);
    model.off("msg:custom", toFrame);
    model.send({ view: name() });
  };
}

export default { render };
