// Asks the server about an alias as it is typed.
import { fields, find, on, typeahead } from "./dom.js";

const ask = typeahead();

on("input", "[data-check]", HTMLInputElement, check);

on("change", "select#domain", HTMLSelectElement, () => check(find("[data-check]", HTMLInputElement)));

/** @param {HTMLInputElement | null | undefined} input */
async function check(input) {
  if (!input?.form) return;
  const domain = encodeURIComponent(fields(input.form).get("domain") ?? "");
  const answer = await ask(`${input.dataset.check}${encodeURIComponent(input.value)}&domain=${domain}`);
  const verdict = answer?.querySelector(".field-note");
  const note = document.getElementById(`${input.id}-note`);
  if (!verdict || !note) return;
  note.className = verdict.className;
  note.textContent = verdict.textContent;
  input.ariaInvalid = String(verdict.classList.contains("danger"));
}
