// Keeps what the reader is looking at in its place on the screen, while the page around it changes.

const MAX_LANDMARKS = 20;

// Notes where the first few elements are that `isInView` accepts. The one with the focus goes first.
function landmarks(elements, isInView) {
  const found = [];
  for (const element of elements) {
    const box = element.getBoundingClientRect();
    if (isInView(box)) found.push({ element, box });
    if (found.length === MAX_LANDMARKS) break;
  }
  const hasFocus = ({ element }) => element.contains(document.activeElement);
  return [...found.filter(hasFocus), ...found];
}

// Returns how far the first landmark that is still there has moved.
function shift(marks, side) {
  const mark = marks.find(({ element }) => element.isConnected);
  return mark ? mark.element.getBoundingClientRect()[side] - mark.box[side] : 0;
}

// A reader at the very top or left stays there, and so sees what is new.
function windowLandmarks() {
  if (scrollY === 0) return [];
  const frame = document.querySelector(".matrix-frame");
  if (frame) return landmarks([frame], () => true);
  const elements = document.querySelectorAll("main :is([data-key], h1, h2, h3, p, pre)");
  const inView = landmarks(elements, (box) => box.height > 0 && box.top >= 0);
  return inView.filter(({ element }) => !element.closest(".notices"));
}

function matrixLandmarks(frame) {
  const corner = frame?.querySelector(".corner")?.getBoundingClientRect();
  if (!corner) return { rows: [], columns: [] };
  const rows = frame.scrollTop > 0 ? frame.querySelectorAll("tbody tr") : [];
  const columns = frame.scrollLeft > 0 ? frame.querySelectorAll(".stacks th") : [];
  return {
    rows: landmarks(rows, (box) => box.top >= corner.bottom - 1),
    columns: landmarks(columns, (box) => box.left >= corner.right - 1),
  };
}

export function keepingPlace(change) {
  const frame = document.querySelector(".matrix-frame");
  const inWindow = windowLandmarks();
  const { rows, columns } = matrixLandmarks(frame);

  document.documentElement.classList.add("updating");
  change();
  scrollBy(0, shift(inWindow, "top"));
  frame?.scrollBy(shift(columns, "left"), shift(rows, "top"));
  requestAnimationFrame(() => document.documentElement.classList.remove("updating"));
}
