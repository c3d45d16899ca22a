// Asks the server about an alias as it is typed.
import { on, typeahead } from "./dom.js";

const ask = typeahead();

on("input", "[data-check]", HTMLInputElement, async (input) => {
  const answer = await ask(input.dataset.check + encodeURIComponent(input.value));
  const verdict = answer?.querySelector(".field-note");
  const note = document.getElementById(`${input.id}-note`);
  if (!verdict || !note) return;
  note.className = verdict.className;
  note.textContent = verdict.textContent;
  input.ariaInvalid = String(verdict.classList.contains("danger"));
});
