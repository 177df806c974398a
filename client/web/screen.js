// The page as a view for a projector or a stream, where nobody is there to press anything.

const projector = (() => {
  const RELOAD_AFTER_MS = 10_000;
  const [isOn, isTransparent] = [/^#screen=/, /^#screen=.*&transparent\b/].map((it) => it.test(location.hash));
  document.documentElement.classList.toggle("screen", isOn);
  document.documentElement.classList.toggle("transparent", isTransparent);
  if (isOn) canvas.ondblclick = () => services.fullScreen();

  // Reloading while the server is down would leave the browser's own error page, which never tries again.
  function recover() {
    const reload = ({ ok }) => (ok ? location.reload() : recover());
    setTimeout(() => fetch(visit.page, { cache: "no-store" }).then(reload, recover), RELOAD_AFTER_MS);
  }

  return {
    isOn,
    failed: () => isOn && recover(),
    // The window library blends alpha as it does a colour, which would punch holes wherever a glow or a letter's edge is drawn.
    prepare(graphics) {
      if (isTransparent) graphics.blendFunc = (source, target) => graphics.blendFuncSeparate(source, target, graphics.ONE, target);
    },
  };
})();
