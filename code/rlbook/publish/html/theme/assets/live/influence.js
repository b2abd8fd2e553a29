// Which edits may change a block's result. It must know before Python is loaded, so it goes
// by names alone, and may name a block that present/live/needs.py then finds no need for.
const liveInfluence = (() => {
  const SHARED = "*"; // as in present/live/blocks.py
  const DEFINITIONS = ["FunctionDefinition", "ClassDefinition", "DecoratedStatement"];
  const known = new WeakMap();

  function variablesIn(node, found = []) {
    if (node.name === "VariableName") found.push(node);
    for (let child = node.firstChild; child; child = child.nextSibling) variablesIn(child, found);
    return found;
  }

  // Whether this is where a name gets its value, without regard to any earlier one.
  function isTarget(node, textOf) {
    const { parent } = node;
    const precedes = (type) => parent.getChildren(type).some((mark) => mark.from >= node.to);
    if (parent.name === "ParamList") return node.prevSibling?.name !== "AssignOp";
    if (parent.name === "ForStatement") return precedes("in");
    if (parent.name !== "AssignStatement") return [...DEFINITIONS, "ImportStatement"].includes(parent.name);
    const uses = variablesIn(parent).filter((other) => textOf(other) === textOf(node));
    return precedes("AssignOp") && uses.length === 1;
  }

  // What code takes from earlier blocks, imports, assigns, and handles in a way that may alter it.
  function namesIn(code) {
    const [reads, imports, assigns, handles] = [new Set(), new Set(), new Set(), new Set()];
    const textOf = (node) => code.slice(node.from, node.to);
    const script = CodeMirror.pythonLanguage.parser.parse(code).topNode;
    for (let statement = script.firstChild; statement; statement = statement.nextSibling) {
      const isDefinition = DEFINITIONS.includes(statement.name);
      const local = new Set();
      for (const node of variablesIn(statement)) {
        const name = textOf(node);
        if (node.parent.name === "ArgList" && node.nextSibling?.name === "AssignOp") continue;
        if (isTarget(node, textOf)) {
          const isGlobal = isDefinition ? !local.size : node.parent.name !== "ParamList";
          if (isGlobal) (statement.name === "ImportStatement" ? imports : assigns).add(name);
          local.add(name);
        } else {
          if (![local, imports, assigns].some((own) => own.has(name))) reads.add(name);
          if (!isDefinition && node.parent.name !== "CallExpression") handles.add(name);
        }
      }
    }
    return { reads, imports, assigns, handles };
  }

  // `key` holds the last answer, so that a keystroke parses only its own block.
  function remembered(key, code) {
    if (known.get(key)?.code !== code) known.set(key, { code, ...namesIn(code) });
    return known.get(key);
  }

  // The ids of the edited blocks, other than this one, in the page's order.
  return (blocks, block, edits) => {
    const isEdited = (other) => other !== block && Object.hasOwn(edits, other.id);
    if (!blocks.some(isEdited)) return [];
    const now = (other) => remembered(other, Object.hasOwn(edits, other.id) ? edits[other.id] : other.source);
    const last = blocks.find((other) => block.experiment && other.id === block.experiment) ?? block;
    const earlier = blocks.slice(0, blocks.indexOf(last)).filter((other) => other.kind !== "listing");
    const imported = new Set([...earlier, last].flatMap((other) => [...now(other).imports]));
    const wanted = new Set([SHARED, ...now(last).reads]);
    const needed = new Set([last]);
    for (const other of earlier.reverse()) {
      const shipped = remembered(other.changes, other.source);
      const altered = [...other.changes.flat(), ...(isEdited(other) ? now(other).handles : [])];
      const changed = [...altered.filter((name) => !imported.has(name)), ...shipped.assigns, ...now(other).assigns];
      if (!changed.some((name) => wanted.has(name))) continue;
      needed.add(other);
      for (const name of now(other).reads) wanted.add(name);
    }
    return blocks.filter((other) => isEdited(other) && (other.kind === "listing" || needed.has(other))).map(({ id }) => id);
  };
})();
