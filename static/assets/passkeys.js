// Runs a form marked data-passkey: gets a challenge, has the browser answer it, and posts the answer.
import { complaint, fields, find, on, parse, patience } from "./dom.js";

/** @type {Record<string, string>} */
const refusals = {
  NotAllowedError: "No passkey was used. It was cancelled, or this device has none for this site.",
  InvalidStateError: "This device has a passkey for your account already.",
  SecurityError: "Passkeys do not work at this address. Open the site at its own address, and try again.",
};

on("submit", "form[data-passkey]", HTMLFormElement, async (form, event) => {
  event.preventDefault();
  const note = find("[role=status]", HTMLElement, form);
  const answer = find("[name=answer]", HTMLInputElement, form);
  if (form.ariaBusy || !note || !answer) return;
  form.ariaBusy = "true";
  note.textContent = "";
  try {
    answer.value = JSON.stringify(await ask(form));
    form.submit();
  } catch (error) {
    note.textContent = error instanceof Error ? (refusals[error.name] ?? error.message) : String(error);
  } finally {
    form.ariaBusy = null;
  }
});

/** @param {HTMLFormElement} form */
async function ask(form) {
  if (!globalThis.PublicKeyCredential?.parseRequestOptionsFromJSON) throw new Error("This browser cannot use passkeys. Try a newer one.");
  const options = await challenge(form);
  return form.dataset.passkey === "create"
    ? navigator.credentials.create({ publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options) })
    : navigator.credentials.get({ publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(options) });
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<PublicKeyCredentialCreationOptionsJSON & PublicKeyCredentialRequestOptionsJSON>}
 */
async function challenge(form) {
  const request = { method: "POST", body: fields(form), signal: AbortSignal.timeout(patience) };
  const response = await fetch(form.dataset.options ?? "", request).catch(() => undefined);
  if (!response) throw new Error("The server could not be reached. Check your connection and try again.");
  if (response.redirected) throw new Error("You have been signed out. Sign in, and try again.");
  if (!response.ok) throw new Error(complaint(await parse(response)));
  return (await response.json()).publicKey;
}
