// The buttons that copy a log or a report.

export function revealCopyButtons(page) {
  // The clipboard API is missing on plain HTTP, where the text is selected for Ctrl-C instead.
  for (const button of page.querySelectorAll("[data-copy]")) {
    button.textContent = navigator.clipboard ? "Copy" : "Select";
    button.hidden = false;
  }
}

export async function copy(button) {
  const text = button.closest(".code").querySelector("pre");
  getSelection().selectAllChildren(text);
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  }
}
