// Tells which forms hold something that the reader has typed or chosen.

function differsFromDefault(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.tagName === "SELECT") {
    const defaultIndex = [...field.options].findIndex((option) => option.defaultSelected);
    return field.selectedIndex !== Math.max(defaultIndex, 0);
  }
  return "defaultValue" in field && field.value !== field.defaultValue;
}

export function isEdited(form) {
  return [...form.elements].some(differsFromDefault);
}

// Returns the ticket form, if it holds text that is not saved.
export function unsavedTicket() {
  const form = document.querySelector('form[action^="/marks"]');
  return form && (isEdited(form) || "unsaved" in form.dataset) ? form : null;
}
