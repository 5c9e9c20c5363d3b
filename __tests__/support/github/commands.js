/** Parses every workflow command in `log`, in both the `::name::` and the `##[name]` syntax. */
export const parseWorkflowCommands = (log) =>
  log.split(/[\r\n]/).flatMap((line) => {
    const match = /^\s*::([\w-]+) ?(.*?)::(.*)$/s.exec(line) ?? /##\[([\w-]+) ?(.*?)\](.*)$/s.exec(line);
    if (!match) return [];
    const properties = match[2].split(',').filter(Boolean);
    return [{ name: match[1], ...Object.fromEntries(properties.map((pair) => pair.split('='))), message: match[3] }];
  });
