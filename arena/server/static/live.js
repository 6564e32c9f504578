// Keeps the parts of a page that are marked `data-live` up to date, and tells the time locally.

const PAUSE_MS = Number(document.body.dataset.refresh) * 1000;
const CLOCK_AHEAD_MS = Date.now() - Date.parse(document.body.dataset.now);
const liveParts = (page) => [...page.querySelectorAll("[data-live]")];
const lastSent = new Map(liveParts(document).map((part) => [part.id, part.innerHTML]));

function timeLeft(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const amounts = [[seconds / 86400, "d"], [(seconds / 3600) % 24, "h"], [(seconds / 60) % 60, "min"], [seconds % 60, "s"]];
  const first = amounts.findIndex(([amount, unit]) => amount >= 1 || unit === "s");
  return amounts.slice(first, first + 2).map(([amount, unit]) => `${Math.floor(amount)} ${unit}`).join(" ");
}

function countDown() {
  for (const clock of document.querySelectorAll("[data-until]")) {
    clock.textContent = timeLeft(Date.parse(clock.dataset.until) - Date.now() + CLOCK_AHEAD_MS);
  }
}

function tellTimes() {
  for (const time of document.querySelectorAll("time")) {
    const full = "full" in time.dataset ? { year: "numeric", timeZoneName: "short" } : {};
    const parts = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", ...full };
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", parts);
  }
  countDown();
}

// The reader keeps their place: the focus, and how far they have scrolled.
function renew(part, fresh) {
  const controls = () => [...part.querySelectorAll("a, button, [tabindex]")];
  const identity = (control) => `${control.getAttribute("href")} ${control.ariaLabel ?? control.textContent}`;
  const focused = part.contains(document.activeElement) && identity(document.activeElement);
  const scrollers = () => [...part.querySelectorAll(".scroller, .changes, pre")];
  const scrolled = scrollers().map((box) => [box.scrollLeft, box.scrollTop]);
  lastSent.set(part.id, fresh.innerHTML);
  part.replaceChildren(...fresh.childNodes);
  scrollers().forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
  controls().find((control) => identity(control) === focused)?.focus({ preventScroll: true });
}

function isInUse(part) {
  const selection = getSelection();
  return part.querySelector(":is(input, select):focus") || (!selection.isCollapsed && selection.containsNode(part, true));
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(20000) });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.body.dataset.phase !== document.body.dataset.phase) return location.reload();
  for (const fresh of liveParts(page)) {
    const part = byId(fresh.id);
    if (part && !isInUse(part) && fresh.innerHTML !== lastSent.get(part.id)) renew(part, fresh);
  }
  markRows();
  tellTimes();
}

async function keepFresh() {
  if (!document.hidden) byId("offline").hidden = await refresh().then(() => true, () => false);
  setTimeout(keepFresh, PAUSE_MS);
}

// All readers are sent the same rows, so one's own is marked here.
function markRows() {
  for (const box of document.querySelectorAll("[data-finds]")) {
    const wanted = box.value.trim().toLowerCase();
    for (const row of byId(box.dataset.finds).querySelectorAll("tbody tr")) {
      const name = row.querySelector("bdi").textContent;
      row.hidden = !name.toLowerCase().includes(wanted);
      row.classList.toggle("mine", name === document.body.dataset.entrant);
    }
  }
}

document.addEventListener("input", markRows);
markRows();
tellTimes();
setInterval(countDown, 1000);
if (PAUSE_MS) setTimeout(keepFresh, PAUSE_MS);
