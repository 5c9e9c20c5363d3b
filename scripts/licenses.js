// The licences of the packages in a bundle. ncc's own list misses most of those that it concatenates.
import fs from 'node:fs';
import path from 'node:path';

const PACKAGE_DIRECTORY = /^(?:.*[\\/])?node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENSE_FILE = /^(?:licen[cs]e|copying|notice)/i;

const findPackageDirectory = ({ nameForCondition }) => nameForCondition?.match(PACKAGE_DIRECTORY)?.[0];

function formatNotice(directory) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(directory, 'package.json'), 'utf8'));
  const files = fs.readdirSync(directory).filter((file) => LICENSE_FILE.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  const texts = files
    .sort()
    .map((file) => fs.readFileSync(path.join(directory, file), 'utf8').replaceAll('\r', '').trim());
  return [`=== ${name} ${version} (${license}) ===`, ...texts].join('\n\n');
}

/** The text of licenses.txt, from webpack's statistics. A module that is in no chunk was shaken out, or concatenated. */
export function formatLicenses({ modules }) {
  const bundled = modules.filter(({ chunks }) => chunks?.length > 0).flatMap((module) => module.modules ?? module);
  const directories = new Set(bundled.flatMap((module) => findPackageDirectory(module) ?? []));
  return `${[...new Set([...directories].map(formatNotice))].sort().join('\n\n')}\n`;
}
