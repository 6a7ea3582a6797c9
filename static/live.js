// Keeps the page up to date with the store, and closes a private page when the sign-in ends.

import { revealCopyButtons } from "./copy.js";
import { unsavedTicket } from "./forms.js";
import { morphPage } from "./morph.js";
import { keepingPlace } from "./place.js";

const POLL_MS = 2000;
// Some notices change with time alone, such as that of a run whose agent has gone silent.
const MAX_AGE_MS = 60_000;

const isPrivate = "private" in document.body.dataset;
const followsStore = "generation" in document.body.dataset;

// Returns nothing if the server is away, as during a restart.
async function ask(address) {
  try {
    const response = await fetch(address);
    return { status: response.status, isRedirected: response.redirected, text: await response.text() };
  } catch {
    return null;
  }
}

// Fetches the page at the present address, and shows it. Returns whether that worked.
async function refresh() {
  const address = location.href;
  const answer = await ask(address);
  const isPage = answer && !answer.isRedirected && [200, 404].includes(answer.status);
  if (!isPage || address !== location.href) return false;

  const page = new DOMParser().parseFromString(answer.text, "text/html");
  revealCopyButtons(page);
  keepingPlace(() => morphPage(page));
  return true;
}

export async function showInPlace(address) {
  history.replaceState(history.state, "", address);
  if (!(await refresh())) location.reload();
}

// Either way the sign-in form comes next. A ticket that is sent to it keeps its text.
function leave() {
  const ticket = unsavedTicket();
  document.body.hidden = true;
  if (ticket) ticket.submit();
  else location.reload();
}

export async function follow() {
  let shownGeneration = document.body.dataset.generation;
  let shownAt = performance.now();
  let pause = POLL_MS;
  while (followsStore || isPrivate) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const answer = (isPrivate || !document.hidden) && (await ask("/api/v1/generation"));
    if (answer?.status === 401) return leave();
    if (answer?.status !== 200 || !followsStore || document.hidden) continue;

    const began = performance.now();
    const waitsFor = answer.text === shownGeneration ? MAX_AGE_MS : pause;
    if (began - shownAt < waitsFor || !(await refresh())) continue;
    shownGeneration = answer.text;
    shownAt = performance.now();
    // A large matrix takes a while to update, and must leave most of the time to the reader.
    pause = 10 * (shownAt - began);
  }
}

// Back may show a page that the browser has kept whole, without asking the server.
export function closeWithSignIn() {
  if (!isPrivate) return;
  addEventListener("pagehide", () => (document.body.hidden = true));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
