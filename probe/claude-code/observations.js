// Helpers shared by the session observers.

export const NO_BUNDLED_SKILLS = { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1' };

export const createBashCall = (command) => ({ name: 'Bash', input: { command } });

export const listVerdicts = ({ outcomes }) => outcomes.map(({ verdict }) => verdict);

export const sortUniqueValues = (items) => [...new Set(items)].sort();

export const truncateText = (text) =>
  text.length > 300 ? `${text.slice(0, 140)}<<${text.length - 200} more>>${text.slice(-60)}`.toWellFormed() : text;
