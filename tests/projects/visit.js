// Uses the report as a reader would, and leaves what it saw in the element `seen`.
(async () => {
  const seen = { errors: [] };
  addEventListener("error", (event) => seen.errors.push(event.message));
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const following = async (action) => {
    await new Promise((done) => (addEventListener("hashchange", done, { once: true }), action()));
    await route();
  };
  const press = (key) => following(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
  const places = () => texts("#loops td:first-child");

  await route();
  seen.linked = texts("#details h2");
  await press("Escape");
  seen.totals = texts(".tile b");
  const depth = document.querySelectorAll("#loops th button")[3];
  depth.click();
  depth.click();
  seen.deepest = places()[0];
  const filter = document.querySelector("#loops input");
  filter.value = "MIRROR";
  filter.dispatchEvent(new Event("input"));
  seen.filtered = places();

  filter.value = "blocked";
  filter.dispatchEvent(new Event("input"));
  seen.blocked = texts("#loops td:nth-child(7)");
  filter.value = "MIRROR";
  filter.dispatchEvent(new Event("input"));

  await following(() => document.querySelector("#loops td a").click());
  seen.clicked = texts(".row.current > :last-child");
  await press("j");
  await press("k");
  seen.previous = texts("#details h2");
  await following(() => document.querySelector("#details li a").click());
  seen.sections = texts("#details h3");

  seen.lines = [];
  for (const mark of marks) {
    if (listing.selected !== mark) await following(() => (location.hash = hashOf(mark)));
    seen.lines.push(...texts(".row.current > :last-child"));
  }
  seen.objects = document.querySelector("#details").textContent.includes("[object");
  seen.injected = document.querySelectorAll("img, #code script").length;
  const paper = () => getComputedStyle(document.body).backgroundColor;
  const before = paper();
  document.getElementById("theme").click();
  seen.themes = before !== paper();
  document.body.append(Object.assign(document.createElement("pre"), { id: "seen", textContent: encodeURIComponent(JSON.stringify(seen)) }));
})();
