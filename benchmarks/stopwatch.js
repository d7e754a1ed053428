// Timing from inside the page, so that the driver's own delays do not count.
const PATIENCE = 300_000; // milliseconds
const until = (target, options, done) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE, new Error(`Gave up waiting for ${done}`));
    const observer = new MutationObserver(() => done() && resolve(observer.disconnect()));
    observer.observe(target, options);
  });
const state = (wanted) =>
  until(document, { subtree: true, attributeFilter: ["data-state"] }, () => document.body.dataset.state === wanted);
const timed = async (act, finished) => {
  const started = performance.now();
  act();
  await finished;
  return (performance.now() - started) / 1000;
};
const find = (selector) => document.querySelector(selector);
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

globalThis.stopwatch = {
  longTasks: [],
  ready: state("ready").then(() => performance.now() / 1000),
  pressUntil: (selector, wanted) => timed(() => find(selector).click(), state(wanted)),
  pressUntilShown: (selector, shown) => timed(() => find(selector).click(), until(document, EVERYTHING, () => find(shown))),
  // From a click or keystroke until its figure has changed, its charts are drawn and the page is laid out.
  answer(selector, value) {
    const control = find(selector);
    const figure = control.closest("[data-figure]");
    const act = () => {
      if (value === null) return control.click();
      control.value = value;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const drawn = until(figure, EVERYTHING, () => true).then(() => {
      figure.querySelectorAll("agora-chart").forEach((chart) => chart.refresh(true));
      return figure.offsetHeight;
    });
    return timed(act, drawn);
  },
};
new PerformanceObserver((list) => stopwatch.longTasks.push(...list.getEntries().map((task) => task.duration))).observe({
  type: "longtask",
});
