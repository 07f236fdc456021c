// Draws frames, and asks for the next. One request is in flight at a time, and the next carries the newest
// values, so a slow machine gives fewer pictures and never a queue.
//
//   request: { id, values, settled, patient, save }   `values` are the changes since the last settled request
//   frame:   { answers, picture, unfinished, file }   `answers` is a request's id, or absent if nobody asked
const PLAY_STEP_MS = 180;
const LOST_MS = 5000;

function mountStage(parent, ask) {
  const root = add(parent, "div", "rr-stage");
  const visit = Math.random().toString(36).slice(2);
  let changes = {}, serial = 0, flying = null, unsent = false, held = false, unfinished = false, playing = null;

  function send(kind = {}) {
    flying = { id: `${visit}-${++serial}`, values: { ...changes }, settled: !held, ...kind, sent: performance.now() };
    unsent = false;
    showBusy();
    ask(flying);
  }
  const showBusy = () => root.setAttribute("aria-busy", Boolean(flying || held || unfinished));

  function stopPlaying() {
    clearTimeout(playing?.timer);
    playing?.stopped();
    playing = null;
  }

  function playNext() {
    const { name, stops } = playing;
    changes[name] = stops.shift();
    held = stops.length > 0;
    if (!held) stopPlaying();
    send({ patient: true });
  }

  const stage = {
    valueOf: (part) => changes[part.name] ?? part.value,
    // While a hand is on a control.
    move(values) {
      stopPlaying();
      Object.assign(changes, values);
      held = unsent = true;
      if (!flying || flying.patient || performance.now() - flying.sent > LOST_MS) send();
    },
    // When it lets go. The host keeps these values, and drops any work for older ones.
    settle(values = {}, kind = {}) {
      stopPlaying();
      Object.assign(changes, values);
      held = false;
      send(kind);
    },
    play(name, stops, values, stopped) {
      Object.assign(changes, values);
      playing = { name, stops: [...stops], stopped };
      playNext();
    },
  };

  function show(frame) {
    const request = flying, answered = request && frame.answers === request.id;
    if (answered) flying = null;
    if (answered && request.settled && !held) changes = {};
    unfinished = frame.unfinished;
    if (answered && unsent) send(); // before drawing, so that the two overlap
    drawParts(root, [frame.picture], stage);
    if (answered && frame.file) download(frame.file);

    if (request && !frame.answers) send({ patient: request.patient, save: request.save }); // it was lost on the way
    else if (answered && playing) playing.timer = setTimeout(playNext, request.sent + PLAY_STEP_MS - performance.now());
    else if (!flying && !held && unfinished) send({ patient: true });
    showBusy();
  }

  // Back and Forward overrule whatever the hand was doing.
  const leaving = new AbortController();
  addEventListener("popstate", (event) => {
    if (!event.isTrusted) return;
    stopPlaying();
    [changes, flying, held, unsent] = [{}, null, false, false];
  }, { signal: leaving.signal });

  function destroy() {
    stopPlaying();
    leaving.abort();
    root.querySelector(".rr-graph")?.network.destroy();
    root.remove();
  }

  return { show, destroy };
}

// Bring `home` in line with the parts. A part that stays keeps its elements, and so its focus, drag and zoom.
function drawParts(home, parts, stage) {
  const before = home.views ?? new Map(), seen = {};
  const keys = parts.map(({ kind, name }) => `${kind} ${name} ${(seen[kind + name] = (seen[kind + name] ?? 0) + 1)}`);
  for (const [key, view] of before) if (!keys.includes(key)) view.root.remove();
  home.views = new Map(keys.map((key, i) => [key, before.get(key) ?? (CONTROLS[parts[i].kind] ?? PANELS[parts[i].kind])(stage, parts[i])]));
  [...home.views.values()].forEach((view, i) => {
    if (home.children[i] !== view.root) home.insertBefore(view.root, home.children[i] ?? null);
    view.update(parts[i]);
  });
}

function download(page) {
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: "playground.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
