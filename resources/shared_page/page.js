// Shows the state that Python stored for the sliders' positions. Its only arithmetic on the
// results is to subtract one step's counts from the next. Text is only ever set as text.
"use strict";
const states = JSON.parse(document.getElementById("states").textContent);
document.documentElement.className = states.questions ? "scripted asking" : "scripted";

document.addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const say = (id, text) => byId(id).textContent !== text && (byId(id).textContent = text);
  const inputs = all("[type=range]");
  const starts = states.sliders.map((slider) => slider.start);
  let places = [...starts];
  let before = null; // The cost ratio that the questions came to.
  const stopsAt = (at) => states.sliders.map((slider, which) => slider.stops[at[which]]);

  // Those under an action are above the step into it, and not above the next step.
  function under(steps, scale, action, side) {
    const above = [steps[0][scale][side + 2], ...steps.map((step) => step[scale][side]), 0];
    return above[action] - above[action + 1];
  }

  function showCounts(steps) {
    for (let action = 0; action <= steps.length; action++) {
      for (const side of [0, 1]) {
        const [shown, dots, study] = ["shown", "dots", "study"].map((scale) =>
          under(steps, scale, action, side),
        );
        const key = `${action}_${side}`;
        say(`shown_${key}`, shown === 0 && study > 0 ? "<1" : shown.toLocaleString("en"));
        say(`study_${key}`, study.toLocaleString("en"));
        byId(`dots_${key}`).innerHTML = "<i></i>".repeat(Math.max(dots, 0));
      }
    }
  }

  function showWarnings(stops) {
    const items = [...new Set(stops.flatMap((stop) => stop.warnings))].map((at) => {
      const [item, title] = ["li", "strong"].map((tag) => document.createElement(tag));
      title.textContent = `${states.warnings[at][0]}.`;
      item.append(title, ` ${states.warnings[at][1]}`);
      return item;
    });
    byId("warnings").replaceChildren(...items);
    byId("cautions").hidden = !items.length;
  }

  function showPlots(stops) {
    all("figure").forEach((figure, plot) => {
      const view = Math.max(...stops.map((stop) => stop.plots[plot].view));
      all(".view", figure).forEach((each, at) => (each.hidden = at !== view));
      all(".marker", figure).forEach((marker, which) => {
        const at = stops[which].plots[plot].at[view];
        marker.hidden = !at;
        if (at) Object.assign(marker.style, { left: `${at[0]}%`, top: `${at[1]}%` });
      });
    });
  }

  function show(note) {
    const stops = stopsAt(places);
    stops.forEach((stop, which) => {
      inputs[which].value = places[which];
      inputs[which].setAttribute("aria-valuetext", stop.said);
      Object.entries(stop.texts).forEach(([id, text]) => say(id, text));
    });
    showCounts(stops.flatMap((stop) => stop.counts));
    showWarnings(stops);
    showPlots(stops);
    const isStart = String(places) === String(starts);
    say("position", note || (isStart ? byId("position").dataset.start : ""));
    say("chosen", stops.map((stop) => stop.chosen).join("\n"));
    byId("reset").hidden = isStart;
    withdraw();
  }

  // A slider stops where its cut-off would pass that of another action.
  function move(which, wanted) {
    const next = [...places];
    const crosses = () => stopsAt(next).some((x, at, stops) => at && x.rank < stops[at - 1].rank);
    next[which] = wanted = Math.min(Math.max(wanted, 0), inputs[which].max);
    while (crosses()) next[which] += Math.sign(places[which] - wanted);
    places = next;
    show(next[which] === wanted ? "" : "It stops here, or it would pass the other cut-off.");
  }

  inputs.forEach((input, which) => {
    input.disabled = false;
    input.addEventListener("input", () => move(which, Number(input.value)));
  });
  for (const button of all(".nudge")) {
    const which = Number(button.dataset.slider);
    button.onclick = () => move(which, places[which] + Number(button.dataset.by));
  }
  byId("reset").onclick = () => {
    places = [...starts];
    show();
    inputs[0].focus();
  };

  function ask(path) {
    const node = path[path.length - 1];
    if (!node.question) return begin(node);
    say("progress", `Question ${path.length}`);
    ["situation", "question", "meaning"].forEach((id) => say(id, node[id]));
    for (const button of all("[data-reply]")) {
      button.onclick = () => ask([...path, node[button.dataset.reply]]);
    }
    byId("back").hidden = path.length === 1;
    byId("back").onclick = () => ask(path.slice(0, -1));
    byId("asked").focus({ preventScroll: true });
  }

  function begin(result) {
    document.documentElement.className = "scripted";
    if (result) {
      before = result.ratio;
      move(0, result.stop);
      say("answered", result.said);
    }
    byId("how").focus();
  }

  function answerText(name) {
    const stops = stopsAt(places);
    const steps = stops.flatMap((stop) => stop.answer.steps);
    const rejects = byId("against_use").checked;
    const comment = byId("comment").value.trim();
    const answer = { ...states.answer, ...stops[0].answer, steps, name, comment, before, rejects };
    const bytes = new TextEncoder().encode(JSON.stringify(answer));
    const code = btoa(String.fromCharCode(...bytes));
    const refusal = rejects && `${byId("against_use").parentNode.textContent.trim()}.`;
    const lines = [`The choice of ${name}:`, byId("chosen").textContent, refusal, comment];
    say("signed", lines.filter(Boolean).join("\n"));
    // Without square brackets, nobody's words can be taken for a code.
    const words = byId("signed").textContent.replaceAll("[", "(").replaceAll("]", ")");
    return `${words}\n${states.mark}[${code}]`;
  }

  function withdraw() {
    byId("sending").hidden = true;
    say("signed", "");
  }

  byId("choice").addEventListener("input", withdraw);
  byId("choice").onsubmit = (event) => {
    event.preventDefault();
    const name = byId("name").value.trim();
    say("problem", name ? "" : "Please give your name or your role first.");
    if (!name) return byId("name").focus();
    const text = (byId("answer").value = answerText(name));
    byId("save").href = URL.createObjectURL(new Blob([`${text}\n`], { type: "text/plain" }));
    byId("save").download = `answer-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}.txt`;
    say("copied", "");
    byId("sending").hidden = false;
    byId("sending").focus();
  };
  byId("copy").onclick = () => {
    byId("answer").select();
    // Unlike the clipboard API, this needs neither a secure origin nor a permission.
    say("copied", document.execCommand("copy") ? "Copied." : "Copy the selected text.");
  };

  show();
  if (states.questions) {
    byId("skip").onclick = () => begin();
    ask([states.questions]);
  }
});
