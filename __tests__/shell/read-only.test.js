import { expect, test } from '@jest/globals';
import { analyzeCommand } from '../../src/shell/command-analysis.ts';

/** Template tag that returns one command per line. Replaces `§` with `$`, because `${` would start an interpolation. */
const parseCommandLines = ({ raw }) => raw[0].trim().replaceAll('§', '$').split('\n');

const READ_ONLY_COMMANDS = parseCommandLines`
git status --short
git --no-pager log --oneline -10
git -C web diff --stat HEAD~1
git -c color.ui=false status
git log $(git describe --tags --abbrev=0)..HEAD --oneline
git log $(git describe --tags --abbrev=0 2>/dev/null || echo HEAD~10)..HEAD
git diff $(git merge-base HEAD origin/main)...HEAD
BASE=$(git symbolic-ref refs/remotes/origin/HEAD | sed 's@^refs/remotes/origin/@@'); git diff "$BASE"
git log --author="$(git config user.name)" --since=yesterday
git log @{u}..HEAD
git diff -- '*.ts' *.md
git clean -ndx
git clean -d -n
git branch -avv
git branch --sort=-committerdate --format='%(refname:short)'
git branch --merged main
git tag --sort -v:refname | head -5
git tag -l 'v*'
git config user.name
git config --get remote.origin.url
git remote -v
git stash list
git worktree list
git submodule status
git ls-remote --tags origin
git check-ignore .env
gh pr view
gh pr view $1 --json title,body -q .title
gh pr diff $ARGUMENTS --name-only
gh -R owner/repo issue list
gh auth status
gh api repos/{owner}/{repo}/pulls --paginate --jq '.[].title'
gh api -X GET search/issues -f q=bug
gh api graphql -f query='{ viewer { login } }'
GH_PAGER=cat gh run list --limit 5
kubectl auth can-i get pods
kubectl -n prod get pods -o wide
kubectl config current-context
terraform state list
terraform workspace show
helm env
helm repo list
jj bookmark list
jj git remote list
hg branch
brew --prefix
brew list --versions
dotnet tool list
dotnet --info
docker ps --format '{{.Names}}'
docker compose -f compose.dev.yml ps
aws sts get-caller-identity
aws s3 ls
gcloud config get-value project
gcloud run services list
az account show
node --version
node -v
java -version
python3 -V
php -m
go version
go env GOPATH
cargo metadata --no-deps
npm ls --depth=0
npm run
npm pkg get version
npm view react version
npm config get registry
yarn workspaces list
pip list
just --list
claude plugin validate .
node -p "require('./package.json').version"
bash -n scripts/a.sh
echo "$(git branch --show-current)"
cat x 2>/dev/null || echo none
cat .env.example
grep -q .env .gitignore
test -f .env && echo yes
[ -n "$GITHUB_TOKEN" ] && echo set
[[ -d dist ]] && ls dist
echo "§{API_KEY:+set}"
sed -n '1,20p;/^## /q' CHANGELOG.md
sed 's/a e b/c/' list.txt
sed -E 's/[^/]+$//; s|a|b|g' list.txt
awk -F: '$3 > 100 { print $1 " | " $2 }' list.txt
awk '/^## /{n++} n==1' CHANGELOG.md
jq -r '.env.name' *.json
yq '.version' chart.yaml
find . -name '*.md' -not -path './node_modules/*' | sort | uniq -c
find src -name '*.ts' -exec wc -l {} +
git ls-files | xargs wc -l
timeout 5 /usr/bin/git status
command -v jq
for f in docs/*.md; do head -1 "$f"; done
input=$(cat); dir=$(echo "$input" | jq -r .cwd); printf '%s %s' "§{dir##*/}" "$(git -C "$dir" branch --show-current)"
echo $(( $(date +%s) - $(git log -1 --format=%ct) ))
ls §{CLAUDE_SKILL_DIR}/scripts
printenv SHELL
git describe --tags --always --dirty
git log -1 --pretty=%B | head -n 3
git diff --stat "$(git merge-base main HEAD)"
git rev-list --left-right --count origin/main...HEAD 2>/dev/null || true
gh release view --json tagName --jq .tagName
gh pr list --author @me --state open
glab mr list
kubectl config view --minify -o jsonpath='{..namespace}'
docker image ls --filter dangling=true
gcloud auth list
aws configure list
xcodebuild -list
swift --version 2>&1 | head -1
rustc -V && cargo -V
uv python list
pnpm -r list --depth -1
ls -1t docs/adr | head -5 | sed 's/\.md$//'
grep -rn TODO src --include='*.ts' | wc -l
if [ -f go.mod ]; then head -1 go.mod; else echo none; fi
git status --porcelain | awk '{print $2}' | cut -d/ -f1 | sort -u
`;

