// Head-to-head results for a field too large for a table: a pixel for each pair, scaled up.

function paintHeatMap(canvas, shares) {
  const style = getComputedStyle(canvas);
  const pen = canvas.getContext("2d");
  const [level, ahead, behind] = ["--level", "--ahead", "--behind"].map((name) => style.getPropertyValue(name));
  canvas.width = canvas.height = shares.length;
  const dot = (colour, strength, x, y) => Object.assign(pen, { fillStyle: colour, globalAlpha: strength }).fillRect(x, y, 1, 1);
  shares.forEach((row, y) =>
    row.forEach((share, x) => {
      if (share === null) return;
      dot(level, 1, x, y);
      dot(share > 50 ? ahead : behind, Math.abs(share - 50) / 50, x, y);
    }),
  );
}

function showHeatMap(canvas, { names, pages, shares }) {
  const link = (bot) => el("a", { href: `bots/${pages[bot]}`, dir: "auto" }, names[bot]);
  let [x, y] = [0, 0];
  const read = (square) => {
    [x, y] = square.map((place) => Math.max(0, Math.min(names.length - 1, Math.floor(place))));
    const share = shares[y][x];
    fill(byId("reading"), link(y), x !== y && [" against ", link(x), ": ", el("b", {}, share === null ? "no result" : `${share}%`)]);
  };
  const point = ({ offsetX, offsetY }) => read([offsetX, offsetY].map((offset) => (offset / canvas.clientWidth) * names.length));
  for (const type of ["pointermove", "pointerdown"]) canvas.addEventListener(type, point);
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    read([x + step[0], y + step[1]]);
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => paintHeatMap(canvas, shares));
  paintHeatMap(canvas, shares);
}

if (byId("heat-map")) showHeatMap(byId("heat-map"), JSON.parse(byId("shares").textContent));
