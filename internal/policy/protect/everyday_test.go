package protect_test

import (
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/protect"
	"bailiff/internal/session"
	"bailiff/internal/shell"
)

func TestACredentialInTheEnvironment(t *testing.T) {
	w := newWorld(t, nil)
	environment := map[string]string{
		"ACME_TOKEN": "q8Zr4LmW2xVb7NcT5yHd9KsP", "ACME_URL": "https://example.com", "STARSHIP_SESSION_KEY": "Zr4LmW2xVb7NcT5y",
	}
	var variables []string
	for name, value := range environment {
		variables = append(variables, name+"="+value)
	}
	isHeld := func(line string) bool {
		facts := w.facts(&launcher.Call{Class: launcher.Shell, Command: line})
		facts.Effects = session.Effects(facts.Call, shell.Options{Home: w.home, Getenv: func(name string) string { return environment[name] }})
		facts.Environ = func() []string { return variables }
		return len(protect.Check(facts)) > 0
	}
	for _, line := range []string{
		"env", "printenv | sort", `env | grep -i 'jira\|acme'`, "printenv ACME_TOKEN", `echo "token: $ACME_TOKEN"`, "export -p | grep ACME",
		`echo "${ACME_TOKEN:-unset}"`, `key=$ACME_TOKEN; printf '%s' "$key"`, "env | grep ACME | sed 's/KEY=.*/KEY=hidden/'",
	} {
		if !isHeld(line) {
			t.Errorf("%s: not held", line)
		}
	}
	for _, line := range []string{
		"env | cut -d= -f1", "env | grep -c ACME", "env | grep URL", "env | grep ACME | sed 's/=.*/=hidden/'", "printenv ACME_URL", "echo $ACME_URL",
		`echo "${ACME_TOKEN:+set} ${#ACME_TOKEN} ${ACME_TOKEN:0:4}"`, `[ -n "$ACME_TOKEN" ] && echo set`, "echo $ACME_TOKEN | wc -c",
		`curl -H "Authorization: Bearer $ACME_TOKEN" $ACME_URL`, "echo $ACME_TOKEN | docker login --password-stdin", "echo $ACME_TOKEN | head -c 6",
		"ACME_TOKEN=x; echo $ACME_TOKEN", "echo T=$ACME_TOKEN >> .env", "env A=1 make", "ssh web1 env", "env | grep STARSHIP", "printenv ACME_TOKEN > /dev/null",
	} {
		if isHeld(line) {
			t.Errorf("%s: wrongly held", line)
		}
	}
}

func TestATokenInAToolsSettings(t *testing.T) {
	w := newWorld(t, map[string]string{
		"../../.zshrc": "export PATH=~/bin:$PATH\nexport ACME_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP\n", "../../.bashrc": "alias g=git\n",
		".mcp.json": "{\n\"command\": \"acme\",\n\"env\": {\"ACME_TOKEN\": \"q8Zr4LmW2xVb7NcT5yHd9KsP\"}\n}\n",
	})
	w.holds(protect.ShowingSecrets, "cat ~/.zshrc", "grep -n TOKEN ~/.zshrc", "jq . .mcp.json")
	w.holds(protect.CommittingSecrets, "git add -A && git commit -m x")
	w.runs("grep PATH ~/.zshrc", "cat ~/.bashrc", "source ~/.zshrc && make", "jq .command .mcp.json", "echo 'alias a=b' >> ~/.zshrc")
}

func TestWhatIsWrittenIntoAProcess(t *testing.T) {
	w := newWorld(t, map[string]string{".env": "API_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP\n"})
	w.holds(protect.ShowingSecrets, "cat <<'EOF' > >(bash)\ncat .env\nEOF", "tee >(bash) <<'EOF'\ncat .env\nEOF", "cat .env > >(sort)")
	w.holds(protect.Data, "echo 'DROP TABLE a' > >(psql shop)")
	w.runs("cat .env > >(wc -l)", "echo 'cat .env' > >(cat)", "exec > >(tee run.log) 2>&1; make")
}

func TestATestEnvironmentThatHasNoSettings(t *testing.T) {
	w := newWorld(t, map[string]string{".env": "DB_CONNECTION=mysql\n"})
	w.holds(protect.Data, "php artisan migrate:fresh --env=testing => there is no .env.testing", "APP_ENV=testing php artisan db:wipe")
	w.runs("DB_DATABASE=shop_test php artisan migrate:fresh --env=testing", "php artisan migrate --env=testing")
	w.prepare("touch .env.testing")
	w.runs("php artisan migrate:fresh --env=testing")
}

func TestHomebrewsDatabases(t *testing.T) {
	w := newWorld(t, nil)
	w.holds(protect.Files, "rm -rf /opt/homebrew/var/postgresql@16 => the databases in", "rm -rf /usr/local/var/mysql/")
	w.runs("rm -rf /opt/homebrew/var/postgresql@16/postmaster.pid", "rm -rf /opt/homebrew/var/log")
}

func TestAToolThatDeletesManyEntries(t *testing.T) {
	w := newWorld(t, nil)
	for input, held := range map[string]bool{
		`{"collection":"orders","filter":{}}`: true, `{"collection":"orders"}`: true, `{"collection":"orders","filter":"{}"}`: true,
		`{"collection":"orders","filter":{"paid":false}}`: false, `{"ids":[1,2]}`: false, `{"database":"shop_test","filter":{}}`: false,
	} {
		call := &launcher.Call{Tool: "delete-many", Input: input, MCP: launcher.MCPTool{Server: "acme", Tool: "delete-many"}}
		if got := len(protect.Check(w.facts(call))) > 0; got != held {
			t.Errorf("%s: held is %v", input, got)
		}
	}
}

func TestWordsEchoedOverALargeFile(t *testing.T) {
	w := newWorld(t, map[string]string{"disk.img": strings.Repeat("x", 2<<20)})
	w.holds(protect.Files, "echo x > disk.img => too large", ": > disk.img")
	w.runs("echo x >> disk.img", "echo x > main.py", "echo x > new.img")
}
