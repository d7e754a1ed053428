// Timing from inside the page, so that the driver's own delays do not count.
const PATIENCE = 300_000; // milliseconds
const until = (target, options, done) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE, new Error(`Gave up waiting for ${done}`));
    const observer = new MutationObserver(() => done() && resolve(observer.disconnect()));
    observer.observe(target, options);
  });
const state = (...wanted) =>
  until(document, { subtree: true, attributeFilter: ["data-state"] }, () => wanted.includes(document.body.dataset.state));
const timed = async (act, finished) => {
  const started = performance.now();
  act();
  await finished;
  return (performance.now() - started) / 1000;
};
const find = (selector) => document.querySelector(selector);
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

const frame = () => new Promise(requestAnimationFrame);
let longest = 0;
const note = (tasks) => (longest = Math.max(longest, ...tasks.map((task) => task.duration)));
const tasks = new PerformanceObserver((list) => note(list.getEntries()));
tasks.observe({ type: "longtask" });

// The bar has the class "asking" from when an action is sent until its answer is shown.
function answered() {
  const bar = find("#bar");
  let asked = false;
  return until(bar, { attributeFilter: ["class"] }, () => {
    asked ||= bar.matches(".asking");
    return asked && !bar.matches(".asking");
  });
}

globalThis.stopwatch = {
  ready: state("ready", "paused", "done").then(() => performance.now() / 1000),
  painted: () => performance.getEntriesByName("first-contentful-paint")[0].startTime / 1000,
  // In milliseconds, since this was last called.
  longestTask() {
    const found = note(tasks.takeRecords());
    longest = 0;
    return found;
  },
  async frameRate(seconds) {
    const started = await frame();
    let [frames, now] = [0, started];
    for (; now - started < 1000 * seconds; frames++) now = await frame();
    return (1000 * frames) / (now - started);
  },
  pressUntil: (selector, wanted) => timed(() => find(selector).click(), state(wanted)),
  pressUntilShown: (selector, shown) => timed(() => find(selector).click(), until(document, EVERYTHING, () => find(shown))),
  lookUntilShown: (figure, shown) =>
    timed(
      () => find(figure).scrollIntoView({ behavior: "instant" }),
      until(document, EVERYTHING, () => find(`${figure} ${shown}`)),
    ),
  // Starts reading, and times the pause. A run that is over by then gives 0.
  async pauseAfter(selector, seconds) {
    await stopwatch.pressUntil(selector, "reading");
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    return document.body.dataset.state === "reading" ? timed(() => find(selector).click(), answered()) : 0;
  },
  // From a click or keystroke until it is answered, its charts are drawn and the page is laid out.
  answer(selector, value = null) {
    const control = find(selector);
    const figure = control.closest("[data-figure]");
    const act = () => {
      if (value === null) return control.click();
      control.value = value;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const drawn = answered().then(() => {
      figure.querySelectorAll("agora-chart").forEach((chart) => chart.refresh(true));
      return figure.offsetHeight;
    });
    return timed(act, drawn);
  },
};
