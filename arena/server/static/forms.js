// What forms gain from a script. They all work without one.

// A private link has its key after the #, which no server, proxy or Referer ever sees.
function enterByLink() {
  const form = byId("enter");
  const key = location.hash.slice(1);
  if (!form || !key || byId(key) || location.href.split("#")[0] !== form.action) return;
  history.replaceState(null, "", location.pathname);
  form.elements.key.value = key;
  form.submit();
}
enterByLink();
addEventListener("hashchange", enterByLink);

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const input of document.querySelectorAll("[data-most-bytes]")) {
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > Number(input.dataset.mostBytes) ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}

for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(byId(button.dataset.copies).textContent);
    button.textContent = "Copied";
  });
}
