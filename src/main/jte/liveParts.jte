@import java.util.List
@import lnetlab.engine.live.Status
@import lnetlab.io.Names
@import lnetlab.output.report.*
@param LivePage page
!{Status status = page.status();}
<div id="heading"><header class="${page.tone().css()}">
  <h1 id="title">${status.scenario()}</h1>
  <p>${status.clock()}. ${status.totals()}.</p>
</header></div>
<div id="picture">
  @template.site(site = page.map(), legend = "Red is off or down, and orange is in trouble. Routes and imports are as each node sees them.")
</div>
<div id="charts">
  @for(LoadChart chart : page.charts())
    @template.load(chart = chart)
  @endfor
</div>
<div id="faults">
  <h2>Faults</h2>
  @if(status.faults().isEmpty())<p class="note">None is active or to come.</p>@endif
  <table>
    @for(Status.FaultState fault : status.faults())
      <tr class="${fault.active() ? "fault" : "plain"}">
        <td><button id="clear-${fault.number()}" data-clear="${fault.number()}">Clear ${fault.number()}</button></td>
        <td>${fault.active() ? "active" : "to come"}</td>
        <td>${fault.summary()}</td>
      </tr>
    @endfor
  </table>
  @for(var found : status.violations().subList(0, Math.min(10, status.violations().size())))
    <p class="claim wrong"><b>${Names.of(found.kind())}</b> at ${found.at().toPlainString()} s: ${found.message()}</p>
  @endfor
</div>
<div id="nodes">
  <table>
    <tr><th>node</th><th>power</th><th>JVM</th><th>release</th><th>rails</th><th>routes</th><th>imports</th></tr>
    @for(int i = 0; i < status.nodes().size(); i++)
      !{Status.NodeState node = status.nodes().get(i);}
      <tr id="node-${i}" class="${node.on() ? "plain" : "wrong"}">
        <th scope="row">${node.name()}</th>
        <td><button id="power-${i}" data-node="${node.name()}" data-power="${node.on() ? "off" : "on"}" aria-label="Power ${node.name()} ${node.on() ? "off" : "on"}">Power ${node.on() ? "off" : "on"}</button></td>
        <td>${node.pid() == null ? "none" : node.pid().toString()}</td>
        <td>${node.release()}</td>
        @for(List<SiteMap.Note> notes : List.of(LivePage.rails(node), LivePage.routes(node), LivePage.imports(node)))
          <td>@for(SiteMap.Note note : notes)<div class="inked ${note.tone().css()}">${note.text()}</div>@endfor</td>
        @endfor
      </tr>
    @endfor
  </table>
</div>
<div id="events">
  <table>
    @for(Status.Entry event : page.newestEvents())
      <tr><td>${String.format(java.util.Locale.ROOT, "%.3f s", event.at())}</td><td>${event.text()}</td></tr>
    @endfor
  </table>
</div>
<div id="choices">
  <datalist id="node-names">@for(Status.NodeState node : status.nodes())<option value="${node.name()}"></option>@endfor</datalist>
  <datalist id="link-names">
    @for(String name : page.scenario().nodes().switches().keySet())<option value="${name}" data-switch="true">a switch</option>@endfor
    @for(Status.NodeState node : status.nodes())
      @for(Status.RailState rail : node.rails())<option value="${rail.nid()}">${node.name()}</option>@endfor
    @endfor
  </datalist>
</div>
