// Conveniences only: every page works without this file.
"use strict";

const rowLinks = "a.plain, a.seq";

function step(by) {
  const links = [...document.querySelectorAll(rowLinks)];
  const at = links.indexOf(document.activeElement);
  links[at < 0 ? 0 : at + by]?.focus();
}

const keys = {
  "/": () => document.getElementById("find")?.focus(),
  j: () => step(1),
  k: () => step(-1),
  "[": () => document.querySelector("a[rel=prev]")?.click(),
  "]": () => document.querySelector("a[rel=next]")?.click(),
};

addEventListener("keydown", (event) => {
  if (keys[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    keys[event.key]();
  }
});

for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  });
}

// A live part is read again every few seconds, but never replaced under a hand
// that is about to press something in it. Then, or if the reading fails, the page says that it is old.
const live = document.querySelector("[data-live]");
const focusedRow = () => (live.contains(document.activeElement) && document.activeElement.matches(rowLinks) ? document.activeElement : null);
const busy = () => (live.contains(document.activeElement) && !focusedRow()) || live.querySelector(".needs:hover") || !getSelection().isCollapsed;
const needsOf = (part) => [...part.querySelectorAll("h1, .needs .badge, .needs a")].map((e) => e.getAttribute("href") ?? e.textContent).join();

async function refresh() {
  if (!document.hidden) {
    try {
      const text = await (await fetch(location.href)).text();
      const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("[data-live]");
      const behind = needsOf(fresh) !== needsOf(live);
      const frozen = Boolean(busy());
      if (!frozen) {
        const focused = focusedRow()?.href;
        live.replaceChildren(...fresh.childNodes);
        [...live.querySelectorAll(rowLinks)].find((a) => a.href === focused)?.focus({ preventScroll: true });
      }
      live.classList.toggle("behind", frozen && behind);
      live.classList.remove("stale");
    } catch {
      live.classList.add("stale");
    }
  }
  setTimeout(refresh, 4000);
}

if (live) setTimeout(refresh, 4000);
