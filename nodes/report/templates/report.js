"use strict";

function addContents() {
  for (const heading of document.querySelectorAll("h2")) {
    const link = document.querySelector("nav").appendChild(document.createElement("a"));
    link.href = "#" + heading.id;
    link.textContent = heading.textContent;
  }
}

// Blank cells stay last. A star before a figure is a mark, and no part of it.
function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  const collator = new Intl.Collator("en", { numeric: true });
  const isNumber = header.classList.contains("number");
  const keyed = Array.from(body.rows, (row) => {
    const text = row.cells[header.cellIndex].textContent;
    return { row, text, number: isNumber ? parseFloat(text.replace("*", "")) : NaN };
  });
  const order = (a, b) => (Number.isNaN(a.number - b.number) ? collator.compare(a.text, b.text) : a.number - b.number);
  keyed.sort((a, b) => (a.text === "") - (b.text === "") || sign * order(a, b));
  body.replaceChildren();
  body.append(...keyed.map((item) => item.row));
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
}

// A row stays if each word is in one of its text cells.
function filterBy(input) {
  const words = input.value.toLowerCase().split(/\s+/);
  for (const row of input.parentNode.querySelector("tbody").rows) {
    const text = Array.from(row.querySelectorAll("td:not(.number)"), (cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

// Abramowitz and Stegun's 26.2.17, which is within 1e-7.
function normalShare(deviate) {
  const t = 1 / (1 + 0.2316419 * Math.abs(deviate));
  const series = [1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153].reduce((sum, b) => (sum + b) * t, 0);
  const tail = (series * Math.exp((-deviate * deviate) / 2)) / Math.sqrt(2 * Math.PI);
  return deviate < 0 ? tail : 1 - tail;
}

// How far down a curve is at x, in pixels.
function heightAt(curve, x) {
  const points = curve.getAttribute("d").slice(1).split("L").map((point) => point.split(" ").map(Number));
  const next = Math.max(1, points.findIndex((point) => point[0] > x));
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

function showReadout(plot, event) {
  const side = plot.width.baseVal.value;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.parentNode.getScreenCTM().inverse());
  const [low, high] = [Number(plot.dataset.low), Number(plot.dataset.high)];
  const percent = (pixels) => (100 * normalShare(low + ((high - low) * pixels) / side)).toFixed(1);
  const curves = Array.from(plot.children, (curve) => `BPCER ${percent(side - heightAt(curve, x))} %   ${curve.dataset.name}`);
  const readout = document.getElementById("readout");
  readout.textContent = [`At APCER ${percent(x)} %`, ...curves].join("\n");
  readout.hidden = Math.min(x, y) < 0 || Math.max(x, y) > side;
  readout.style.left = Math.min(event.clientX + 14, innerWidth - readout.offsetWidth - 20) + "px";
  readout.style.top = Math.min(event.clientY + 14, innerHeight - readout.offsetHeight) + "px";
}

addContents();
for (const button of document.querySelectorAll("th button")) button.onclick = () => sortBy(button.parentNode);
for (const input of document.querySelectorAll("input")) input.oninput = () => filterBy(input);
for (const plot of document.querySelectorAll(".det")) {
  plot.parentNode.onpointermove = (event) => showReadout(plot, event);
  plot.parentNode.onpointerleave = () => (document.getElementById("readout").hidden = true);
}
