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

// A live part is read again every few seconds, but never under a hand that is
// about to press something in it. If that fails, the page says that it is old.
const live = document.querySelector("[data-live]");
const busy = () => live.contains(document.activeElement) || live.querySelector(".needs:hover") || !getSelection().isCollapsed;

async function refresh() {
  if (!document.hidden && !busy()) {
    try {
      const text = await (await fetch(location.href)).text();
      const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("[data-live]").childNodes;
      if (!busy()) live.replaceChildren(...fresh);
      live.classList.remove("stale");
    } catch {
      live.classList.add("stale");
    }
  }
  setTimeout(refresh, 4000);
}

if (live) setTimeout(refresh, 4000);
