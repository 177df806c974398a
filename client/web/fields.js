// Real text fields over the ones that the game draws. Only these bring up a phone's keyboard or an input method.

const fields = (() => {
  const shown = new Map();

  // Whether a key is for moving among the game's controls, and not for the text.
  function leaves({ key }, { selectionStart, selectionEnd, value }) {
    return ["Escape", "Tab", "ArrowUp", "ArrowDown"].includes(key)
      || (key === "ArrowLeft" && selectionEnd === 0)
      || (key === "ArrowRight" && selectionStart === value.length);
  }

  function create(id) {
    const input = document.createElement("input");
    const field = { input, text: null, entered: false, tookFocus: false, hadFocus: false };
    Object.assign(input, { name: id, autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "go" });
    input.onpointerdown = () => (field.tookFocus = true);
    input.onkeydown = (event) => {
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key === "Enter" && !event.repeat) {
        field.entered = true;
        if (!field.hadFocus) canvas.focus();
      }
      if (leaves(event, input)) canvas.onkeydown(event);
    };
    // A key that went down on the canvas can come up here.
    input.onkeyup = (event) => canvas.onkeyup(event);
    // The window's own listener would take it for the canvas.
    input.onpaste = (event) => event.stopPropagation();
    canvas.after(input);
    shown.set(id, field);
    return field;
  }

  canvas.addEventListener("touchstart", () => canvas.focus());

  return {
    show(id, [left, top, width, height], text, hint, mostCharacters, hasFocus) {
      const field = shown.get(id) ?? create(id);
      const { input, entered, tookFocus } = field;
      Object.entries({ left, top, width, height }).forEach(([side, pixels]) => (input.style[side] = `${pixels}px`));
      Object.assign(input, { placeholder: hint, maxLength: 2 * mostCharacters });
      if (text !== field.text) input.value = text;
      if (hasFocus && document.activeElement !== input) {
        input.focus();
        if (field.text === null) input.select();
      } else if (field.hadFocus && !hasFocus && document.activeElement === input) {
        canvas.focus();
      }
      // Half of a surrogate pair would not be JSON that the game can read.
      const typed = [...input.value.replace(/\p{Surrogate}/gu, "")].slice(0, mostCharacters).join("");
      Object.assign(field, { text: typed, entered: false, tookFocus: false, hadFocus: hasFocus, isSeen: true });
      return [typed, entered, tookFocus];
    },

    // Removes those that were not shown in this frame.
    sweep() {
      for (const [id, field] of shown) {
        if (!field.isSeen) {
          if (document.activeElement === field.input) canvas.focus();
          field.input.remove();
          shown.delete(id);
        }
        field.isSeen = false;
      }
    },
  };
})();
