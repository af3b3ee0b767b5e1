const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : null;
const drawer = document.getElementById("drawer");

function follow(event) {
  const link = event.target.closest("[data-line]");
  if (!link) return;
  const { text = "" } = (link.dataset.text ? link : link.parentElement.querySelector("[data-text]"))?.dataset ?? {};
  editor?.postMessage({ place: link.dataset.line, text });
  if (!link.hash) return;
  const evidence = document.querySelector(`${link.hash} > .evidence`);
  if (evidence) {
    drawer.lastElementChild.replaceChildren(evidence.cloneNode(true));
    drawer.togglePopover(true);
    drawer.scrollTop = 0;
  }
  if (evidence || editor) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    drawer.togglePopover(false);
  }
}

// Ahead of VS Code's own handler, which would scroll to the link's target.
document.addEventListener("click", follow, { capture: true });
