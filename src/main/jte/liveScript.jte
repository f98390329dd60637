@param String nonce
<script nonce="${nonce}">
@raw
const part = id => document.getElementById(id);

// The token leaves the address bar and the history at once, and lasts as long as this tab.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname);
}

async function call(method, path, body) {
  const headers = {Authorization: "Bearer " + sessionStorage.getItem("token")};
  const response = await fetch(path, {method, headers, body: body && JSON.stringify(body)})
    .catch(() => { throw new Error("The cluster does not answer. It may have gone down."); });
  if (response.status === 401) {
    throw new Error("The token is missing or wrong. Open the address that 'lnetlab ctl page' prints.");
  } else if (!response.ok) {
    throw new Error((await response.json()).error);
  }
  return response;
}

const shown = new Map();

// Only what has changed is replaced, so that typing, scrolling and the focus are left alone.
async function refresh() {
  const parts = new DOMParser().parseFromString(await (await call("GET", "view")).text(), "text/html");
  const focused = document.activeElement.id;
  for (const fresh of [...parts.body.children]) {
    if (shown.get(fresh.id) !== fresh.innerHTML) {
      shown.set(fresh.id, fresh.innerHTML);
      const scrolled = part(fresh.id).querySelector(".chart")?.scrollLeft;
      part(fresh.id).replaceChildren(...fresh.childNodes);
      part(fresh.id).querySelector(".chart")?.scrollTo(scrolled, 0);
    }
  }
  if (focused && document.activeElement.id !== focused) {
    part(focused)?.focus({preventScroll: true});
  }
  document.title = part("title").textContent + ", live";
}

async function keepUpToDate() {
  part("trouble").textContent = await refresh().then(() => "", failure => failure.message);
  setTimeout(keepUpToDate, 500);
}

function answer(tone, text) {
  part("answer").className = "claim " + tone;
  part("answer").textContent = text;
}

async function order(method, path, body) {
  answer("plain", "Waiting for the cluster…");
  try {
    const done = await (await call(method, path, body)).json();
    if (done.command) {
      part("output").textContent = done.text;
      answer(done.command.exit === 0 ? "good" : "fault", "The command exited with " + done.command.exit + ".");
    } else {
      answer("good", "At " + done.at.toFixed(3) + " s: " + done.message);
    }
  } catch (refusal) {
    answer("wrong", "Refused: " + refusal.message);
  }
}

const ofNode = name => "nodes/" + encodeURIComponent(name);
const lasting = length => length ? {until: "+" + length} : {};
const degrades = ({bandwidth, latency, loss}) => bandwidth || latency || loss;
const fieldsOf = form => Object.fromEntries([...new FormData(form)]
  .map(([name, text]) => [name, text.trim()]).filter(([, text]) => text));

const orders = {
  speed: ({speed}) => order("POST", "speed/" + encodeURIComponent(speed)),
  link: ({target = "", length, ...worse}) => order("POST", "faults", {
    kind: degrades(worse) ? "degrade" : "link-down",
    [!target.includes("@") || [...part("link-names").options].some(each => each.dataset.switch && each.value === target)
      ? "switch" : "nid"]: target,
    ...worse, ...lasting(length)}),
  partition: ({one, other, length}) => order("POST", "faults", {kind: "partition", between: [[one], [other]], ...lasting(length)}),
  workload: entry => order("POST", "operations", entry.op === "put" ? {...entry, ack: true} : entry),
  command: ({node, run}) => order("POST", ofNode(node) + "/commands", {run}),
};

document.addEventListener("submit", event => {
  event.preventDefault();
  orders[event.target.id](fieldsOf(event.target));
});

part("link").addEventListener("input", () => {
  part("link").querySelector("button").textContent = degrades(fieldsOf(part("link"))) ? "Degrade" : "Take down";
});

document.addEventListener("click", ({target: {dataset}}) => {
  if (dataset.power) {
    order("POST", ofNode(dataset.node) + "/power-" + dataset.power);
  } else if (dataset.clear) {
    order("DELETE", "faults/" + dataset.clear);
  }
});

part("download").addEventListener("click", async () => {
  try {
    const href = URL.createObjectURL(await (await call("GET", "recording")).blob());
    Object.assign(document.createElement("a"), {href, download: "recording.yaml"}).click();
  } catch (failure) {
    answer("wrong", failure.message);
  }
});

keepUpToDate();
@endraw
</script>
