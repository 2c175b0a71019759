// The page's policy allows no inline script, so the report's button is wired here when the page serves it.

document.getElementById("print").addEventListener("click", () => print());
