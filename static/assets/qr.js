// Opens a link's QR page in a dialog, and redraws the code as its style changes.
import { fields, find, on, parse, typeahead } from "./dom.js";
import { morph } from "./morph.js";

const ask = typeahead("#qr");
let opening = "";

on("click", "a[data-qr]", HTMLAnchorElement, async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  opening = link.href;
  const page = await fetch(link.href).then(parse).catch(() => undefined);
  if (opening !== link.href) return;
  const form = page?.getElementById("qr");
  const dialog = find("#qr-dialog", HTMLDialogElement);
  // The page itself says what went wrong, or asks to sign in.
  if (!form || !dialog) return location.assign(link.href);
  find(":popover-open", HTMLElement)?.hidePopover();
  dialog.replaceChildren(form);
  dialog.showModal();
});

on("input", "#qr", HTMLFormElement, (form) => {
  ask(`${form.action}?${fields(form)}`, (fresh) => {
    // In place, so that an open colour picker stays open.
    if (fresh) morph(form, fresh);
    else find(".qr-preview", HTMLElement, form)?.replaceChildren("The preview could not be drawn.");
  });
});

const askSample = typeahead("#sample");

on("input", "#qr-style [type=color]", HTMLInputElement, ({ form }) => {
  if (!form) return;
  const typed = fields(form);
  const colours = new URLSearchParams({ color: typed.get("color") ?? "", background: typed.get("background") ?? "" });
  askSample(`${form.action}?${colours}`, (fresh) => fresh && document.getElementById("sample")?.replaceWith(fresh));
});
