// Marks a browser that is too old for the page, which then shows one sentence and nothing else.
// This file and boot.js are one script, in syntax that every browser can read.

var tooOld = (function () {
  function styles(condition) {
    return window.CSS && CSS.supports && CSS.supports(condition);
  }
  // Safari 15.4, Chrome 88 and Firefox 98. Those have all the syntax that the scripts use.
  if (!window.HTMLDialogElement || !styles("selector(:is(a))")) return true;
  if (!document.currentScript.hasAttribute("data-big-screen")) return false;
  // Safari 16.4, Chrome 108 and Firefox 121. Adopted sheets came with the syntax of Bokeh 3.10.
  return !("adoptedStyleSheets" in document && styles("(height: 1dvh)") && styles("selector(:has(a))"));
})();

if (tooOld) document.documentElement.className += " too-old";
