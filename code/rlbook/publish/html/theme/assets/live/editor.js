// CodeMirror, set up for a beginner's Python on a keyboard or a phone.
const liveEditor = (() => {
  const { Decoration, EditorState, EditorView, StateEffect, StateField, Transaction, tags } = CodeMirror;
  const INDENT = "    ";
  const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

  // The classes are Pygments', so that code.css colours both.
  const colours = CodeMirror.HighlightStyle.define([
    { tag: [tags.keyword, tags.bool], class: "k" },
    { tag: [tags.string, tags.escape], class: "s" },
    { tag: tags.number, class: "mi" },
    { tag: tags.meta, class: "nd" },
    { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "nf" },
    { tag: tags.comment, class: "c" },
    { tag: tags.modifier, class: "o" },
  ]);

  const blame = StateEffect.define();
  const blamedLine = StateField.define({
    create: () => Decoration.none,
    update(marks, change) {
      const found = change.effects.find((effect) => effect.is(blame));
      if (!found) return change.docChanged ? Decoration.none : marks;
      if (!found.value) return Decoration.none;
      const mark = Decoration.line({ class: "live-blamed" });
      return Decoration.set(mark.range(lineOf(change.state, found.value).from));
    },
    provide: (field) => EditorView.decorations.from(field),
  });

  const lineOf = ({ doc }, number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

  // Python refuses tabs mixed with spaces, and the no-break spaces of code copied from a chat.
  // A phone's keyboard pastes by typing, so all input is looked at.
  const spacesOnly = EditorState.transactionFilter.of((change) => {
    if (!change.docChanged || !change.isUserEvent("input")) return change;
    const changes = new Map();
    change.changes.iterChangedRanges((_from, _to, start, end) => {
      const doc = change.newDoc;
      for (let number = doc.lineAt(start).number; number <= doc.lineAt(end).number; number++) {
        const { from, text } = doc.line(number);
        const [margin] = text.match(/^[ \t\u00a0]*/);
        const insert = margin.replaceAll("\u00a0", " ").replace(/ {0,3}\t| {4}/g, INDENT);
        if (insert !== margin) changes.set(number, { from, to: from + margin.length, insert });
      }
    });
    return changes.size ? [change, { changes: [...changes.values()], sequential: true }] : change;
  });

  let isTabbing = false;
  addEventListener("keydown", (event) => (isTabbing = event.key === "Tab"), true);
  for (const type of ["keyup", "pointerdown"]) addEventListener(type, () => (isTabbing = false), true);

  // Tab moves on after Escape, and for a reader who tabbed in and has pressed nothing else.
  function tabKey() {
    let movesOn = false;
    const unlessLeaving = (command) => (view) => !movesOn && command(view);
    return [
      EditorView.domEventObservers({
        focus: () => (movesOn = isTabbing),
        pointerdown: () => (movesOn = false),
        keydown({ key }) {
          if (key !== "Tab" && !MODIFIERS.includes(key)) movesOn = key === "Escape";
        },
      }),
      CodeMirror.keymap.of([
        { key: "Tab", run: unlessLeaving(CodeMirror.indentMore), shift: unlessLeaving(CodeMirror.indentLess) },
      ]),
    ];
  }

  // iOS zooms in on a field with small text, unless the page has a maximum scale just then.
  const viewport = document.querySelector('meta[name="viewport"]');
  const freeScale = viewport.content;
  function holdScale(isHeld) {
    if (!CSS.supports("-webkit-touch-callout", "none")) return;
    viewport.content = freeScale + (isHeld ? ", maximum-scale=1" : "");
  }
  const steadyScale = EditorView.domEventObservers({
    pointerdown: () => holdScale(true),
    focus: () => holdScale(true),
    pointercancel: () => holdScale(false),
    blur: () => holdScale(false),
  });

  // `attributes` name the textbox, and `covered()` gives the pixels that bars hide at each edge.
  return (parent, { code, attributes, covered, onEdit, onRun }) => {
    const run = () => (onRun(), true);
    const view = new EditorView({
      parent,
      doc: code,
      extensions: [
        CodeMirror.pythonLanguage,
        CodeMirror.syntaxHighlighting(colours),
        CodeMirror.lineNumbers(),
        CodeMirror.highlightSpecialChars(),
        CodeMirror.bracketMatching(),
        CodeMirror.history(),
        CodeMirror.indentUnit.of(INDENT),
        CodeMirror.indentOnInput(),
        CodeMirror.keymap.of(["Mod-Enter", "Ctrl-Enter", "Shift-Enter"].map((key) => ({ key, run }))),
        tabKey(),
        CodeMirror.keymap.of([...CodeMirror.defaultKeymap, ...CodeMirror.historyKeymap]),
        blamedLine,
        spacesOnly,
        steadyScale,
        EditorView.scrollMargins.of(covered),
        EditorView.contentAttributes.of({ ...attributes, tabindex: 0 }),
        // CodeMirror only guesses the height of lines that it has not yet had on screen.
        EditorView.editorAttributes.compute(["doc"], ({ doc }) => ({ class: "highlight", style: `--lines: ${doc.lines}` })),
        EditorView.updateListener.of(({ transactions }) => {
          if (transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote))) onEdit();
        }),
      ],
    });

    function focus() {
      holdScale(true);
      view.focus();
    }

    return {
      get code() {
        return view.state.doc.toString();
      },

      // One step of undo, which is not reported as the reader's edit.
      replace(insert) {
        view.dispatch({
          changes: { from: 0, to: view.state.doc.length, insert },
          annotations: [Transaction.remote.of(true), CodeMirror.isolateHistory.of("full")],
        });
      },

      press(command) {
        focus();
        CodeMirror[command](view);
      },

      type(text) {
        focus();
        view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.type" });
      },

      // Marks a line, or with null none, until the next edit.
      blame: (number) => view.dispatch({ effects: blame.of(number) }),

      goTo(number) {
        const { from, text } = lineOf(view.state, number);
        const anchor = from + text.length - text.trimStart().length;
        view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
        focus();
      },
    };
  };
})();
