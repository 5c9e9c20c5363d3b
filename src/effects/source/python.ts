import { parseWordSet } from '../../core/text/strings.ts';
import { type LanguageApi, type ModuleImport, readStatementTail } from './api.ts';
import { type Expression, type ScriptSyntax, splitExpression } from './syntax.ts';

const MODELED_MODULES = parseWordSet(`
  __future__ abc argparse array ast asyncio base64 binascii bisect calendar codecs collections colorsys concurrent
  configparser contextlib copy csv dataclasses datetime decimal difflib email enum errno fcntl fnmatch fractions
  functools getopt getpass glob gzip hashlib heapq hmac html http httpx importlib inspect io ipaddress itertools json
  locale logging math mimetypes numbers operator os pathlib platform pprint queue random re requests secrets select shlex
  shutil signal socket stat statistics string struct subprocess sys tempfile textwrap threading time tomllib traceback
  types typing unicodedata unittest urllib uuid warnings xml yaml zlib zoneinfo`);

const joinText = (nodes: Expression = []): string => nodes.map(({ text }) => text).join('');

function collectImports({ references }: ScriptSyntax): ReturnType<LanguageApi['collectImports']> {
  const imports: ModuleImport[] = [];
  const aliases = new Map<string, string>();
  let statementEnd = -1;
  for (const reference of references) {
    const { nodes, start, offset } = reference;
    const keyword = nodes[start]?.text;
    if ((keyword !== 'from' && keyword !== 'import') || offset <= statementEnd) continue;
    const tail = readStatementTail(reference);
    const parts = splitExpression(tail, 'import');
    const packageNodes = keyword === 'from' ? parts.at(0) : undefined;
    const names = packageNodes ? parts.at(1) : tail;
    if (!names) continue;
    statementEnd = tail.at(-1)?.offset ?? offset;
    if (packageNodes) imports.push({ module: joinText(packageNodes), offset });
    for (const item of splitExpression(names[0]?.text === '(' ? names[0].children : names, ',')) {
      const [name = '', alias = name] = splitExpression(item, 'as').map((part) => joinText(part));
      if (!packageNodes) imports.push({ module: name, offset });
      aliases.set(alias, packageNodes ? `${joinText(packageNodes)}.${name}` : name);
    }
  }
  return { imports, aliases };
}

export const PYTHON_API: LanguageApi = {
  calls: [
    [/^subprocess\.(?:run|call|check_call|check_output|Popen|get(?:status)?output)$/, 'command'],
    [/^(?:os\.(?:system|popen)|\.(?:system|popen)|pty\.spawn|asyncio\.create_subprocess_shell)$/, 'command'],
    [/^(?:os\.(?:exec[lv]p?e?|posix_spawnp?|startfile)|asyncio\.create_subprocess_exec)$/, 'program'],
    [/^(?:requests|httpx|aiohttp|urllib3)\.(?:request|stream)$/, 'second-address'],
    [/^(?:requests|httpx)\.(?:get|post|put|patch|delete|head)$|\.(?:urlopen|urlretrieve)$/, 'address'],
    [/\.(?:HTTPS?Connection|SMTP(?:_SSL)?|FTP|create_connection|open_connection)$|^webbrowser\.open/, 'address'],
    [/^(?:s|sock\w*|\w*socket|conn\w*|client)?\.connect(?:_ex)?$/, 'address'],
    [/^(?:(?:io|os|codecs|gzip|tarfile)\.)?open$|^zipfile\.ZipFile$/, 'open'],
    [/^os\.(?:remove|unlink|rmdir|mkdir|makedirs|chmod|chown|truncate)$|^shutil\.(?:rmtree|make_archive)$/, 'path'],
    [/\.(?:to_csv|to_excel|savefig|extractall|FileHandler)$/, 'path'],
    [/^os\.(?:rename|replace|symlink|link)$|^shutil\.(?:copy(?:2|file|tree)?|move|unpack_archive)$/, 'second-path'],
    [/\.(?:write_text|write_bytes|touch|mkdir|unlink|rmdir|chmod|symlink_to|open)$/, 'receiver-path'],
    [/^os\.getenvb?$/, 'variable'],
    [/^(?:eval|exec|runpy\.\w+|(?:pickle|marshal)\.loads?)$|\.exec_module$/, 'evaluation'],
    [/^(?:__import__|importlib\.import_module)$/, 'import'],
  ],
  environment: /^(?:os)?\.environb?(?:\.(\w+)|$)/,
  privilegedObject: /^(?:os|subprocess|socket|shutil|requests|builtins|__builtins__|sys\.modules|\w+\.__dict__)$/,
  environmentGetter: /^(?:get|pop|setdefault)$/,
  messageFunction:
    /^(?:print|sys\.exit|sys\.std\w+\.write|\w*(?:Error|Exception)|log\w*\.\w+|re\.\w+)$|\.(?:startswith|ArgumentParser)$/,
  collectImports,
  isModeledModule: (module) => MODELED_MODULES.has(module.split('.', 1).join()),
};
