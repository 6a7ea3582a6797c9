// Brings back the reader's place, focus, folds and typed text when they return with Back.

import { isEdited } from "./forms.js";

const FOCUSABLE = "a, input, select, textarea, summary, button";

let submittedForm = null;

function valueOf(field) {
  return field.type === "checkbox" ? field.checked : field.value;
}

// A fold is known by the entry that it is in, and by its place there.
function foldsByName() {
  const entryOf = (fold) => fold.closest("[data-key]")?.dataset.key ?? "";
  const byEntry = Map.groupBy(document.querySelectorAll(".fold"), entryOf);
  return [...byEntry].flatMap(([entry, folds]) => folds.map((fold, index) => [`${entry} ${index}`, fold]));
}

function nameOfControl(control) {
  return control.getAttribute("href") ?? control.getAttribute("name");
}

function noteView() {
  // What was submitted belongs to the next page. This one shows what it was made with.
  const editedForms = [...document.forms].filter((form) => form !== submittedForm && isEdited(form));
  const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.type !== "password");
  const frame = document.querySelector(".matrix-frame");
  return {
    forms: editedForms.map((form) => ({
      action: form.getAttribute("action"),
      fields: fieldsOf(form).map((field) => [field.name, valueOf(field)]),
    })),
    openFolds: foldsByName().filter(([, fold]) => fold.open).map(([name]) => name),
    focused: nameOfControl(document.activeElement),
    matrixScroll: frame && { left: frame.scrollLeft, top: frame.scrollTop },
    windowScroll: { top: scrollY },
  };
}

function restoreView(view) {
  for (const { action, fields } of view.forms) {
    const form = [...document.forms].find((other) => other.getAttribute("action") === action);
    for (const [name, value] of fields) {
      const field = form?.elements[name];
      if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
  }
  for (const [name, fold] of foldsByName()) fold.open = view.openFolds.includes(name);

  const controls = view.focused ? [...document.querySelectorAll(FOCUSABLE)] : [];
  controls.find((control) => nameOfControl(control) === view.focused)?.focus({ preventScroll: true });
  if (view.matrixScroll) document.querySelector(".matrix-frame")?.scrollTo(view.matrixScroll);
  scrollTo(view.windowScroll);
}

export function rememberViewForBack() {
  if (location.pathname === "/sign-in") return sessionStorage.clear();

  // Each entry of the browser's history has a view of its own.
  const key = history.state?.viewKey ?? `view ${Date.now()} ${Math.random()}`;
  history.replaceState({ viewKey: key }, "");
  const noted = sessionStorage.getItem(key);
  if (noted) restoreView(JSON.parse(noted));

  addEventListener("submit", ({ target }) => (submittedForm = target));
  addEventListener("pagehide", () => {
    if (submittedForm?.getAttribute("action") === "/sign-out") sessionStorage.clear();
    else sessionStorage.setItem(key, JSON.stringify(noteView()));
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) submittedForm?.reset();
    submittedForm = null;
  });
}
