// What the figures' frames do before there is a Python.

// A frame has data-in-sight while it is on screen, so that CSS can stop its animation elsewhere.
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) target.toggleAttribute("data-in-sight", isIntersecting);
});
for (const frame of document.querySelectorAll("[data-figure]")) sight.observe(frame);

// The opening's layers start as they are parsed, which on a slow line is at different times.
const clocks = document.getElementById("opening").getAnimations({ subtree: true });
// One that is set before it has started would fall behind while it waits.
Promise.allSettled(clocks.map((clock) => clock.ready)).then(() => {
  const now = clocks[0]?.currentTime;
  for (const clock of clocks) if (clock.playState !== "idle") clock.currentTime = now;
});

// Opens every fold around an element, and says whether any was closed.
export function unfold(element) {
  const fold = element?.closest("details:not([open])");
  if (!fold) return false;
  fold.open = true;
  unfold(element);
  return true;
}

function land(hash) {
  const target = document.getElementById(hash.slice(1));
  if (unfold(target)) target.scrollIntoView();
}

land(location.hash);
addEventListener("hashchange", () => land(location.hash));
addEventListener("click", ({ target }) => land(target.closest("a[href^='#']")?.hash ?? ""));

// With ?figure=NAME, all else in the essay is hidden but that figure's caption and inputs.
const alone = document.getElementById(new URLSearchParams(location.search).get("figure"));
if (alone?.matches("[data-figure]") && alone.nextElementSibling?.matches(".tools")) {
  unfold(alone);
  alone.toggleAttribute("data-alone");
  document.documentElement.classList.add("alone");
  const spared = "#bar, figcaption, [data-alone] + .tools, figure > .card:not([data-figure])";
  for (let inside = alone; inside !== document.body; inside = inside.parentElement) {
    for (const other of inside.parentElement.children) {
      other.classList.toggle("elsewhere", other !== inside && !other.matches(spared));
    }
  }
}
