// Posts a form marked data-swap in the background, and swaps in the page that the server answers with.
import { copy } from "./copy.js";
import { fields, find, on, parse } from "./dom.js";
import { toast } from "./toast.js";

on("submit", "form[data-swap]", HTMLFormElement, async (form, event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  try {
    await show(await fetch(action, { method: "POST", body: fields(form) }), form);
  } catch {
    toast("danger", "Terse could not be reached. Check your connection and try again.");
  } finally {
    form.ariaBusy = null;
  }
});

on("click", "[data-open]", HTMLElement, (button) => find(`#${button.dataset.open}`, HTMLDialogElement)?.showModal());

on("click", "dialog [data-close]", HTMLElement, (button, event) => {
  event.preventDefault();
  button.closest("dialog")?.close();
});

/**
 * @param {Response} response
 * @param {HTMLFormElement} sent
 */
async function show(response, sent) {
  const page = await parse(response);
  const dialog = find("#ask", HTMLDialogElement);
  const question = page.getElementById("question");
  find(":popover-open", HTMLElement)?.hidePopover();
  dialog?.close();

  if (question) {
    dialog?.replaceChildren(question);
    dialog?.showModal();
  } else if (page.getElementById("main")) {
    const sameAddress = new URL(response.url).pathname === location.pathname;
    if (response.redirected || sameAddress) history.replaceState(null, "", response.url);
    if (sent.id !== "create") keepDraft(page);
    await swap(page);
  } else if (response.redirected && new URL(response.url).pathname === "/login" && sent.closest("#main")) {
    toast("danger", "You have been signed out. Sign in again in another tab, then send this again.");
  } else if (response.redirected) {
    location.assign(response.url);
  } else {
    // An error page: say what it says, and keep what was typed.
    toast("danger", page.querySelector("main p")?.textContent ?? "That did not work. Try again.");
  }
}

/**
 * Someone at the quota deletes a link to make room: what they typed in the paste box must still be there.
 * @param {Document} page
 */
function keepDraft(page) {
  for (const input of find("#create fieldset", HTMLElement)?.querySelectorAll("[id]") ?? []) {
    const fresh = page.querySelector(`#create #${input.id}`);
    if (input instanceof HTMLTextAreaElement) fresh?.replaceChildren(input.value);
    else if (input instanceof HTMLDetailsElement) fresh?.toggleAttribute("open", input.open);
    else if (!(input instanceof HTMLInputElement)) continue;
    else if (input.type === "checkbox") fresh?.toggleAttribute("checked", input.checked);
    else fresh?.setAttribute("value", input.value);
  }
}

/** @param {Document} page */
async function swap(page) {
  const { scrollY } = window;
  const focused = document.activeElement?.id;
  const samePage = document.title === page.title;
  document.title = page.title;
  for (const id of ["main", "quota", "switcher", "nav"]) {
    const fresh = page.getElementById(id);
    if (fresh) document.getElementById(id)?.replaceWith(fresh);
  }
  window.scrollTo({ top: samePage ? scrollY : 0 });
  // The live region must stay in place to be announced, so only its content changes.
  find("#toasts", HTMLElement)?.replaceChildren(...page.querySelectorAll("#toasts > *"));

  const next = find("#main [autofocus]", HTMLElement) ?? (focused ? document.getElementById(focused) : null);
  if (next) next.focus();
  else document.getElementById("main")?.focus({ preventScroll: true });

  const made = find("#made [data-copy]", HTMLElement)?.dataset.copy;
  if (made && (await copy(made))) toast("success", "Short link copied to the clipboard.");
}
