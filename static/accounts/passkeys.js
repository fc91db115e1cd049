// Runs a passkey's ceremony for a form or for the consent dialog. It is loaded by the first click
// that needs it. The server makes every offer, with its words, and checks every answer.
const busy = new WeakSet();
/** The mode of `submitSigned`, for as long as it sends a form. */
export let sending = "";

const toBytes = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
const toText = (buffer) =>
  btoa(String.fromCharCode(...new Uint8Array(buffer)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
const withIds = (list = []) => list.map((each) => ({ ...each, id: toBytes(each.id) }));

// By hand, since password managers stand in for the browser's objects and lack their JSON methods.
async function ceremony({ create, get }) {
  const challenge = toBytes((create ?? get).challenge);
  const { id, type, response } = await (create
    ? navigator.credentials.create({
        publicKey: {
          ...create,
          challenge,
          user: withIds([create.user])[0],
          excludeCredentials: withIds(create.excludeCredentials),
        },
      })
    : navigator.credentials.get({
        publicKey: { ...get, challenge, allowCredentials: withIds(get.allowCredentials) },
      }));
  const parts = ["clientDataJSON", "attestationObject", "authenticatorData", "signature"];
  const sent = Object.fromEntries(
    parts.filter((name) => response[name]).map((name) => [name, toText(response[name])]),
  );
  sent.transports = response.getTransports?.();
  return JSON.stringify({ id, rawId: id, type, response: sent });
}

function say(button, text, role) {
  document.getElementById("passkey-note")?.remove();
  if (!text) return;
  const note = Object.assign(document.createElement("p"), {
    id: "passkey-note",
    className: role === "alert" ? "notice errornote" : "notice", // the shop's, and the admin's
    textContent: text,
    role,
  });
  (button.closest(".actions, .field, .submit-row") ?? button).before(note);
  note.scrollIntoView({ block: "nearest" });
}

/** Give the passkey's answer, or say why there is none. */
async function answer(offer, button) {
  try {
    say(button, offer.waiting, "status");
    const given = await ceremony(offer);
    say(button, "");
    return given;
  } catch {
    say(button, offer.failed, "alert");
  }
}

/** Give the server's offer. Without one the form goes as it is, and the server says what is wrong. */
async function fetchOffer(url, body, headers) {
  try {
    const response = await fetch(url, { method: "POST", body, headers, redirect: "manual" });
    return (await response.json()).passkey;
  } catch {
    return undefined;
  }
}

async function once(element, work) {
  if (busy.has(element)) return;
  busy.add(element);
  await work().finally(() => busy.delete(element));
}

async function confirmDialog(button) {
  const dialog = button.closest("dialog");
  const headers = { ...webmcp.headers(), "X-Passkey": "ask" };
  const offer = await fetchOffer(button.dataset.passkeyUrl, null, headers);
  if (offer) {
    const passkey = await answer(offer, button);
    if (!passkey) return;
    dialog.proof = new URLSearchParams({ passkey });
  }
  dialog.close("confirm");
}

/** Sign a form and send it. With "check", asking for the offer can never act on the form. */
export function submitSigned(form, button, mode = "ask") {
  return once(form, async () => {
    form.querySelector("[data-passkey-answer]")?.remove();
    const { passkeyOffer, passkeyField = "passkey" } = button?.dataset ?? {};
    const url = form.getAttribute("action") || form.getAttribute("hx-post") || location.href;
    const fields = [...new FormData(form, button)].filter(([, value]) => !(value instanceof File));
    const offer = passkeyOffer
      ? JSON.parse(passkeyOffer)
      : await fetchOffer(url, new URLSearchParams(fields), { "X-Passkey": mode });
    if (offer) {
      const value = await answer(offer, button ?? form);
      if (!value) return;
      const name = offer.create ? "created" : passkeyField;
      const input = Object.assign(document.createElement("input"), { type: "hidden", name, value });
      input.dataset.passkeyAnswer = "";
      form.append(input);
    }
    sending = mode;
    form.requestSubmit(button);
    sending = "";
  });
}

/** Handle the click of a button that has `data-passkey`. */
export function press(button) {
  if (button.dataset.passkeyUrl) return once(button, () => confirmDialog(button));
  if (button.formNoValidate || button.form.reportValidity()) submitSigned(button.form, button);
}
