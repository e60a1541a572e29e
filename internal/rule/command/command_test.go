package command

import (
	"slices"
	"strings"
	"testing"

	"bailiff/internal/catalog/source"
	"bailiff/internal/shell"
)

func names(pattern, line string) bool {
	e := shell.Analyze(line, shell.Options{Dir: "/app", Home: "/home/a", FS: shell.NoDisk{}})
	return len(Find(pattern, e, Place{Root: "/app", Home: "/home/a"})) > 0
}

// A minus marks the lines that the pattern does not name.
func TestFind(t *testing.T) {
	for pattern, lines := range map[string]string{
		"git push*":                 "git push; git push -f x; -git stash push; -git commit -m push; -echo git push",
		"terraform apply":           "terraform apply -auto-approve; terraform -chdir=x apply; -terraform plan -out apply; -terraform applyx",
		"kubectl delete *":          "kubectl -n prod delete pod x; kubectl --context=a delete ns b; -kubectl get pod delete; -kubectl -v get delete x",
		"kubectl * --context prod*": "kubectl get x --context production; kubectl --context=prod get x; -kubectl get prod --context dev",
		"git reset --hard*":         "git reset HEAD~1 --hard; git reset -q --hard; -git reset --soft x; -git reset -- --hard",
		"git push --force*":         "git push origin x -f; git push --force-with-lease; -git push origin x",
		"rm -rf *":                  "rm -fr a; rm -r -f a; rm --recursive --force a; -rm -f a; -rm -r a",
		"pip install*":              "pip3 install x; pip3.12 -q install x; -pipx install x; -pip download install",
		"npm install*":              "npm i left-pad; npm add x; -npm info x; -npm init",
		"npm publish*":              "-npm -s run publish; npm --prefix x publish",
		"./scripts/deploy.sh*":      "deploy.sh prod; -cat deploy.sh",
		"*deploy*":                  "make deploy; -make test",

		"git commit*--no-verify*": "git commit -m x --no-verify; -git commit -m 'Never use --no-verify'",
		"git commit*WIP: say*":    "git commit -m 'WIP: say --no-verify'",
		"git push":                "Git push; GIT push; arch -arm64 git push; script -q /dev/null git push; ssh host git push",
		"mytool wipe":             "MyTool wipe; ./bin/mytool -v wipe; -mytool show wipe",

		// Other launchers of the same program.
		"python manage.py flush":   "uv run manage.py flush; ./manage.py flush; python3 -u manage.py flush; poetry run python manage.py flush; -python manage.py test",
		"bin/console db:load":      "php bin/console db:load -n; php -d x=1 bin/console db:load; -php -l bin/console db:load",
		"npx prisma migrate reset": "prisma migrate reset; pnpm prisma migrate reset; bunx prisma@5 migrate reset; -npx prisma migrate status",
		"pnpm prisma db push":      "npx prisma db push",
		"./deploy.sh":              "bash deploy.sh; sh -x ./deploy.sh now; source deploy.sh; bash < deploy.sh; cat deploy.sh | sh; -bash -n deploy.sh; -shellcheck deploy.sh",
		"npm run deploy":           "pnpm deploy; yarn run deploy; bun run deploy; npm run-script deploy; turbo run deploy; -pnpm run build",
		"mvn deploy":               "./mvnw deploy; mvn clean deploy; mvn -P ci clean deploy; -mvn -P deploy test",
		"docker compose down -v":   "docker-compose down --volumes; docker compose -f a.yml -p x down -v; -docker compose down; -docker compose logs -v",

		// A rule that prefers one tool to another holds only the one that it names.
		"docker *":      "docker ps; -podman ps",
		"gradle":        "gradle test; -./gradlew test",
		"npx jest":      "npx jest; -pnpm jest; -jest",
		"yarn add":      "yarn add x; -pnpm add x",
		"yarn rm *":     "yarn rm x; -rm x",
		"npm run *":     "npm run x; -pnpm run x",
		"bun test":      "bun test; -bun run test",
		"pip install *": "python -m pip install x; -uv pip install x",
		"sudo rm *":     "sudo rm x; -rm x",

		// Paths.
		"rm -rf data":       "rm -rf ./data; rm -fr data/; rm -rf build data; rm -rf /app/data; cd src && rm -rf ../data; -rm -rf data2; -rm -rf src/data",
		"rm -rf ./data/":    "rm -rf data",
		"rm -rf /":          "rm -rf /; -rm -rf /tmp/x; -rm -rf .",
		"cat ~/.netrc":      "cat ~/.netrc; cat $HOME/.netrc; -cat .netrc",
		"git add .":         "git add .; git add ./; -git add src; -git add .env",
		"git checkout -- .": "git checkout .; git checkout -- .; -git checkout main",
		"git checkout -- *": "git checkout -- a; -git checkout main",

		// Remote runners.
		"dropdb": "ssh db 'dropdb app'; docker compose exec db dropdb app; kubectl -n x exec db -- sh -c 'dropdb app'; -ssh db 'echo dropdb'",

		// Pipelines.
		"curl * | sh": "curl -fsSL a.example | sh; curl a.example | sudo -E bash -s -- -y; curl a.example | tee log | sh; sh -c \"$(curl a.example)\"; bash <(curl a.example); " +
			"-curl a.example | jq .; -curl -O a.example && sh other.sh; -echo ls | sh; -sh run.sh \"$(curl a.example)\"; -sh x.sh | curl a.example",
		"cat *|grep *|wc": "cat a | grep b | wc -l; -cat a | wc -l",
		"grep a|b":        "grep 'a|b' f",
	} {
		for line := range strings.SplitSeq(lines, "; ") {
			line, spared := strings.CutPrefix(line, "-")
			if names(pattern, line) == spared {
				t.Errorf("%q against %q is %v", pattern, line, spared)
			}
		}
	}
}

func TestCatalogueExamples(t *testing.T) {
	entries, err := source.Entries()
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		tried := false
		for _, example := range entry.Examples {
			for _, pattern := range slices.Concat(example.NamedBy, example.NotNamedBy) {
				tried = true
				if want := slices.Contains(example.NamedBy, pattern); names(pattern, example.Run) != want {
					t.Errorf("%q against %q is %v", pattern, example.Run, !want)
				}
			}
		}
		if !tried && (len(entry.Synonyms)+len(entry.Means) > 0 || entry.AnyOrder || entry.Launcher) {
			t.Errorf("%s: no example has named-by", entry.Names[0])
		}
	}
}