const UNPROVEN_COMMANDS = parseCommandLines`
frobnicate list
frobnicate --version
./scripts/status.sh
./bin/git status
ls2
nice -5 ./a ls
timeout $(cat x) ls
yarn show
bun list
mise tree
cpanm list
pytest --version
gh api repos/a/b/issues -f 'title= -X GET'
git log --grep -- $(cat x)
/tmp/git status
§{CLAUDE_PROJECT_DIR}/bin/ls
$TOOL status
make ctx
make -n
npm test
npm test --version
pnpm lint
pytest -v
npx tsc --version
uv run ls
bundle list
python3 -m json.tool package.json
node -p "require('./a.js').version"
node -r ./a.js -v
sh -c ls
bash -n +n a.sh
ls > out.txt
ls >& out.txt
ls <> out.txt
cat < /dev/tcp/example.com/80
echo "$(touch marker)"
cat <(touch marker)
echo §{x:-$(touch marker)}
ls; touch marker
f() { touch marker; }; ls
ls "a
ls *(e:id:)
echo() { git log $1; }; echo --output=x
echo {PATH}>/dev/null; ls
echo $((PATH=0)); ls
[[ 'a[$(touch marker)]' -eq 1 ]]
[[ --output=x =~ .* ]]; git log $BASH_REMATCH
PATH=./bin ls
PATH=./bin; ls
for PATH in ./bin; do ls; done
read PATH; ls
printf -v PATH ./bin; ls
export PATH=./bin; ls
env LD_PRELOAD=./a.so ls
GIT_EXTERNAL_DIFF=./a git diff
GH_HOST=example.com gh pr view
env
set
printenv
printenv GITHUB_TOKEN
echo $GITHUB_TOKEN
x=$GITHUB_TOKEN; echo $x
jq -n env
ps eww
cat .env
cat < .env.local
cat ~/.ssh/id_ed25519
cat ~/.a*/cred*
grep -r token ~
cat /proc/self/environ
gh auth token
gh auth status -t
gh api repos/a/b/issues -f title=x
gh api -X DELETE repos/a/b
gh api -iXPOST repos/a/b
gh api graphql -F query=@q.graphql
gh api https://example.com/x
gh pr view -R example.com/a/b
gh pr view --json title --jq env.HOME
git fetch
git reflog expire --all
gh auth status --show-token
git branch topic
git branch -v topic
git branch --list -d topic
git tag v1
git stash
git config user.name x
git config --unset user.name
git symbolic-ref HEAD refs/heads/x
git clean -fd
git clean -fe n
git clean -n --no-dry-run -f
git log --output=x
git diff --outp x
git grep -Osh x
git -c core.fsmonitor=./a status
git -c diff.external=./a diff
git --git-dir=fake status
git --exec-path=. status
git ls-remote https://example.com/x
git ls-remote --upload-pack=./a .
git log $(cat options)
git log $(echo --output=x)
git log $(git rev-parse --output=x)
x=--output=y; git log $x
git log §{x:---output=y}
git log {--output=x,}
echo --output=x; git log $_
git -C $(cat dir) status
echo --output=x | xargs git log
echo push | xargs -I status git status
sort -o x y
sort *
uniq a b
tree -o x
rg --pre ./a x
find . -delete
find . -exec touch {} +
find . -exec ls {} + -delete
find . -fprintf x %p
sed -i s/a/b/ x
sed -n 'w out' x
sed 's/a/b/w out' x
sed 's/a/id/e' x
sed -n p -e 'e id' x
sed -f a.sed x
awk '{ print > "out" }' x
awk '{ print | "sh" }' x
awk 'BEGIN { system("id") }'
awk '/"/ { print > "x" } /"/' x
awk -f a.awk x
yq -i .a=1 x.yaml
time -o x ls
/usr/bin/time -o x ls
sudo ls
test -v 'a[$(touch marker)]'
x=$(cat f); echo $((x))
x=$(cat f); [[ $x -eq 1 ]]
x=$(cat f); echo §{x@P}
curl https://example.com
dig example.com
kubectl get secrets
kubectl get pods,secrets
kubectl get pods --kubeconfig ./k
kubectl get pods -s example.com
kubectl config view --raw
helm template . --post-renderer ./a
docker -H example.com ps
terraform plan
terraform state rm x
terraform fmt
hg branch topic
hg log --config extensions.a=a.py
npm audit fix
npm view x --registry=https://example.com
npm version patch
go env -w GOFLAGS=x
go list -toolexec ./a -export
aws s3api get-object --bucket a --key b out
aws s3 ls --endpoint-url https://example.com
heroku run ls
git stash show -p --output=x
gh run download 1
gh repo set-default a/b
kubectl auth reconcile -f r.yaml
helm template x ./c --output-dir out
brew bundle list
cargo check
sed -ne '1e id' README.md
awk -v o=x '{printf "%s", $0 >> o}' a
nohup ls
`;

test.each(READ_ONLY_COMMANDS)('%s is read-only', (command) => {
  expect(analyzeCommand(command)).toMatchObject({ isReadOnly: true, dangerousGrade: undefined });
});

test.each(UNPROVEN_COMMANDS)('%s is not provably read-only', (command) => {
  expect(analyzeCommand(command).isReadOnly).toBe(false);
});
