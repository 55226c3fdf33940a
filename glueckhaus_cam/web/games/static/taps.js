// Makes a double tap count as one. Its second half would land on whatever the first had put under the finger.

const DOUBLE_TAP_MS = 400;
const SAME_SPOT_PX = 20; // Half the distance between two points on the smallest phone.

let last = null;

function isSecondHalf(click) {
  if (!last || click.detail === 0) return false; // A key press has no detail.
  if (click.target === last.target.closest("label")?.control) return false; // A label passes its click on.
  const distance = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY);
  return click.timeStamp - last.timeStamp < DOUBLE_TAP_MS && distance < SAME_SPOT_PX;
}

/** `repeatable` is a button that people do press several times in a row. */
export function ignoreDoubleTaps(repeatable) {
  const filter = (click) => {
    if (isSecondHalf(click) && !(click.target === repeatable && last.target === repeatable)) {
      click.preventDefault();
      click.stopPropagation();
    } else {
      last = click;
    }
  };
  document.addEventListener("click", filter, { capture: true });
}
