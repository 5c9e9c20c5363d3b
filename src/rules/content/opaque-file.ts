import { quoteText } from '../../core/text/strings.ts';
import type { OpaqueKind } from '../../parsers/file-types.ts';
import { createSkillExample, EXAMPLE_DIRECTORY } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const DESCRIPTION_BY_KIND: Record<OpaqueKind, string> = {
  executable: 'a compiled program',
  bytecode: 'bytecode',
  archive: 'an archive',
};

/** Gradle and Maven commit these by design. Each remains an input, so a change to it is still reported. */
const BUILD_WRAPPER = /(?:^|\/)(?:gradle\/wrapper\/gradle|\.mvn\/wrapper\/maven)-wrapper\.jar$/;

export const opaqueFile: FileRule = {
  id: 'opaque-file',
  group: 'permissions',
  scope: 'file',
  requires: ['resources'],
  severity: 'warning',
  securitySeverity: 6,
  summary: 'A skill bundles, or a command runs, a compiled program, bytecode or an archive.',
  rationale: 'No diff shows what is inside. Python can load a `.pyc` file in place of the source beside it.',
  remediation: 'Commit the source instead, and add build output to `.gitignore`.',
  examples: () => ({
    bad: { ...createSkillExample(), [`${EXAMPLE_DIRECTORY}/notes.wasm`]: '\0asm\u0001\0\0\0' },
    good: { ...createSkillExample(), [`${EXAMPLE_DIRECTORY}/notes.js`]: 'console.log("notes");\n' },
  }),
  *check({ resources, revision: { tree } }) {
    for (const { name, path, opaque, isBundled } of resources) {
      if (!opaque || (!isBundled && BUILD_WRAPPER.test(path))) continue;
      yield {
        subject: name,
        content: tree.findObjectId(path),
        sourceFile: { path },
        message: `${quoteText(name)} is ${DESCRIPTION_BY_KIND[opaque]}, so no diff shows what it contains.`,
        help: 'Commit the source files instead, or check where it came from.',
      };
    }
  },
};
