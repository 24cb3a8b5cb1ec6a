// Draws the whole frame and the close-ups at one stop, with every position marked on them.
async function loaded(address) {
  if (!address) return null;
  const picture = Object.assign(new Image(), { src: address });
  await picture.decode();
  return picture;
}

// The canvas shows `size` pixels of the footage from `corner`. Gives a pen that works in CSS pixels.
function begin(canvas, picture, corner, size, smooth) {
  const width = canvas.clientWidth;
  const height = (width * size[1]) / (size[0] * run.aspect);
  const density = Math.max(devicePixelRatio, 2);
  Object.assign(canvas, { width: width * density, height: height * density });
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  pen.imageSmoothingEnabled = smooth;
  if (picture) pen.drawImage(picture, 0, 0, width, height);
  const sides = [width, height];
  const weight = Math.min(0.7 + width / 250, 2);

  const stroke = (shape, colour, dashes = []) => {
    pen.setLineDash(dashes);
    for (const [strokeStyle, lineWidth] of [["#0007", 2 * weight], [colour, weight]]) {
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.stroke(shape);
    }
  };
  // A position is that of a pixel's centre, which is half a pixel in from its corner.
  const place = (xy) => xy.map((at, axis) => ((at - corner[axis] + 0.5) * sides[axis]) / size[axis]);
  return {
    width,
    cross(xy, gap, length) {
      const [x, y] = place(xy);
      const arms = [[1, 0], [-1, 0], [0, 1], [0, -1]];
      stroke(new Path2D(arms.map(([a, b]) => `M${x + gap * a} ${y + gap * b}l${length * a} ${length * b}`).join("")), "#fff");
    },
    // A position beyond the picture is dashed, at the edge where it left.
    mark({ outline, colour }, xy, radii) {
      const wanted = place(xy);
      const [x, y] = wanted.map((at, axis) => Math.min(Math.max(at, 0), sides[axis]));
      const shapes = radii.map((radius) => `M${outline.map(([a, b]) => [x + radius * a, y + radius * b]).join("L")}z`);
      stroke(new Path2D(shapes.join("")), colour, x === wanted[0] && y === wanted[1] ? [] : [4, 3]);
    },
  };
}

function drawWhole(canvas, picture, stop) {
  const pen = begin(canvas, picture, [0, 0], [...run.shape].reverse(), true);
  if (run.reference[stop]) pen.cross(run.reference[stop], 5, 14);
  // Trackers of one tag differ in size too, so that those that agree can all be seen.
  const pitch = run.views.length === 1 ? 2.5 : 0;
  run.tracks.forEach((track, rank) => track.xy[stop] && pen.mark(track, track.xy[stop], [7 + pitch * rank]));
}

function drawCloseUp(canvas, picture, view, stop) {
  const pen = begin(canvas, picture, view.corners[stop], [run.side, run.side], false);
  if (run.reference[stop]) pen.cross(run.reference[stop], pen.width / 30, pen.width / 5);
  view.tracks.forEach((index, rank) => {
    const track = run.tracks[index];
    if (track.xy[stop]) pen.mark(track, track.xy[stop], [0.8, pen.width * (0.1 + 0.02 * rank)]);
  });
}

let newest = 0;
async function drawPictures(stop) {
  const turn = ++newest;
  const [whole, ...near] = await Promise.all([run.wholes, ...run.close_ups].map((each) => loaded(each[stop])));
  if (turn !== newest) return;
  document.querySelectorAll("#whole canvas").forEach((canvas) => drawWhole(canvas, whole, stop));
  document.querySelectorAll(".close-up canvas").forEach((canvas, at) => drawCloseUp(canvas, near[at], run.views[at], stop));
  document.querySelector(".pictures").dataset.shows = run.frames[stop];
}
