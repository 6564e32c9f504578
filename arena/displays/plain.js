// The table of a user's own game: each place with its cards, and one seat's view.

LAYOUTS.plain = (table) => {
  const places = table.now("places").map((name, number) => {
    const cards = table.now(`place ${number}`);
    const earlier = table.before("places")?.indexOf(name);
    const before = earlier === undefined ? cards : (table.before(`place ${earlier}`) ?? []);
    const stacked = cards.length > MOST_FANNED;
    return div("seat", div("plate", el("bdi", {}, name), badge(counted(cards.length, "card"))), fan(name, cards, { before, stacked, classes: "spread" }));
  });
  const seat = table.onlooker ?? table.actor ?? 0;
  const fields = table.now(`view ${seat}`).map(([key, value]) => [el("dt", {}, key), el("dd", {}, value)]);
  return div("rows", div("row places", places), div("seat", div("plate", "The view of", seatName(table.timeline, seat)), el("dl", {}, fields)));
};
