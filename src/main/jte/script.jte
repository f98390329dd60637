@raw
<script>
const detail = document.getElementById("detail");

function show(tn) {
  const chosen = document.getElementById("tn-" + tn);
  detail.hidden = !chosen;
  detail.querySelectorAll("article").forEach(article => { article.hidden = article !== chosen; });
  document.querySelectorAll("[data-tn]").forEach(part => {
    part.classList.toggle("chosen", chosen !== null && part.dataset.tn === tn);
  });
}

function choose(event) {
  const part = event.target.closest("[data-tn], #close");
  if (part) {
    show(part.dataset.tn);
  }
}

document.addEventListener("click", choose);
document.addEventListener("keydown", event => {
  if (event.key === "Escape") {
    show(null);
  } else if (event.key === "Enter") {
    choose(event);
  }
});
</script>
@endraw
