// The browser's half of address.py.
const app = document.querySelector("[data-testid=stApp]");
const waking = (on) => document.documentElement.classList.toggle("rr-waking", on);

// As Back would: Streamlit sends the address in the bar, and the page is drawn from it.
const follow = () => dispatchEvent(new PopStateEvent("popstate"));

// A restarted server knows nothing of this tab's buttons, fragments and downloads until it has drawn them again.
function watchConnection() {
  let lost = false;
  new MutationObserver(() => {
    if (app.dataset.testConnectionState !== "CONNECTED") waking((lost = true));
    else if (lost) (lost = false), follow();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  new MutationObserver(() => {
    if (!lost && app.dataset.testScriptState === "notRunning") waking(false);
  }).observe(app, { attributeFilter: ["data-test-script-state"] });
}

// On a narrow screen the menu covers the page that it opens, and Streamlit closes it only in some browsers.
function watchMenu() {
  addEventListener("click", ({ target }) => {
    if (target.closest("[data-testid=stSidebarNavLink]"))
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
  });
}

const same = (search, query) => {
  const found = Object.fromEntries([...new URLSearchParams(search)].filter(([name]) => !name.startsWith("embed")));
  return JSON.stringify(Object.entries(found).sort()) === JSON.stringify(Object.entries(query).sort());
};

export default function ({ data: { path, given, query, open }, parentElement: home }) {
  if (!globalThis.rrWatching) (globalThis.rrWatching = true), watchConnection(), watchMenu();
  const url = new URL(`./${path}?${new URLSearchParams(query)}`, location);
  if (open) {
    if (!home.opened) (home.opened = true), history.pushState({}, "", url), follow();
  } else if (url.pathname === location.pathname && same(location.search, given)) {
    for (const [name, value] of new URLSearchParams(location.search))
      if (name.startsWith("embed")) url.searchParams.append(name, value);
    history.replaceState({}, "", url);
  }
}
