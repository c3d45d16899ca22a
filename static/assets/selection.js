// Counts the selected links. The stylesheet raises the bar of bulk actions by itself.
import { find, on } from "./dom.js";

const boxes = () => [...document.getElementsByTagName("input")].filter((input) => input.getAttribute("form") === "bulk");

/** @param {boolean} checked */
export function selectAll(checked) {
  for (const box of boxes()) box.checked = checked;
  count();
}

function count() {
  const selected = boxes().filter((box) => box.checked).length;
  const matching = find("#all-matching", HTMLInputElement);
  if (matching && selected < boxes().length) matching.checked = false;
  find("#selected", HTMLElement)?.replaceChildren(`${matching?.checked ? matching.dataset.count : selected} selected`);
  const all = find("#select-all", HTMLInputElement);
  if (!all) return;
  all.checked = selected === boxes().length;
  all.indeterminate = selected > 0 && !all.checked;
}

on("change", "[form=bulk]", HTMLInputElement, count);
on("change", "#select-all", HTMLInputElement, (all) => selectAll(all.checked));
on("change", "#all-matching", HTMLInputElement, () => selectAll(true));
on("reset", "#bulk", HTMLFormElement, () => selectAll(false));
