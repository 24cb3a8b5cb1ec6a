// Ties the slider to the plots, the pictures, the readout and the address. `run` has an entry a stop.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const percent = (share) => `${100 * share}%`;
const slider = one("#slider");
const plots = () => run.plots[narrow.matches ? "narrow" : "wide"];

function fillRow(row, texts) {
  texts.forEach((text, column) => (row.cells[column + 1].textContent = text));
}

const coordinates = (xy) => (xy ?? [null, null]).map((at) => at?.toFixed(2) ?? "-");

function showReadout(stop) {
  const absence = run.reference[stop] ? "" : run.hidden[stop] ? "hidden" : "unmarked";
  all(".reference").forEach((row) => fillRow(row, [...coordinates(run.reference[stop]), "", absence]));
  all(".track").forEach((row, at) => {
    const { xy, figure, status } = run.tracks[at];
    fillRow(row, [...coordinates(xy[stop]), figure[stop], status[stop]]);
  });
  all(".world").forEach((row, at) => fillRow(row, run.tracks[at].world[stop]));
  all(".close-up span").forEach((caption, at) => {
    const { xy, status } = run.tracks[run.views[at].tracks[0]];
    const missing = one(".reference") ? absence : xy[stop] ? "" : status[stop];
    caption.textContent = missing && `: ${missing}${missing === "unmarked" ? "" : ", shown where last seen"}`;
  });
}

// Both widths are placed, and the style sheet chooses, since no script runs as a page is laid out for paper.
function placeCursors(stop) {
  for (const [width, { cursor, span, dots }] of Object.entries(run.plots)) {
    const set = (element, shares) =>
      Object.entries(shares).forEach(([side, share]) => element.style.setProperty(`--${width}-${side}`, percent(share)));
    set(one("#cursor"), { left: cursor[stop], top: span[0], bottom: span[1] });
    all(".dot").forEach((dot, at) => set(dot, { left: dots[at][stop][0], bottom: dots[at][stop][1] }));
  }
}

function show(wanted) {
  slider.value = wanted;
  const stop = slider.valueAsNumber;
  const text = [`frame ${run.frames[stop]}`, run.times[stop]].filter(Boolean).join(" · ");
  Object.assign(one("#moment"), { textContent: text, href: `#frame=${run.frames[stop]}` });
  slider.ariaValueText = text;
  one("#notice").textContent = "";
  placeCursors(stop);
  showReadout(stop);
  drawPictures(stop);
}

let playing = null;
function play(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => show((slider.valueAsNumber + 1) % run.frames.length), 40) : null;
  one("#play").textContent = on ? "Pause" : "Play";
}

// Browsers limit how often the address may change, so it waits for a rest.
let resting = null;
function jump(stop) {
  play(false);
  show(stop);
  clearTimeout(resting);
  resting = setTimeout(() => history.replaceState(null, "", one("#moment").hash), 150);
}

function nearest(values, distance) {
  const distances = values.map(distance);
  return distances.indexOf(Math.min(...distances));
}

function openFrame(frame) {
  const stop = nearest(run.frames, (each) => Math.abs(each - frame));
  jump(stop);
  if (run.frames[stop] !== frame) one("#notice").textContent = `Frame ${frame} is not in this page. This is the nearest.`;
  one(".pictures").scrollIntoView({ block: "nearest" });
}

function openLinked() {
  const linked = location.hash.match(/^#frame=(\d{1,15})$/);
  if (linked) openFrame(Number(linked[1]));
}

function followPointer(plot, stopAt) {
  const follow = (event) => {
    if (event.buttons !== 1) return;
    const box = plot.getBoundingClientRect();
    jump(stopAt((event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height));
  };
  plot.addEventListener("pointerdown", follow);
  plot.addEventListener("pointermove", follow);
}

followPointer(one("#panels"), (x) => nearest(plots().cursor, (at) => Math.abs(at - x)));
followPointer(one("#path"), (x, y) => nearest(plots().dots.flat(), ([a, b]) => Math.hypot(a - x, b - y)) % run.frames.length);
slider.addEventListener("input", () => jump(slider.valueAsNumber));
one("#back").addEventListener("click", () => jump(slider.valueAsNumber - 1));
one("#on").addEventListener("click", () => jump(slider.valueAsNumber + 1));
one("#play").addEventListener("click", () => (playing ? jump(slider.valueAsNumber) : play(true)));
one("#enlarge").addEventListener("click", ({ target }) => {
  target.ariaPressed = one(".pictures").classList.toggle("large");
  drawPictures(slider.valueAsNumber);
});
for (const button of all("[data-frame]")) {
  button.addEventListener("click", () => openFrame(Number(button.dataset.frame)));
}

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const table = event.target.closest(".scrolls");
  if (!step || event.altKey || event.metaKey || (table && table.scrollWidth > table.clientWidth)) return;
  event.preventDefault();
  jump(slider.valueAsNumber + step * (event.shiftKey ? 10 : 1));
});

addEventListener("hashchange", openLinked);
addEventListener("resize", () => drawPictures(slider.valueAsNumber));
show(0);
openLinked();
