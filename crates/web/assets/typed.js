// Reading a command as it was typed into the chat.

/** @param {string} text */
const fold = (text) => text.normalize("NFKC").toLowerCase();

/**
 * @param {string} text Such as `/tool retry hint:shorter`, or `/retry shorter`.
 * @param {Command[]} commands
 * @returns {{spec?: Command, values: Record<string, string>, rest: string}} `rest` found no place.
 */
export function readTyped(text, commands) {
  const typed = text.trim().replace(/^[/／]/, "");
  const words = [...typed.matchAll(/\S+/g)];
  const starts = [3, 2, 1]
    .filter((count) => count <= words.length)
    .map((count) => ({
      name: fold(
        words
          .slice(0, count)
          .map(([word]) => word)
          .join(" "),
      ),
      after: typed.slice(words[count]?.index ?? typed.length),
    }));
  const isGroup = (/** @type {string} */ name) =>
    commands.some((it) => it.path.startsWith(`${name} `));
  /** @type {((path: string, name: string) => boolean)[]} */
  const ways = [
    (path, name) => path === name,
    (path, name) => path.endsWith(` ${name}`) && !isGroup(name),
    (path, name) => path === `${name} reply`,
  ];
  for (const fits of ways) {
    for (const { name, after } of starts) {
      const found = commands.filter(({ path }) => fits(fold(path), name));
      if (found.length === 1) return { spec: found[0], ...readOptions(after, found[0]) };
    }
  }
  return { values: {}, rest: fold(typed) };
}

/**
 * A value runs up to the next option's name. Words before the first go to the likeliest option.
 * @param {string} text
 * @param {Command} spec
 */
function readOptions(text, { options }) {
  const typeable = options.filter(({ kind }) => kind.type !== "file");
  const names = [...text.matchAll(/(?<!\S)([\wａ-ｚＡ-Ｚ＿]+)[:：]/g)].filter(([, name]) =>
    typeable.some((it) => it.name === fold(name)),
  );
  /** @type {Record<string, string>} */
  const values = {};
  names.forEach(({ 0: whole, 1: name, index }, place) => {
    const value = text.slice(index + whole.length, names[place + 1]?.index).trim();
    values[fold(name)] = value.replace(/^"([^"]*)"$/, "$1");
  });
  const bare = text.slice(0, names[0]?.index).trim();
  const free = typeable.filter(({ name }) => !(name in values));
  const taker = free.find((it) => it.required) ?? free.find((it) => it.is_asked) ?? free[0];
  if (bare && taker) values[taker.name] = bare;
  return { values, rest: taker ? "" : bare };
}
