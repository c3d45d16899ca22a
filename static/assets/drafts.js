// Keeps what was typed and not yet saved when a page is swapped for a newer one.
import { fields } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

const ticks = ["checkbox", "radio"];

/** @param {ParentNode} root */
const postingForms = (root) => [...root.querySelectorAll("form")].filter((form) => form.matches("[id][method=post]"));

/** @param {HTMLFormElement} form */
const target = (form) => new URL(form.action).pathname;

/**
 * @param {HTMLFormElement} form
 * @returns {Control[]}
 */
const controls = (form) =>
  [...form.querySelectorAll("input"), ...form.querySelectorAll("textarea"), ...form.querySelectorAll("select")].filter(
    (control) => control.type !== "hidden" && control.type !== "file",
  );

/**
 * The hidden input that says what an edit form's field was drawn with.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
const baseline = (form, name) => form.querySelector(`[name="_drawn.${CSS.escape(name.replace(/^remove_/, ""))}"]`);

/** @param {Control} control */
function edited(control) {
  if (control instanceof HTMLSelectElement) {
    return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
  }
  if (control instanceof HTMLInputElement && ticks.includes(control.type)) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

/**
 * Copies the drafts in a page's old content to the forms of the new.
 * @param {HTMLElement} old
 * @param {string} path where a form was posted
 * @param {HTMLFormElement} sent that form, or the question that it led to
 * @param {URLSearchParams} body
 */
export function keepDrafts(old, path, sent, body) {
  for (const form of postingForms(old)) {
    const fresh = postingForms(document).find((other) => other.id === form.id && target(other) === target(form));
    if (!fresh) continue;
    if (form.id === sent.id && target(form) === target(sent)) keepLateChanges(form, fresh, body);
    else if (target(form) !== path) keepUnsent(form, fresh);
  }
}

/**
 * A field keeps its baseline too, so that a change made elsewhere meanwhile is still a conflict.
 * @param {HTMLFormElement} form
 * @param {HTMLFormElement} fresh
 */
function keepUnsent(form, fresh) {
  // The server draws typed values as the defaults when it refuses a form, or fills in the paste box.
  const drafts = controls(form).filter(
    (control) => edited(control) || form.id === "create" || baseline(form, control.name)?.hasAttribute("data-changed"),
  );
  for (const name of new Set(drafts.map((control) => control.name))) {
    copy(form, fresh, name);
    const drawn = baseline(form, name);
    if (drawn) baseline(fresh, name)?.replaceWith(drawn.cloneNode());
  }
  for (const details of form.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${details.id}`)?.toggleAttribute("open", details.hasAttribute("open"));
  }
}

/**
 * Keeps what was changed while the form was on its way, and announces it as a change.
 * @param {HTMLFormElement} form
 * @param {HTMLFormElement} fresh
 * @param {URLSearchParams} body
 */
export function keepLateChanges(form, fresh, body) {
  const now = fields(form);
  const late = controls(form).filter(({ name }) => String(now.getAll(name)) !== String(body.getAll(name)));
  for (const { name } of late) copy(form, fresh, name);
  if (late.length) fresh.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLFormElement} fresh
 * @param {string} name
 */
function copy(form, fresh, name) {
  const typed = controls(form).filter((control) => control.name === name);
  for (const control of controls(fresh).filter((other) => other.name === name)) {
    if (control instanceof HTMLInputElement && ticks.includes(control.type)) {
      control.checked = typed.some((box) => box.value === control.value && box.matches(":checked"));
    } else {
      control.value = typed[0].value;
    }
  }
}
