// Shows what each sensor says now, so that one can be found by setting it off.

const EVERY_MS = 2_000;
const TIMEOUT_MS = 30_000;
const badges = document.querySelectorAll("[data-sensor]");

async function states() {
  try {
    const reply = await fetch("settings?page=states", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return new Map(Object.entries(await reply.json()));
  } catch {
    return new Map();
  }
}

async function follow() {
  if (!document.hidden) {
    const found = await states();
    for (const badge of badges) {
      const [words, hasChanged] = found.get(badge.dataset.sensor) ?? ["Its state is not known just now", false];
      badge.textContent = words;
      badge.classList.toggle("changed", hasChanged);
    }
  }
  setTimeout(follow, EVERY_MS);
}

if (badges.length) follow();
