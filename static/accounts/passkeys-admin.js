// For staff who require their passkey: every form of the admin is signed where it stands, so that
// chosen files and typed passwords go with it.
import { press, sending, submitSigned } from "./passkeys.js";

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

// The page's own scripts have had their turn at a form that is sent on from here.
addEventListener("submit", (event) => sending === "check" && event.stopPropagation(), true);

// On the window, so that the page's own scripts have filled in the form or taken it over.
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || sending) return;
  event.preventDefault();
  submitSigned(form, submitter, "check");
});
