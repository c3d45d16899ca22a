// Redraws an import's preview as its columns are corrected.
import { find, on } from "./dom.js";

on("change", "#mapping", HTMLFormElement, (form) => form.requestSubmit(find("#remap", HTMLButtonElement)));
