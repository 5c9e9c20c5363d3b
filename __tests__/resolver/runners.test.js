import { describe } from '@jest/globals';
import { createStubFiles, testCommands } from '../support/inputs.js';

describe('a task runner whose entire file is an input', () => {
  testCommands(
    {
      ...createStubFiles(
        'a.sh web/Taskfile.yml ci.yml tasks/db.rb tox.ini helpers.py build.gradle src/Main.java .mise/tasks/db/up',
      ),
      'Taskfile.yml': 'tasks:\n  lint:\n    cmds: [./a.sh]\n',
      Rakefile: "require_relative 'tasks/db'\n",
      'noxfile.py': 'import helpers\n',
      gradlew: '#!/bin/sh\n',
      '.pre-commit-config.yaml': 'repos: []\n',
    },
    [
      ['task lint', 'Taskfile.yml a.sh'],
      ['task -d web lint', 'web/Taskfile.yml'],
      ['task -t ci.yml', 'ci.yml'],
      ['bundle exec rake db', 'Rakefile tasks/db.rb'],
      ['uvx tox -e lint', 'tox.ini'],
      ['nox -s lint', 'noxfile.py helpers.py'],
      ['./gradlew check', 'gradlew build.gradle'],
      ['mise run db:up', '.mise/tasks/db/up'],
      ['mise ls', ''],
      ['pre-commit run -a', '.pre-commit-config.yaml'],
    ],
  );
});

describe('composer', () => {
  const scripts = { check: ['@lint', '@php a.php'], lint: 'phpcs', docs: 'true', 'post-install-cmd': 'true' };
  testCommands({ ...createStubFiles('a.php'), 'composer.json': JSON.stringify({ scripts }) }, [
    ['composer check', 'composer.json#check composer.json#lint a.php'],
    ['composer install', 'composer.json#post-install-cmd'],
  ]);
});

describe('a read-only command', () => {
  testCommands(
    {
      ...createStubFiles('bare/HEAD bare/config bare/sub/x plain/config Vagrantfile .hg/hgrc'),
      'rust-toolchain.toml': '[toolchain]\nchannel = "stable"\n',
      'odd/rust-toolchain.toml': '[toolchain]\npath = "/proc/self/cwd"\n',
      '.yarnrc.yml': 'nodeLinker: node-modules\n',
    },
    [
      ['git -C bare status', 'bare/config'],
      ['cd bare/sub && git log', 'bare/config'],
      ['git status; git -C plain status', ''],
      ['vagrant status', 'Vagrantfile'],
      ['hg branch', '.hg/hgrc'],
      ['cd odd && cargo --version', 'odd/rust-toolchain.toml'],
      ['cargo --version; yarn --version', ''],
    ],
  );
});
