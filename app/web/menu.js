// A list of the browser's own, whose choice counts only once it is made.
/* global element */

/**
 * On a closed list, an arrow or a letter changes the value at once. Here that only shows the value,
 * and Enter takes it. `onChoose` gets a new value, and `onShow` whichever is showing.
 */
function menu(onChoose, onShow = () => {}) {
  const select = element("select");
  let [isKeyed, before] = [false, null];
  const settle = (isTaken) => {
    const isNew = before !== null && select.value !== before;
    if (isNew && !isTaken) select.value = before;
    before = null;
    onShow(select.value);
    if (isNew && isTaken) onChoose(select.value);
  };
  select.onkeydown = select.onkeypress = (event) => {
    if (event.key === "Escape" || (event.key === "Enter" && before !== null)) {
      event.preventDefault();
      settle(event.key === "Enter");
      return select.blur();
    }
    isKeyed = true;
    select.shown = select.value;
    setTimeout(() => (isKeyed = false));
  };
  select.onchange = () => {
    onShow(select.value);
    if (isKeyed) return void (before ??= select.shown);
    before = null;
    onChoose(select.value);
    select.blur(); // the number keys are for labelling again
  };
  select.onblur = () => settle(false);
  return select;
}
