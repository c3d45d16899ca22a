// How long a request may take before it counts as failed, in milliseconds.
export const patience = 60_000;

/**
 * Listens on the document, so that handlers outlive the parts of the page that are swapped.
 * @template {keyof DocumentEventMap} Name
 * @template {Element} Target
 * @param {Name} name
 * @param {string} selector
 * @param {new () => Target} type
 * @param {(target: Target, event: DocumentEventMap[Name]) => unknown} handle
 */
export function on(name, selector, type, handle) {
  document.addEventListener(name, (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target instanceof type) handle(target, event);
  });
}

/**
 * @template {Element} Found
 * @param {string} selector
 * @param {new () => Found} type
 * @param {ParentNode} [root]
 * @returns {Found | undefined}
 */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  return found instanceof type ? found : undefined;
}

/** @param {Response} response */
export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * What an error page says.
 * @param {Document} page
 */
export function complaint(page) {
  return page.querySelector("main p")?.textContent ?? "That did not work. Try again.";
}

/**
 * The fields that a form would send, without its files.
 * @param {HTMLFormElement} form
 */
export function fields(form) {
  return new URLSearchParams([...new FormData(form)].flatMap(([name, value]) => (value instanceof File ? [] : [[name, value]])));
}

/**
 * Makes a function that fetches an element of a page once typing pauses, and hands it to `show`: nothing, if the request
 * failed or was sent to sign in. A newer call cancels an older one, whose `show` never runs, so answers never arrive out
 * of order. A form that is drawn again with its errors is an answer like any other.
 * @param {string} selector
 * @returns {(url: string, show: (found: HTMLElement | undefined) => void, body?: URLSearchParams) => Promise<void>}
 */
export function typeahead(selector) {
  let pending = new AbortController();
  return async (url, show, body) => {
    pending.abort();
    pending = new AbortController();
    const { signal } = pending;
    await new Promise((resolve) => setTimeout(resolve, 180));
    const either = AbortSignal.any([signal, AbortSignal.timeout(patience)]);
    const page = await fetch(url, { method: body ? "POST" : "GET", body, signal: either, redirect: "error" })
      .then((response) => (response.ok || response.status === 422 ? parse(response) : undefined))
      .catch(() => undefined);
    if (!signal.aborted) show(page && find(selector, HTMLElement, page));
  };
}
