// Posts a form marked data-swap in the background, and swaps in the page that the server answers with.
import { copy } from "./copy.js";
import { complaint, fields, find, on, parse, patience } from "./dom.js";
import { keepDrafts } from "./drafts.js";
import { toast } from "./toast.js";

// Forms are posted one at a time, so that an older page never replaces a newer one.
let posting = Promise.resolve();

on("submit", "form[data-swap]", HTMLFormElement, (form, event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const action = new URL(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location.href);
  const body = fields(form);
  keepReport(action, body);
  posting = posting.then(async () => {
    try {
      const response = await fetch(action, { method: "POST", body, signal: AbortSignal.timeout(patience) });
      await show(response, form, (old) => keepDrafts(old, action.pathname, form, body));
    } catch {
      toast("danger", "The server could not be reached. Check your connection and try again.");
    } finally {
      form.ariaBusy = null;
    }
  });
});

/**
 * A report's range and filters change in place, so the forms around it still name those that it was opened with.
 * @param {URL} action
 * @param {URLSearchParams} body
 */
function keepReport(action, body) {
  const href = find("#analytics", HTMLElement)?.dataset.href;
  if (!href) return;
  const report = new URL(href, location.href);
  if (`${action.pathname}/`.startsWith(`${report.pathname}/`)) action.search = report.search;
  if (body.has("back")) body.set("back", href);
}

on("click", "[data-open]", HTMLElement, (button) => find(`#${button.dataset.open}`, HTMLDialogElement)?.showModal());

on("click", "dialog [data-close]", HTMLElement, (button, event) => {
  event.preventDefault();
  button.closest("dialog")?.close();
});

/**
 * @param {Response} response
 * @param {HTMLFormElement} sent
 * @param {(old: HTMLElement) => void} restore
 */
async function show(response, sent, restore) {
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
    await swap(page, restore);
  } else if (response.redirected && new URL(response.url).pathname === "/login" && sent.closest("#main")) {
    toast("danger", "You have been signed out. Sign in again in another tab, then send this again.");
  } else if (response.redirected) {
    location.assign(response.url);
  } else {
    // An error page: say what it says, and keep what was typed.
    toast("danger", complaint(page));
  }
}

/**
 * @param {Document} page
 * @param {(old: HTMLElement) => void} restore
 */
async function swap(page, restore) {
  const old = find("#main", HTMLElement);
  const { scrollY } = window;
  const focused = document.activeElement?.id;
  const samePage = document.title === page.title;
  document.title = page.title;
  for (const id of ["main", "quota", "switcher", "nav"]) {
    const fresh = page.getElementById(id);
    if (fresh) document.getElementById(id)?.replaceWith(fresh);
  }
  if (old) restore(old);
  window.scrollTo({ top: samePage ? scrollY : 0 });
  // The live region must stay in place to be announced, so only its content changes.
  find("#toasts", HTMLElement)?.replaceChildren(...page.querySelectorAll("#toasts > *"));

  const next = find("#main [autofocus]", HTMLElement) ?? (focused ? document.getElementById(focused) : null);
  if (next) next.focus();
  else document.getElementById("main")?.focus({ preventScroll: true });

  const made = find("#made [data-copy]", HTMLElement)?.dataset.copy;
  if (made && (await copy(made))) toast("success", "Short link copied to the clipboard.");
  find("[data-fresh-secret] [data-copy]", HTMLElement)?.click();
}
