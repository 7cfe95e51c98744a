// Follows the advice, a blocker and the keys in a narrow window, and leaves what it saw in the element `seen`.
(async () => {
  const seen = { errors: [] };
  addEventListener("error", (event) => seen.errors.push(event.message));
  const [one, all] = [(selector) => document.querySelector(selector), (selector) => [...document.querySelectorAll(selector)]];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const following = async (action) => {
    await new Promise((done) => (addEventListener("hashchange", done, { once: true }), action()));
    await route();
  };
  const press = (key) => following(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
  const filter = (text, table = "#loops") => {
    one(`${table} input`).value = text;
    one(`${table} input`).dispatchEvent(new Event("input"));
    return texts(`${table} td:first-child`);
  };
  const open = (name) => following(() => (location.hash = hashOf(marks.find((it) => report.functions[it.function] === name && it.loop))));

  await route();
  seen.restored = [one("#loops input").value, texts("#loops td:first-child")];
  seen.first = [one("#overview-view > :not([hidden])").id, one("#advice li").textContent];
  seen.parallel = filter("parallel");
  seen.tags = all("#loops td:nth-child(7) .tag").map((it) => `${it.textContent}: ${it.classList[1]}`);
  seen.fits = one("#loops").scrollWidth <= one("#loops").clientWidth;
  seen.folder = filter("left/k.c");
  seen.address = location.hash;
  seen.ownRows = [filter("", "#relation-1").length, filter("right", "#relation-1").length, filter("nothing", "#relation-1").length];
  filter("", "#relation-1");

  filter("not parallel");
  await following(() => one("#loops td a").click());
  seen.faults = texts(".row.fault .line-number");
  await following(() => one("#details pre a").click());
  seen.linked = texts(".row.current .line-number");
  await press("j");
  seen.next = one("#details p").textContent;
  await following(() => one("#to-source").click());
  seen.source = location.hash.split("?")[0] === hashOf(listing.selected);
  await press("Escape");
  seen.focus = document.activeElement.textContent;

  await open("many");
  const folded = all("#details details").find((it) => it.textContent === "Show all");
  await new Promise((done) => (folded.addEventListener("toggle", done), (folded.open = true)));
  seen.unfolded = folded.querySelectorAll("pre").length;
  seen.limits = [texts("#details h3").includes("Limits")];
  await open("product");
  seen.margin = one(".row.current .share").textContent;
  seen.tab = getComputedStyle(one("#code")).tabSize;

  const drawn = (stride, size) => [...picture({ within: "i", ...stride }, size)[1].querySelectorAll(".touched")].map((it) => ["x", "width"].map((name) => +it.getAttribute(name)));
  const [backwards, overlapping] = [drawn({ class: "symbolic_stride", text: "-8*n" }, 8), drawn({ class: "constant_stride", bytes: 1 }, 4)];
  seen.pictures = [backwards[1][0] < backwards[0][0], overlapping[1][0] < overlapping[0][0] + overlapping[0][1]];
  document.body.append(Object.assign(document.createElement("pre"), { id: "seen", textContent: encodeURIComponent(JSON.stringify(seen)) }));
})();
