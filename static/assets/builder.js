// Has the server redraw the builder's preview, chips and suggestions as its fields change.
import { fields, find, on, typeahead } from "./dom.js";
import { post } from "./forms.js";
import { morph } from "./morph.js";

const ask = typeahead("#builder");

const campaign = ["utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"];

// The UTM fields show what an address brings with it, and lose what is deleted from it.
on("input", "#builder #address", HTMLInputElement, (address) => {
  const [now, before] = [address.value, address.dataset.before ?? address.defaultValue].map((text) => {
    const [page, query] = text.split("#")[0].split("?");
    return { page, values: new URLSearchParams(query) };
  });
  address.dataset.before = address.value;
  for (const name of campaign) {
    const [field, value] = [find(`#builder #${name}`, HTMLInputElement), now.values.get(name)];
    const deleted = value === null && now.page === before.page && before.values.has(name);
    // A value that is not UTF-8 would not survive being read and written back.
    const brought = value !== null && (value !== before.values.get(name) || now.page !== before.page) && !value.includes("\uFFFD");
    if (field && (deleted || brought)) field.value = value ?? "";
  }
});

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

on("keydown", "#builder #tags, #builder [data-tags]", HTMLElement, (current, event) => {
  const stops = [...document.querySelectorAll("#builder #tags, #builder [data-tags]")];
  const forward = event.key === "ArrowDown" || (event.key === "ArrowRight" && current.id !== "tags");
  const back = event.key === "ArrowUp" || (event.key === "ArrowLeft" && current.id !== "tags");
  const next = stops[stops.indexOf(current) + Number(forward) - Number(back)];
  if (next === current || !(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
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
