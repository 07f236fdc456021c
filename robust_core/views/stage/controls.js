// The stage's controls: the browser's own, so that keyboard, touch and screen readers work. See parts.py.
const KEYS_REST_MS = 250;

function labelled(kind, tag, properties = {}) {
  const root = add(null, "label", `rr-control rr-${kind}`);
  const name = add(root, "span", "rr-name");
  const input = Object.assign(add(root, tag), properties);
  const describe = ({ label, help = "", disabled = false }) => {
    if (name.textContent !== label) input.setAttribute("aria-label", (name.textContent = label));
    root.title = help;
    root.classList.toggle("rr-disabled", (input.disabled = disabled));
  };
  return { root, input, describe };
}

// Calls `draw` only when what it is given has changed.
function whenChanged(draw) {
  let drawn;
  return (data) => drawn !== (drawn = JSON.stringify(data)) && draw(data);
}

// Text that rewraps above a slider would move it under the hand. Returns the way to undo this.
function pinAbove(input) {
  const spot = input.getBoundingClientRect();
  const above = [...input.closest(".rr-stage").querySelectorAll(".rr-head > .rr-text, .rr-legend, .rr-evidence .rr-text")].filter((text) => {
    const { left, right, bottom } = text.getBoundingClientRect();
    return bottom <= spot.top && left < spot.right && right > spot.left;
  });
  const pin = (on) => above.forEach((text) => (text.style.height = on ? `${text.offsetHeight}px` : "", text.classList.toggle("rr-pinned", on)));
  pin(true);
  return () => pin(false);
}

const indexOf = (part, stage) => part.options.findIndex(([value]) => value === stage.valueOf(part));

const CONTROLS = {
  slider(stage) {
    const { root, input, describe } = labelled("slider", "input", { type: "range" });
    const shown = add(root, "span", "rr-reading");
    let part, held = false, byKeys = false, timer, unpin;
    function label() {
      input.setAttribute("aria-valuetext", (shown.textContent = part.options[input.value][1]));
      input.style.setProperty("--rr-filled", `${(100 * input.value) / input.max}%`);
    }
    function release() {
      if (!held) return;
      held = false;
      unpin();
      stage.settle();
    }
    input.onkeydown = () => (byKeys = true);
    input.onpointerdown = () => ((byKeys = false), clearTimeout(timer));
    input.oninput = () => {
      if (!held) unpin = pinAbove(input);
      held = true;
      label();
      stage.move({ [part.name]: part.options[input.value][0], ...part.also });
    };
    // A run of key presses is one move. A drag that ends where it began fires no `change`.
    input.onchange = () => (clearTimeout(timer), byKeys ? (timer = setTimeout(release, KEYS_REST_MS)) : release());
    input.onpointerup = input.ontouchend = input.ontouchcancel = input.onblur = release;
    function update(next) {
      describe(next);
      if (held) return; // its stops must not shift under the hand
      if (part && indexOf(next, stage) < 0) return; // a frame from before its last move
      part = next;
      input.max = part.options.length - 1;
      input.value = indexOf(part, stage);
      label();
    }
    return { root, update };
  },

  select(stage) {
    const { root, input, describe } = labelled("select", "select");
    const list = whenChanged((options) => input.replaceChildren(...options.map(([, text]) => new Option(text))));
    function update(part) {
      describe(part);
      list(part.options);
      input.selectedIndex = Math.max(indexOf(part, stage), 0);
      input.onchange = () => {
        const [value] = part.options[input.selectedIndex];
        stage.settle(part.sets?.[value] ?? { [part.name]: value });
      };
    }
    return { root, update };
  },

  pills(stage) {
    const root = add(null, "div", "rr-pills");
    root.setAttribute("role", "group");
    const list = whenChanged(({ name, options }) =>
      root.replaceChildren(...options.map(([value, text]) =>
        Object.assign(add(null, "button", "", text), { onclick: () => stage.settle({ [name]: value }) }))));
    function update(part) {
      root.setAttribute("aria-label", (root.title = part.label));
      list({ name: part.name, options: part.options });
      [...root.children].forEach((pill, i) => pill.setAttribute("aria-pressed", i === indexOf(part, stage)));
    }
    return { root, update };
  },

  switch(stage, { name }) {
    const { root, input, describe } = labelled("switch", "input", { type: "checkbox" });
    input.onchange = () => stage.settle({ [name]: input.checked });
    return { root, update: (part) => (describe(part), (input.checked = stage.valueOf(part))) };
  },

  whole(stage, { name, most }) {
    const { root, input, describe } = labelled("whole", "input", { type: "number", min: 0, max: most });
    const write = whenChanged((value) => (input.value = value)); // or a frame would undo the typing
    input.onchange = () => {
      input.value = Math.min(Math.max(Math.round(input.valueAsNumber) || 0, 0), most);
      stage.settle({ [name]: input.valueAsNumber });
    };
    return { root, update: (part) => (describe(part), write(stage.valueOf(part))) };
  },

  button(stage) {
    const root = add(null, "button");
    const update = ({ label, disabled, sets }) =>
      Object.assign(root, { textContent: label, disabled, onclick: () => stage.settle(sets) });
    return { root, update };
  },

  save(stage, { label }) {
    const root = add(null, "button", "", label);
    root.title = "One HTML file that needs no server, with a γ slider over this picture.";
    root.onclick = () => stage.settle({}, { patient: true, save: true });
    return { root, update() {} };
  },

  play(stage, { name, label, stops, sets }) {
    const root = add(null, "button", "rr-play");
    let playing;
    const mark = (now) => (root.textContent = (playing = now) ? "❚❚ Pause" : `▶\ufe0e ${label}`);
    mark(false);
    root.onclick = () => (playing ? stage.settle() : (mark(true), stage.play(name, stops, sets, () => mark(false))));
    return { root, update() {} };
  },
};
