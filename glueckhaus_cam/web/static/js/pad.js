// Two rows of dice: one tap on each gives a roll. The second row wakes only once the first is chosen.

export function pad(root, onFaces) {
  const [firstRow, secondRow] = root.querySelectorAll("fieldset");
  let first = null;

  function choose(face) {
    first = face;
    secondRow.disabled = face === null;
    for (const button of firstRow.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", Number(button.value) === face);
    }
  }

  onFace(firstRow, choose);
  onFace(secondRow, (second) => {
    const faces = [first, second];
    choose(null);
    onFaces(faces);
  });
  choose(null);

  return { isBegun: () => first !== null, clear: () => choose(null) };
}

function onFace(row, act) {
  for (const button of row.querySelectorAll("button"))
    button.addEventListener("click", () => act(Number(button.value)));
}
