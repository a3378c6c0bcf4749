// Streamlit calls this for each widget whose data has changed. The library may load later.
export default function (mounting) {
  window.treesslLoading ??= Promise.withResolvers();
  window.treesslLoading.promise.then((show) => show(mounting));
}
