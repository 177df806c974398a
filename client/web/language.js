// The language of the page's own notices. The game chooses its own, in src/messages/locale.rs, but only
// once it runs. This makes the same choice earlier, so that the words download beside the game.

const language = (() => {
  const CODES = ["@LANGUAGES@"];
  const FONTS = { ja: "japanese.ttf", ko: "korean.otf", "zh-CN": "chinese.otf" };
  const partsOf = (locale) => locale.toLowerCase().split(/[-_.@]/);

  function best(locales) {
    let readsTraditional = false;
    for (const parts of locales.map(partsOf)) {
      if (parts[0] === "zh" && parts.length > 1) {
        readsTraditional = parts.some((part) => ["hant", "tw", "hk", "mo"].includes(part)) && !parts.includes("hans");
      }
      const code = CODES.find((code) => partsOf(code)[0] === parts[0]);
      if (code && !(parts[0] === "zh" && readsTraditional)) return code;
    }
    return "en";
  }

  const show = (locales) => (document.documentElement.lang = best(locales));

  return {
    show,
    // Once the player's files are open.
    fetch() {
      const settings = new TextDecoder().decode(storage.get("settings.toml")?.bytes);
      const chosen = settings.match(/^language *= *["'](.*?)["']/m)?.slice(1) ?? [];
      const code = show([...chosen, ...navigator.languages]);
      const paths = [code !== "en" && `messages/${code}.toml`, FONTS[code] && `cut/${FONTS[code]}`];
      return Promise.all(paths.filter(Boolean).map(assets.fetch));
    },
  };
})();
