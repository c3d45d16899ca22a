// Refuses a file that is too large before it is sent.
import { on } from "./dom.js";

on("change", "input[data-max-bytes]", HTMLInputElement, (input) => {
  const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.maxBytes);
  input.setCustomValidity(tooLarge ? (input.dataset.tooLarge ?? "") : "");
  input.reportValidity();
});
