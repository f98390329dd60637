@param String nonce
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>lnetlab, live</title>
  @template.style()
  @raw
  <style>
    main { display: grid; grid-template-columns: minmax(0, 1fr) 380px; gap: 0 28px; padding-bottom: 90px; }
    @media (max-width: 950px) { main { grid-template-columns: minmax(0, 1fr); } }
    #charts svg { max-width: 100%; height: auto; }
    #charts .time { font-size: 14px; }
    #nodes, #events { max-height: 420px; overflow: auto; }
    #nodes td { white-space: nowrap; }
    fieldset { display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: end; margin: 6px 0; padding: 4px 10px 8px; border: 1px solid #dde1e8; border-radius: 6px; }
    legend { font-weight: 600; }
    label { display: flex; flex: 1 1 90px; flex-direction: column; font-size: 12px; color: #566070; }
    label.wide { flex-basis: 190px; }
    input, select { box-sizing: border-box; width: 100%; }
    #output:empty, #answer:empty, #trouble:empty { display: none; }
    #output { max-height: 300px; }
    footer { position: fixed; inset: auto 28px 8px; }
    footer p { white-space: pre-line; box-shadow: 0 1px 8px #0004; }
  </style>
  @endraw
</head>
<body>
<div id="heading"></div>
<main>
  <div>
    <div id="picture"></div>
    <div id="charts"></div>
    <h2>Nodes</h2>
    <div id="nodes"></div>
    <h2>Latest events</h2>
    <div id="events" tabindex="0" role="region" aria-label="Latest events"></div>
  </div>
  <div>
    <div id="faults"></div>
    <h2>Orders</h2>
    <form id="speed"><fieldset>
      <legend>Time</legend>
      <label>Speed; 0 pauses<input name="speed" value="1" required></label>
      <button>Set speed</button>
      <button type="button" id="download">Download recording</button>
    </fieldset></form>
    <form id="link"><fieldset>
      <legend>A link or a switch</legend>
      <label class="wide">NID or switch<input name="target" list="link-names" required></label>
      <label>For<input name="length" placeholder="until cleared"></label>
      <label>Bandwidth<input name="bandwidth" placeholder="as in 1Gbps"></label>
      <label>Latency<input name="latency" placeholder="as in 1ms"></label>
      <label>Loss<input name="loss" placeholder="as in 0.01"></label>
      <button>Take down</button>
    </fieldset></form>
    <form id="partition"><fieldset>
      <legend>A partition</legend>
      <label>Between<input name="one" list="node-names" required></label>
      <label>And<input name="other" list="node-names" required></label>
      <label>For<input name="length" placeholder="until cleared"></label>
      <button>Cut</button>
    </fieldset></form>
    <form id="workload"><fieldset>
      <legend>A workload</legend>
      <label>Operation<select name="op"><option>write</option><option>read</option><option>get</option><option>put</option></select></label>
      <label>From<input name="from" list="node-names" required></label>
      <label>To<input name="to" list="node-names" required></label>
      <label>Size<input name="size" value="1MiB"></label>
      <label>Every<input name="every" value="1s"></label>
      <label>For<input name="for" value="10m"></label>
      <button>Start</button>
    </fieldset></form>
    <form id="command"><fieldset>
      <legend>lnetctl or lctl</legend>
      <label>Node<input name="node" list="node-names" required></label>
      <label class="wide">Command<input name="run" value="lnetctl route show -v" required></label>
      <button>Run</button>
    </fieldset></form>
    <pre id="output" tabindex="0" aria-label="The command's output"></pre>
  </div>
</main>
<div id="choices"></div>
<footer>
  <p id="trouble" class="claim wrong" role="alert"></p>
  <p id="answer" class="claim good" role="status"></p>
</footer>
@template.liveScript(nonce = nonce)
</body>
</html>
