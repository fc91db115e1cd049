// Uploads a picture as soon as it is chosen. The form then carries its token, so no error loses it.
const FAILED = "The picture could not be sent. Check your connection, then choose it again.";
const underway = new Set();

async function send(url, file, form) {
  const body = new FormData();
  body.set("file", file);
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  try {
    const response = await fetch(url, { method: "POST", body });
    if (response.status === 413) return { error: `${file.name} is too large. Save it smaller.` };
    if (response.redirected)
      return { error: "Sign in again in another tab, then choose it again." };
    return await response.json();
  } catch {
    return { error: FAILED };
  }
}

/** Sends the file of an input inside [data-upload], then says "picture:uploaded" on that box. */
async function upload(input) {
  const box = input.closest("[data-upload]");
  const [file] = input.files;
  const status = box.querySelector("[role=status]");
  input.value = "";
  status.className = "";
  status.textContent = `Uploading ${file.name}…`;
  const reply = await send(box.dataset.upload, file, input.form);
  status.textContent = reply.error ?? "";
  status.className = reply.error ? "failed" : "";
  if (reply.error) return false;
  return box.dispatchEvent(new CustomEvent("picture:uploaded", { bubbles: true, detail: reply }));
}

function show(box, { token = "", url = "" }) {
  box.querySelector("input[type=hidden]").value = token;
  if (url) box.querySelector("img").src = url;
  for (const part of box.querySelectorAll(".picture-stage, [data-remove-picture]")) {
    part.hidden = !token;
  }
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-upload] input[type=file]") || !target.files.length) return;
  const sending = upload(target).finally(() => underway.delete(sending));
  underway.add(sending);
});

document.addEventListener("picture:uploaded", ({ target, detail }) => {
  if (target.matches(".picture-input")) show(target, detail);
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-remove-picture]")) return;
  const box = target.closest(".picture-input");
  show(box, {});
  box.querySelector("input[type=file]").focus();
});

// A form that is sent during an upload waits for it, and stays if that fails.
document.addEventListener("submit", async (event) => {
  if (!underway.size) return;
  event.preventDefault();
  if ((await Promise.all(underway)).every(Boolean)) event.target.requestSubmit(event.submitter);
});
