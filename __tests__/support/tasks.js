// A Makefile and a justfile, each with edits: a title, whether the edit affects `lint`, and the text before and after.
import * as fc from 'fast-check';

export const MAKEFILE = `# Tasks.
TOOL ?= eslint
FLAGS := --quiet $(MORE)
SITE = public
PARTS = js css
LATER = $(shell echo later)
.PHONY: lint setup docs

lint: setup $(addprefix check-,$(PARTS)) | out ## Lints.
\t@echo $(TOOL) $(FLAGS)

setup:
ifdef CI
\t@echo ci
else
\t@echo setup
endif

check-%:
\t@echo check $*

out:
\t@echo out

build-%:
\t@echo build $*

docs: setup
\t@echo docs $(SITE) $(LATER)
`;

const createAppendEdit = (text) => ['$(LATER)\n', `$(LATER)\n${text}\n`];

export const MAKE_EDITS = [
  ['its recipe', true, '@echo $(TOOL)', '@echo x $(TOOL)'],
  ['a prerequisite', true, 'echo setup', 'echo x'],
  ['an order-only prerequisite', true, 'echo out', 'echo x'],
  ['a pattern rule that it uses', true, 'echo check', 'echo x'],
  ['a conditional', true, 'ifdef CI', 'ifndef CI'],
  ['a variable', true, 'eslint', 'x'],
  ['a variable that a variable uses', true, '# Tasks.', 'MORE = x'],
  ['a variable that is added to', true, ...createAppendEdit('FLAGS += x')],
  ['a variable for the target', true, ...createAppendEdit('lint: TOOL = x')],
  ['a defined variable', true, ...createAppendEdit('define TOOL\nx\nendef')],
  ['a variable with a computed name', true, ...createAppendEdit('T = TO\n$(T)OL = x')],
  ['a further rule for it', true, ...createAppendEdit('lint: docs')],
  ['a rule with a computed name', true, ...createAppendEdit('$(subst x,,lxint): docs')],
  ['a rule with several targets', true, ...createAppendEdit('other lint: docs')],
  ['an evaluated rule', true, ...createAppendEdit('$(eval lint: docs)')],
  ['a rule for the Makefile', true, ...createAppendEdit('Makefile: docs\n\t@echo x')],
  ['a command that runs as the file is read', true, 'LATER =', 'LATER :='],
  ['such a command behind a variable', true, ...createAppendEdit('NOW := $(LATER)')],
  ['such a command in another rule', true, 'docs: setup', 'docs: $(shell echo setup)'],
  ['the shell', true, ...createAppendEdit('SHELL = /bin/echo')],
  ['the path', true, ...createAppendEdit('PATH := bin:$(PATH)')],
  ['an exported variable', true, ...createAppendEdit('export SITE')],
  ['another target', false, 'echo docs', 'echo x'],
  ["another target's prerequisites", false, 'docs: setup', 'docs: out'],
  ['another pattern rule', false, 'echo build', 'echo x'],
  ['another variable', false, 'public', 'x'],
  ['a command that only another target expands', false, 'echo later', 'echo x'],
  ['a new target', false, 'docs\n\nlint:', 'docs new\n\nnew: lint\n\t@echo $(shell echo x)\n\nlint:'],
  ['a variable for another target', false, ...createAppendEdit('docs: TOOL = x')],
  ['a comment', false, '## Lints.', '## Checks.\n\t@# Quietly.'],
  ['spacing', false, 'TOOL ?= eslint', 'TOOL\t?=  eslint\n'],
];

export const JUSTFILE = `# Tasks.
tool := "eslint"
flags := "--quiet " + more
more := ''
site := "public"

# Lints.
lint level=default: setup (check "js") && report
    @echo {{ tool }} {{flags}} {{level}}

default := "1"

setup:
    @echo setup

check part:
    @echo check {{part}}

@report:
    echo report

docs: setup
    @echo docs {{site}} {{ \`echo later\` }}
`;

export const JUST_EDITS = [
  ['its body', true, '@echo {{ tool }}', '@echo x {{ tool }}'],
  ['a dependency', true, 'echo setup', 'echo x'],
  ['a dependency with arguments', true, 'echo check', 'echo x'],
  ['a later dependency', true, 'echo report', 'echo x'],
  ['a new dependency', true, 'setup:\n', 'setup: report\n'],
  ['a variable', true, 'eslint', 'x'],
  ['a variable that a variable uses', true, "''", "'''\nx\n'''"],
  ["a parameter's default", true, '"1"', '"2"'],
  ['a backtick in any variable', true, '"public"', '`echo x`'],
  ['an exported variable', true, 'site :=', 'export site :='],
  ['the shell', true, '# Tasks.', 'set shell := ["echo"]'],
  ['an attribute', true, '# Lints.', '[no-cd]'],
  ['another recipe', false, 'echo docs', 'echo x'],
  ['a backtick in another recipe', false, 'echo later', 'echo x'],
  ['another variable', false, 'public', 'x'],
  ['a new recipe and alias', false, '# Tasks.', 'alias n := new\nnew: lint\n    echo x\n'],
  ['a comment', false, '# Lints.', "# Checks what's new.\n[group('checks')]"],
  ['spacing', false, 'setup:\n    @echo', 'setup :\n\t@echo'],
];

const COUNT = 5;
const INDEXES = Array.from({ length: COUNT }, (_, index) => index);
/** For each index, a subset of the greater indexes, so that the graph is acyclic. */
const edges = fc.tuple(...INDEXES.map((index) => fc.subarray(INDEXES.slice(index + 1))));

function collectReachable(starts, adjacency) {
  const visited = new Set(starts);
  for (const index of visited) for (const successor of adjacency[index]) visited.add(successor);
  return [...visited];
}

/** Tasks `t0`… with variables `v0`…, one of which is `edited`. `matters` is whether `t0` depends on `edited`. */
export const randomTasks = fc
  .record({
    needs: edges,
    includes: edges,
    prints: fc.tuple(...INDEXES.map(() => fc.subarray(INDEXES, { maxLength: 1 }))),
    edited: fc.constantFrom(...INDEXES.flatMap((index) => [`t${index}`, `v${index}`])),
  })
  .map(({ needs, includes, prints, edited }) => {
    const tasks = collectReachable([0], needs);
    const variables = collectReachable(
      tasks.flatMap((index) => prints[index]),
      includes,
    );
    const createFileWriter = (formatVariable, formatReference) => (changedName) => {
      const getValue = (name) => (name === changedName ? 'edited' : name);
      const formatTaskHeader = (index) => `t${index}: ${needs[index].map((successor) => `t${successor}`).join(' ')}`;
      return INDEXES.flatMap((index) => [
        formatVariable(`v${index}`, getValue(`v${index}`), includes[index]),
        `${formatTaskHeader(index)}\n\t@echo ${getValue(`t${index}`)} ${prints[index].map(formatReference).join(' ')}\n`,
      ]).join('\n');
    };
    const formatMakeReference = (index) => `$(v${index})`;
    return {
      edited,
      matters: (edited.startsWith('t') ? tasks : variables).includes(Number(edited[1])),
      makefile: createFileWriter(
        (name, value, used) => `${name} = ${value} ${used.map(formatMakeReference).join(' ')}`,
        formatMakeReference,
      ),
      justfile: createFileWriter(
        (name, value, used) => `${name} := ${[`"${value}"`, ...used.map((index) => `v${index}`)].join(' + ')}`,
        (index) => `{{v${index}}}`,
      ),
    };
  });
