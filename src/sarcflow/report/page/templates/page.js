"use strict";

// Every post is already in the page as text. This only hides and highlights.

function showDataset(group, name) {
  const buttons = [...group.querySelectorAll("button.dataset")];
  if (!buttons.some((button) => button.value === name)) return;
  for (const button of buttons) button.setAttribute("aria-pressed", button.value === name);
  for (const panel of group.querySelectorAll(".panel")) panel.hidden = panel.dataset.dataset !== name;
}

function highlight(panel, model) {
  panel.querySelector("select").value = model;
  for (const curve of panel.querySelectorAll(".curve")) {
    curve.classList.toggle("chosen", curve.dataset.model === model);
  }
  // In SVG, the last is on top.
  for (const curve of panel.querySelectorAll(".curve.winner, .curve.chosen")) curve.parentNode.append(curve);
}

function filterMistakes(form) {
  const { model, kind } = form.elements;
  const passes = (select, value) => !select.value || select.value === value;
  const list = form.parentNode.querySelector(".posts");
  let shown = 0;
  for (const post of list.children) {
    post.hidden = !(passes(model, post.dataset.model) && passes(kind, post.dataset.kind));
    if (!post.hidden) shown += 1;
  }
  let made = 0;
  for (const { value, dataset: counts } of model.options) {
    if (!value || !passes(model, value)) continue;
    if (passes(kind, "false alarm")) made += Number(counts.falseAlarm);
    if (passes(kind, "missed")) made += Number(counts.missed);
  }
  form.querySelector("output").value = `Showing ${shown} of ${made.toLocaleString("en")}`;
  list.scrollTop = 0;
}

const groups = document.querySelectorAll(".datasets");
for (const group of groups) showDataset(group, group.querySelector("button.dataset").value);
for (const button of document.querySelectorAll("button.dataset")) {
  button.addEventListener("click", () => {
    const top = button.getBoundingClientRect().top;
    for (const group of groups) showDataset(group, button.value);
    scrollBy(0, button.getBoundingClientRect().top - top); // sections above may change height
  });
}

for (const panel of document.querySelectorAll("#curves .panel")) {
  const select = panel.querySelector("select");
  highlight(panel, select.value);
  select.addEventListener("change", () => highlight(panel, select.value));
  for (const curve of panel.querySelectorAll(".curve")) {
    curve.addEventListener("click", () => highlight(panel, curve.dataset.model));
  }
}

// A choice holds for every dataset that offers it.
const filters = document.querySelectorAll(".filter");
for (const form of filters) {
  filterMistakes(form);
  form.addEventListener("change", () => {
    for (const other of filters) {
      for (const { name, value } of form.querySelectorAll("select")) {
        const select = other.elements[name];
        if ([...select.options].some((option) => option.value === value)) select.value = value;
      }
      filterMistakes(other);
    }
  });
}

const overflow = new ResizeObserver((boxes) => {
  for (const { target } of boxes) {
    const isWide = target.scrollWidth > target.clientWidth + 1;
    requestAnimationFrame(() => target.classList.toggle("wide", isWide));
  }
});
for (const box of document.querySelectorAll(".scroll")) overflow.observe(box);

document.body.classList.add("scripted");
