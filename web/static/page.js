// Keeps the present fresh, and says so when it cannot. Everything else works without scripts.

const EVERY_MS = 15_000;
const TIMEOUT_MS = 10_000;

let typedAt = -Infinity;

async function refresh() {
  try {
    // Now is the quickest page that has the badge, for one with nothing else to keep fresh.
    const address = document.querySelector("main [data-live]") ? location.href : "./";
    const reply = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (reply.redirected) return location.reload(); // logged out
    if (!reply.ok) throw new Error(reply.statusText);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) replace(part, fresh.getElementById(part.id));
    document.body.classList.remove("unreachable");
  } catch {
    document.body.classList.add("unreachable");
  }
}

// Leaves open menus open, what was typed in its field, and the keyboard where it was.
function replace(old, fresh) {
  for (const menu of old.querySelectorAll("details[open][id]")) fresh.querySelector(`#${menu.id}`)?.toggleAttribute("open", true);
  if (old.isEqualNode(fresh)) return;
  // A phone would put its keyboard away in the middle of a word.
  if (old.contains(document.activeElement) && Date.now() - typedAt < EVERY_MS) return;
  for (const field of old.querySelectorAll("input[id]")) {
    const successor = fresh.querySelector(`#${field.id}`);
    if (!successor || field.value === field.defaultValue) continue;
    successor.value = field.value;
    successor.closest("details")?.toggleAttribute("open", true);
  }
  const controls = (part) => [...part.querySelectorAll("a, button, input[id], summary")];
  const focused = controls(old).find((control) => control === document.activeElement);
  const identity = (control) => control.id || (control.form ?? control).outerHTML + control.outerHTML;
  old.replaceWith(fresh);
  if (focused) controls(fresh).find((control) => identity(control) === identity(focused))?.focus({ preventScroll: true });
}

// On a phone the sensors' lanes would put the day's alerts and diaries two screens down.
if (matchMedia("(max-width: 44rem)").matches) document.querySelector(".lanes")?.removeAttribute("open");

document.addEventListener("input", () => (typedAt = Date.now()));
setInterval(() => document.hidden || refresh(), document.querySelector("[data-every]")?.dataset.every ?? EVERY_MS);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("pageshow", (event) => event.persisted && refresh());
