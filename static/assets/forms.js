// Posts a form marked data-swap in the background, and swaps in the page that the server answers with.
import { closeBuilder, showBuilder } from "./builder-dialog.js";
import { copy } from "./copy.js";
import { complaint, fields, find, on, parse, patience } from "./dom.js";
import { keepDrafts } from "./drafts.js";
import { toast } from "./toast.js";

// Forms are posted one at a time, so that an older page never replaces a newer one.
let posting = Promise.resolve();

on("submit", "form[data-swap]", HTMLFormElement, (form, event) => {
  const button = event.submitter;
  if (button?.hasAttribute("data-download")) return find(":popover-open", HTMLElement)?.hidePopover();
  event.preventDefault();
  const pressed = button instanceof HTMLButtonElement && button.name ? { [button.name]: button.value } : {};
  post(form, pressed, button?.getAttribute("formaction"));
});

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string | undefined>} more what to send beside its fields
 * @param {string | null} [elsewhere] the action, if it is not the form's own
 */
export function post(form, more, elsewhere) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const action = new URL(elsewhere ?? form.getAttribute("action") ?? "", location.href);
  const body = fields(form);
  for (const [name, value] of Object.entries(more)) body.set(name, value ?? "");
  keepReport(action, body);
  posting = posting.then(async () => {
    try {
      // The server hands its toast to a request that names HTML.
      const headers = { Accept: "text/html" };
      const response = await fetch(action, { method: "POST", headers, body: withFiles(form, body), signal: AbortSignal.timeout(patience) });
      await show(response, form, (old) => keepDrafts(old, action.pathname, form, body), body);
    } catch {
      toast("danger", "The server could not be reached. Check your connection and try again.");
    } finally {
      form.ariaBusy = null;
    }
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} body
 */
function withFiles(form, body) {
  const files = [...new FormData(form)].filter(([, value]) => value instanceof File && value.name);
  if (!files.length) return body;
  const parts = new FormData();
  for (const [name, value] of [...body, ...files]) parts.append(name, value);
  return parts;
}

// The page itself says what went wrong, or asks to sign in.
on("click", "a[data-lift]", HTMLAnchorElement, async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const page = await fetch(link.href).then(parse).catch(() => undefined);
  if (!page || !lift(page)) location.assign(link.href);
});

/**
 * Shows a page's question or builder in a dialog, if it has one.
 * @param {Document} page
 * @param {URLSearchParams} [body] what the builder had sent
 */
function lift(page, body) {
  const [question, builder] = [page.getElementById("question"), page.getElementById("builder")];
  const dialog = find("#ask", HTMLDialogElement);
  find(":popover-open", HTMLElement)?.hidePopover();
  dialog?.close();
  // The form may be on the page itself, if it was opened by its address.
  const onPage = find("#main #question", HTMLElement);
  if (question && onPage) {
    onPage.replaceWith(question);
    find("[autofocus]", HTMLElement, question)?.focus();
  } else if (question) {
    dialog?.replaceChildren(question);
    dialog?.showModal();
  } else if (builder) {
    showBuilder(builder, body);
    copyMade(builder);
  }
  return Boolean(question ?? builder);
}

/** @param {ParentNode} shown */
async function copyMade(shown) {
  const made = find("[data-made] [data-copy]", HTMLElement, shown)?.dataset.copy;
  if (made && (await copy(made))) toast("success", "Short link copied to the clipboard.");
}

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
  const dialog = button.closest("dialog");
  if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
});

/**
 * @param {Response} response
 * @param {HTMLFormElement} sent
 * @param {(old: HTMLElement) => void} restore
 * @param {URLSearchParams} body
 */
async function show(response, sent, restore, body) {
  const page = await parse(response);
  if (lift(page, sent.closest("#builder") ? body : undefined)) return;
  if (page.getElementById("main")) {
    closeBuilder();
    const sameAddress = new URL(response.url).pathname === location.pathname;
    if (response.redirected || sameAddress) history.replaceState(null, "", response.url);
    await swap(page, restore);
  } else if (response.redirected && new URL(response.url).pathname === "/login" && sent.closest("#main, #builder")) {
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

  await copyMade(document);
  find("[data-fresh-secret] [data-copy]", HTMLElement)?.click();
}
