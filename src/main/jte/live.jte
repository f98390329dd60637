@import lnetlab.io.Names
@import lnetlab.engine.live.Status
@param Status status
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="refresh" content="2">
  <title>${status.scenario()}, live</title>
  <style>
    :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
    body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
    h1 { margin-bottom: 0; }
    h2 { font-size: 1.1rem; margin: 1.6rem 0 .4rem; }
    main { display: flex; flex-wrap: wrap; column-gap: 3rem; }
    main > section { flex: 1 1 28rem; min-width: 0; }
    table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
    th, td { text-align: left; vertical-align: top; padding: .2rem .8rem .2rem 0; border-bottom: 1px solid #8884; }
    .bad { color: light-dark(#b3261e, #ff8a80); font-weight: 600; }
  </style>
</head>
<body>
<h1>${status.scenario()}</h1>
<p>${status.clock()}. ${status.totals()}.</p>
<main>
  <section>
    <h2>Nodes</h2>
    <table>
      <tr><th>Node</th><th>NID</th><th>Power</th><th>Release</th><th>Reboots</th></tr>
      @for(var node : status.nodes())
        <tr>
          <td>${node.name()}</td><td>${node.nid()}</td>
          <td class="${node.on() ? "good" : "bad"}">${node.on() ? "on" : "off"}</td>
          <td>${node.release()}</td><td>${node.reboots()}</td>
        </tr>
      @endfor
    </table>
    <h2>Faults</h2>
    @if(status.faults().isEmpty())
      <p>None is active or to come.</p>
    @else
      <table>
        <tr><th>Number</th><th>State</th><th>Fault</th></tr>
        @for(var fault : status.faults())
          <tr>
            <td>${fault.number()}</td>
            <td class="${fault.active() ? "bad" : "good"}">${fault.active() ? "active" : "to come"}</td>
            <td>${fault.summary()}</td>
          </tr>
        @endfor
      </table>
    @endif
    <h2>Links</h2>
    <table>
      <tr><th>From</th><th>To</th><th>Latency</th><th>State</th></tr>
      @for(var link : status.links())
        <tr>
          <td>${link.from()}</td><td>${link.to()}</td><td>${link.latency()}</td>
          <td class="${link.cut() ? "bad" : "good"}">${link.cut() ? "cut" : "up"}</td>
        </tr>
      @endfor
    </table>
  </section>
  <section>
    @if(!status.violations().isEmpty())
      <h2>Violations</h2>
      <table>
        <tr><th>Seconds</th><th>Kind</th><th>What happened</th></tr>
        @for(var found : status.violations())
          <tr><td>${found.at().toPlainString()}</td><td class="bad">${Names.of(found.kind())}</td><td>${found.message()}</td></tr>
        @endfor
      </table>
    @endif
    <h2>Latest events</h2>
    <table>
      <tr><th>Seconds</th><th>Event, newest first</th></tr>
      @for(int i = status.events().size() - 1; i >= 0; i--)
        <tr><td>${status.events().get(i).at().toPlainString()}</td><td>${status.events().get(i).text()}</td></tr>
      @endfor
    </table>
  </section>
</main>
</body>
</html>
