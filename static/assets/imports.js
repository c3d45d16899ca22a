// Refuses a file that is too large before it is sent, and redraws an import's preview as its columns are corrected.
import { find, on } from "./dom.js";

on("change", "input[data-max-bytes]", HTMLInputElement, (input) => {
  const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.maxBytes);
  input.setCustomValidity(tooLarge ? (input.dataset.tooLarge ?? "") : "");
  input.reportValidity();
});

on("change", "#mapping", HTMLFormElement, (form) => form.requestSubmit(find("#remap", HTMLButtonElement)));
