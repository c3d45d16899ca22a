// Has the server redraw the builder's preview, chips and suggestions as its fields change.
import { fields, find, on, typeahead } from "./dom.js";
import { post } from "./forms.js";
import { morph } from "./morph.js";

const ask = typeahead("#builder");

on("input", "#builder form", HTMLFormElement, (form) => {
  form.parentElement?.toggleAttribute("data-unsaved", true);
  const body = fields(form);
  body.set("_redraw", "typing");
  const show = (/** @type {HTMLElement | undefined} */ fresh) => {
    if (!fresh) form.querySelector("#outcome")?.replaceChildren("The preview could not be drawn.");
    for (const part of form.querySelectorAll("[data-follows]")) {
      const drawn = fresh?.querySelector(`#${part.id}`);
      if (drawn) morph(part, drawn);
    }
  };
  ask(form.getAttribute("action") ?? "", show, body);
});

// A template fills in other fields, and an image must be uploaded before it can be shown.
on("change", "#builder [data-redraws]", HTMLElement, (control) => {
  const form = control.closest("form");
  if (form && control.matches(":valid")) post(form, { _redraw: control.dataset.redraws });
});

on("click", "#builder [data-tags]", HTMLElement, (suggestion) => {
  const input = find("#builder #tags", HTMLInputElement);
  if (!input) return;
  input.value = suggestion.dataset.tags ?? "";
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
});

on("keydown", "#builder #template_name", HTMLInputElement, (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  input.form?.requestSubmit(find("#save-template", HTMLButtonElement));
});

// On a phone, a chip's fields begin beneath the screen's edge.
on("click", "#builder summary", HTMLElement, (chip) => {
  requestAnimationFrame(() => chip.nextElementSibling?.scrollIntoView({ block: "nearest" }));
});
