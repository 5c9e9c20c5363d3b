import { parseWordSet } from '../../core/text/strings.ts';
import type { LanguageApi, ModuleImport } from './api.ts';
import { listElements, type NameReference, type ScriptSyntax, type SyntaxNode } from './syntax.ts';

const MODELED_MODULES = parseWordSet(`
  assert async_hooks axios buffer child_process console crypto events execa fs fs-extra http https module net node-fetch os path
  perf_hooks process querystring readline stream string_decoder test timers tls tty url util vm zlib`);

const normalizeModuleName = (module: string): string => module.replace(/^node:|\/promises$/g, '');

/** Returns the module that `reference` imports, and the nodes that name its bindings. */
function findImport({
  name,
  nodes,
  start,
  end,
  args,
}: NameReference): { module: string; bindings: SyntaxNode[] } | undefined {
  if (args && (name === 'require' || name === 'import')) {
    const module = args[0]?.length === 1 ? args[0][0]?.content : undefined;
    const operatorIndex = start - (nodes[start - 1]?.text === 'await' ? 2 : 1);
    const isBinding =
      nodes[operatorIndex]?.text === '=' && (nodes[end + 1]?.text !== '.' || nodes[end + 2]?.text === 'promises');
    return module === undefined
      ? undefined
      : { module, bindings: isBinding ? nodes.slice(operatorIndex - 1, operatorIndex) : [] };
  }
  if ((name !== 'import' && name !== 'export') || nodes[end]?.text === 'type') return undefined;
  const clause = nodes.slice(end, end + 8);
  const moduleIndex = clause.findIndex(
    ({ type }, index) => type === 'string' && (clause[index - 1]?.text ?? 'from') === 'from',
  );
  const module = clause[moduleIndex]?.content;
  return module === undefined ? undefined : { module, bindings: clause.slice(0, Math.max(0, moduleIndex - 1)) };
}

function collectImports({ references }: ScriptSyntax): ReturnType<LanguageApi['collectImports']> {
  const imports: ModuleImport[] = [];
  const aliases = new Map<string, string>();
  for (const reference of references) {
    const { name, nodes, start, offset, args } = reference;
    if (name.endsWith('promisify') && nodes[start - 1]?.text === '=') {
      const [root = '', ...rest] = args?.[0]?.map(({ text }) => text) ?? [];
      aliases.set(nodes[start - 2]?.text ?? '', (aliases.get(root) ?? root) + rest.join(''));
    }
    const declaration = findImport(reference);
    if (!declaration) continue;
    const module = normalizeModuleName(declaration.module);
    imports.push({ module, offset });
    for (const binding of declaration.bindings) {
      if (binding.type === 'name' && binding.text !== 'as') aliases.set(binding.text, module);
      for (const element of listElements(binding)) {
        aliases.set(element.at(-1)?.text ?? '', `${module}.${element[0]?.text ?? ''}`);
      }
    }
  }
  return { imports, aliases };
}

export const JAVASCRIPT_API: LanguageApi = {
  calls: [
    [
      /^(?:child_process|shelljs)\.exec$|(?:^|\.)(?:execSync|execaCommand(?:Sync)?)$|^(?:(?:zx|bun|Bun|execa)\.)?\$$/,
      'command',
    ],
    [/(?:^|\.)(?:execFile|spawn|execa)(?:Sync)?$|^(?:cross-spawn|child_process\.fork|Deno\.Command)$/, 'program'],
    [
      /^(?:(?:globalThis\.|node-)?fetch|WebSocket|EventSource|got|axios(?:\.(?:get|post|put|patch|delete|request))?)$/,
      'address',
    ],
    [/^(?:https?\.(?:get|request)|dns\.(?:lookup|resolve\w*))$|^\.request$/, 'address'],
    [/^(?:net|tls)\.(?:connect|createConnection)$/, 'second-address'],
    [
      /(?:^|\.)(?:(?:writeFile|appendFile|writeTextFile|outputFile|writeJson)(?:Sync)?|createWriteStream)$|^Bun\.write$/,
      'path',
    ],
    [/^(?:fs(?:-extra)?(?:\.promises)?|Deno|)\.(?:mkdir|rm|rmdir|unlink|remove|chmod|chown|truncate)Sync$/, 'path'],
    [/^(?:fs(?:-extra)?(?:\.promises)?|Deno)\.(?:mkdir|rm|rmdir|unlink|remove|chmod|chown|truncate)$/, 'path'],
    [/^(?:fs(?:-extra)?(?:\.promises)?|Deno)\.(?:rename|copyFile|cp|copy|move|symlink|link)(?:Sync)?$/, 'second-path'],
    [/^fs(?:\.promises)?\.open(?:Sync)?$/, 'open'],
    [/^(?:eval|Function|vm\.(?:run\w+|Script|compileFunction))$/, 'evaluation'],
    [/^(?:require|import|process\.getBuiltinModule)$/, 'import'],
  ],
  environment: /^(?:(?:globalThis\.)?process|Bun|Deno|import\.meta)\.env(?:\.([\w$]+)|$)/,
  privilegedObject: /^(?:process|global(?:This)?|child_process|fs|https?|net|Bun|Deno)$/,
  environmentGetter: /^get$/,
  messageFunction: /^(?:console\.\w+|process\.std\w+\.write|\w*Error|log\w*(?:\.\w+)?)$|\.(?:startsWith|includes)$/,
  collectImports,
  isModeledModule: (module) => MODELED_MODULES.has(normalizeModuleName(module).split('/', 1).join()),
};
