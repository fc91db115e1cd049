// For staff who require their passkey: every form of the admin is signed where it stands, so that
// chosen files and typed passwords go with it.
import { press, submitSigned, wasSigned } from "./passkeys.js";

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("[data-passkey]");
    if (!button || button.ariaDisabled) return;
    event.preventDefault();
    event.stopPropagation();
    press(button);
  },
  true,
);

// On the window, so that the page's own scripts have filled in the form or taken it over.
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || wasSigned(form)) return;
  event.preventDefault();
  submitSigned(form, submitter, "check");
});
