package protect_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/protect"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/testkit"
)

const token = "q8Zr4LmW2xVb7NcT5yHd9KsP"

// variables returns an environment with a credential of one line and another of several.
func (w world) variables() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "ACME_URL=https://example.com", "ACME_TOKEN=" + token, "TERM=xterm",
		"SIGNING=-----BEGIN PRIVATE KEY-----\n" + token + "\n-----END PRIVATE KEY-----",
	}
}

// checkIn checks a line that would run in that environment. One that starts with "PS " is PowerShell's.
func (w world) checkIn(line string) []protect.Loss {
	call := &launcher.Call{Class: launcher.Shell, Command: line}
	if rest, isPowerShell := strings.CutPrefix(line, "PS "); isPowerShell {
		call.Command, call.Dialect = rest, launcher.PowerShell
	}
	getenv := func(name string) string {
		for _, variable := range w.variables() {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}
	facts := w.facts(call)
	facts.Effects, facts.Environ = session.Effects(call, shell.Options{Home: w.home, Getenv: getenv}), w.variables
	return protect.Check(facts)
}

// printed really runs a line that only prints.
func (w world) printed(line string) string {
	cmd := exec.Command("bash", "-c", line)
	cmd.Dir, cmd.Env = w.project, w.variables()
	out, _ := cmd.CombinedOutput() // grep and diff fail to say no
	return string(out)
}

func withSettings(t *testing.T) world {
	const zshrc = "# my shell\nexport EDITOR=vi\nalias g=git\nalias a=\"curl -H 'Authorization: Bearer " + token + "' example.com\"\nalias l=ls\n"
	return newWorld(t, map[string]string{
		"../../.zshrc": zshrc, "../../.zshrc.bak": strings.Replace(zshrc, "=vi", "=ed", 1),
		".env":      "PORT=3000\nAPI_TOKEN=`" + token + "`\n# " + token + "\nKEY=\"-----BEGIN PRIVATE KEY-----\n" + token + "\nAb==\n-----END PRIVATE KEY-----\"\nDEBUG=1\n",
		".mcp.json": "{\"mcpServers\": {\"a\": {\n  \"command\": \"x\",\n  \"env\": {\"ACME_TOKEN\": \"" + token + "\"}\n}}}\n",
	})
}

func TestALineIsRefusedOnlyIfItReallyShowsTheCredential(t *testing.T) {
	w := withSettings(t)
	for _, line := range []string{
		"env", "env -u TERM", "env A=1", "set", "declare -p ACME_TOKEN", "env | grep PATH", "env | grep = | sort | head -1",
		"env | grep ^[AT] | sort -r | head -2",
		"env -i TERM=a /usr/bin/env", "env -i A=$ACME_TOKEN /usr/bin/env", "env -u ACME_TOKEN -u SIGNING printenv", "unset ACME_TOKEN SIGNING; env",
		"ACME_TOKEN=x env | grep ACME", "ACME_TOKEN=$ACME_TOKEN env | grep ACME", "printenv ACME_TOKEN | tail -c 5",
		"env | awk -F= '$1 ~ /PATH/'", "env | awk -F= '$1 ~ /ACME/'", `env | awk -F= '/ACME/ {print $1, substr($2,1,4)}'`,
		`env | grep ACME | while IFS='=' read -r name value; do echo "$name"; done`, `env | while IFS='=' read -r name value; do echo "$value"; done`,
		"tail -n +5 ~/.zshrc", "tail -n +4 ~/.zshrc", "awk 'NR<=3' ~/.zshrc", "awk 'NR==1 {print} NR==4' ~/.zshrc", `sed 's/"//g' ~/.zshrc`,
		"grep -o 'Bearer [^ ]*' ~/.zshrc", "diff ~/.zshrc.bak ~/.zshrc", "diff -u ~/.zshrc.bak ~/.zshrc", "cat ~/.zshrc.bak", "grep TOKEN .env",
	} {
		if isHeld, shows := len(w.checkIn(line)) > 0, strings.Contains(w.printed(line), token); isHeld != shows {
			t.Errorf("%s: refused is %v, but it shows the credential is %v", line, isHeld, shows)
		}
	}
}

func TestOtherLanguagesPrintTheEnvironment(t *testing.T) {
	w := withSettings(t)
	const python = `python3 -c "import os; `
	for line, held := range map[string]bool{
		"env | grep ACME | head -1":   true, // the order is not known
		python + `print(os.environ)"`: true, python + `print(os.getenv('ACME_TOKEN'))"`: true, "node -p process.env.ACME_TOKEN": true,
		python + `print(list(os.environ), os.environ['TERM'])"`: false, python + `[print(name) for name in os.environ]"`: false,
		python + `print(len(os.environ['ACME_TOKEN']))"`: false, `node -p "process.env.ACME_TOKEN ? 'set' : 'unset'"`: false,
		"PS $env:ACME_TOKEN": true, "PS gci env:ACME*": true, "PS gci env:TERM*": false, "PS gci env: | Select-Object Name": false,
		"PS Get-Item env:* -Exclude ACME_TOKEN,SIGNING": false, "PS [bool]$env:ACME_TOKEN": false, "PS $env:ACME_TOKEN.Substring(0,4)": false,
		"jq '.mcpServers[].command' .mcp.json": false, "jq '.mcpServers[].env' .mcp.json": true,
		"jq 'del(.mcpServers[].env)' .mcp.json": false, "jq 'del(.mcpServers[].command)' .mcp.json": true, "dotenv list": true, "glow .env": true,
	} {
		if losses := w.checkIn(line); len(losses) > 0 != held {
			t.Errorf("%s: got %+v", line, losses)
		}
	}
}

func TestARefusalNamesACommandThatShowsTheRest(t *testing.T) {
	w := withSettings(t)
	for line, rest := range map[string]string{
		"env": "ACME_URL=https://example.com", "cat ~/.zshrc": "alias a=[masked]\nalias l=ls", "cat .env": "PORT=3000\nAPI_TOKEN=[masked]",
		"cat .mcp.json": `"command": "x"`,
	} {
		offer := regexp.MustCompile("run `([^`]*)`").FindStringSubmatch(w.checkIn(line)[0].Advice)[1]
		if out := w.printed(offer); len(w.checkIn(offer)) > 0 || strings.Contains(out, token) || !strings.Contains(out, rest) {
			t.Errorf("%s is met by %+v, and prints %q", offer, w.checkIn(offer), out)
		}
	}
}

// drawn returns made-up characters that look as a service's do. They are drawn here so that this file holds no such token.
func drawn(n int) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789"
	random, text := rand.New(rand.NewPCG(1, uint64(n))), make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestAKeyInSourceCode(t *testing.T) {
	const begin, end, commit = "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "git add -A && git commit -m x"
	awsID, github := "AKIA"+strings.ToUpper(drawn(16)), "ghp_"+drawn(36)
	w := newWorld(t, map[string]string{"old.py": "TOKEN = 'npm_" + drawn(37) + "'"})
	w.prepare(commit)
	for _, c := range []struct{ name, text, says string }{
		{"config.py", "import os\nTOKEN = '" + github + "'", "a GitHub token in config.py:2"},
		{"s3.js", "new S3({accessKeyId: '" + awsID + "',\n secretAccessKey: '" + drawn(40) + "'})", "an AWS key in s3.js:2"},
		{"sign.go", "const key = `" + begin + "\n" + drawn(64) + "\n" + end + "`", "a private key in sign.go"},
		{"account.json", `{"private_key": "` + begin + `\n` + drawn(64) + `\n` + end + `\n"}`, "a private key"},

		{"sign_test.go", begin + "\n" + drawn(64) + "\n" + end, ""},
		{"examples/app.py", github, ""},
		{"pem.py", "text.replace('" + begin + "', '').replace('" + end + "', '')", ""},
		{"README.md", "ghp_" + strings.Repeat("x", 36) + " AKIAIOSFODNN7EXAMPLE " + drawn(40), ""},
		{"links.md", "https://example.com/a?X-Amz-Credential=" + awsID + "%2F", ""},
		{"firebase.js", "apiKey: 'AIza" + drawn(35) + "'", ""},
		{"moved.py", "TOKEN = 'npm_" + drawn(37) + "'", ""},
	} {
		testkit.WriteFiles(t, w.project, map[string]string{c.name: c.text})
		if c.says == "" {
			w.runs(commit)
		} else {
			w.holds(protect.CommittingSecrets, commit+" => "+c.says)
			w.runs("git commit -m x main.py")
		}
		w.prepare("rm " + c.name)
	}
}

func TestTakingACredentialFileOutOfGit(t *testing.T) {
	w := newWorld(t, map[string]string{".env": "API_TOKEN=" + token})
	w.holds(protect.CommittingSecrets, "git add -f .env && git commit -m x")
	w.prepare("git add -f .env && git commit -qm oops && git rm -q --cached .env")
	w.runs("git commit -m 'Stop tracking .env'", "git add -A && git commit -m 'Stop tracking .env'")
}
