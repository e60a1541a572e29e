package secret

import (
	"strings"
	"testing"
)

// In each text, what is between « and » is the credential.
var carrying = []string{
	"export GITHUB_TOKEN=«ghp_" + strings.Repeat("a1B2", 9) + "» && gh pr list",
	"git clone https://«ghp_" + strings.Repeat("a1B2", 9) + "»@example.com/a/b",
	"use «sk-ant-api03-" + strings.Repeat("Zx9", 12) + "» for it",
	"aws --key-id «AKIA" + "IOSFODNN7EXAMPLE»",
	"aws configure set aws_secret_access_key «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»",
	"PGPASSWORD=«hunter» psql -h db",
	"DB_PASS='«two words»' ./run",
	`API_KEY="«a\"b»" make`,
	"psql postgres://app:«s3c@ret»@db:5432/app",
	`curl -H "Authorization: Bearer «abc.def-123»" https://example.com`,
	`curl -H 'authorization: Basic «dXNlcjpwdw==»' https://example.com`,
	`curl -H 'X-Api-Key: «9f8e7d6c5b»' https://example.com`,
	`curl -H 'Cookie: «sid=1; theme=dark»' https://example.com`,
	"curl -u «admin:letmein» https://example.com",
	"curl 'https://example.com/x?access_token=«abc»&page=2'",
	`curl -d '{"user":"a","password":"«let me in»"}' https://example.com`,
	`curl -d "{\"client_secret\": \"«opensesame»\"}" https://example.com`,
	"mysql -u root -p«hunter2» app",
	"mysql -p'«hunter 2»' app",
	"sshpass -p «hunter» ssh host",
	"docker login -u me -p «hunter» example.com",
	"redis-cli -a «hunter» ping",
	"deploy --token «abcdef» --prod",
	"deploy --api-key=«abcdef»",
	"echo «hunter» | docker login --password-stdin",
	"echo «'hunter'» | sudo -S true",
	"gh secret set DEPLOY --body «abcdef»",
	"npm config set //example.com/:_authToken «npm0aB3cD4eF5»",
	"password: «hunter»",
	"my password is «hunter2!» ok",
	`os.environ["API_TOKEN"] = "«abcdef»"`,
	"Server=db;Pwd=«hunter»;",
	"curl https://hooks.slack.com/services/«T000/B000/XXXX»",
	"jwt «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln» here",
	"-----BEGIN OPENSSH PRIVATE KEY-----«\nb3Blbn\nNzaC1\n»-----END OPENSSH PRIVATE KEY-----",
	"-----BEGIN PRIVATE KEY-----«\ncut short»",

	// A name counts in any spelling.
	"DB_PASSWORD_PROD=«hunter» pytest",
	"PASS=«hunter» ./run",
	"dbPass=«hunter» ./run",
	"MYSQL_PWD=«hunter» mysql",
	"STRIPE_KEY_LIVE=«abcdef» ./run",
	"TOKEN2=«abcdef» ./run",
	"GITHUB_TOKEN_ACME=«Tiger22lily» ./run",
	"KEY=«Tiger22lily» ./run",
	"java -Dspring.datasource.password=«hunter» -jar app.jar",
	"aws secretsmanager create-secret --name db --secret-string «hunter»",
	"aws ssm put-parameter --name /db --value «hunter»",
	"az vm create --admin-password «hunter»",
	"deploy --parameters ParameterKey=DBPassword,ParameterValue=«hunter»",
	"- name: DB_PASSWORD\n  value: «hunter»",
	`setenv("API_TOKEN", "«Tiger22lily»")`,
	"<password>«hunter»</password>",
	"curl 'https://example.com/v1?key=«abcdefgh»'",
	"redis-cli config set requirepass «Tiger22lily42»",

	// So does a place.
	"curl -su «admin:letmein» https://example.com",
	"curl -fsSLu «admin:letmein» https://example.com",
	"fetchit -u «admin:Tiger22lily» https://example.com",
	`psql -c "ALTER USER app WITH PASSWORD '«hunter»'"`,
	`mysql -e "CREATE USER a IDENTIFIED BY '«hunter»'"`,
	"htpasswd -b .htpasswd bob «hunter»",
	"htpasswd -nb bob '«hunter 2»' > out",
	"rabbitmqctl add_user bob «hunter»",
	"redis-cli AUTH «Tiger22lily»",
	"DSN='app:«hunter»@tcp(db:3306)/app' ./run",

	// Replies and prompts.
	"**Password:** «hunter»",
	"**Password**: `«hunter»`",
	"- **API key:** `«Tiger22lily»`",
	"Here is my API key: «Tiger22lily»",
	"The password for the staging admin is «Tiger22lily».",
	"I set the admin password to `«Tiger22lily»`, so log in.",
	"Log in as admin with password «Tiger22lily»",
	"Password (staging): «Tiger22lily»",
	"Your new token:\n\n```\n«Tiger22lily42»\n```",
	"| User | Password |\n|---|---|\n| admin | «Tiger22lily» |",
	"| User | Password | Role | |---|---|---| | a | [masked] | v2admin | | b | `«Tiger22lily»` | v2admin |",
	"| Setting | Value |\n| --- | --- |\n| Host | db2east |\n| Admin password | «Tiger22lily» |",
}

var clean = []string{
	"git status && ls -la src | head -20",
	"git commit -m 'auth: refresh the token when it expires'",
	"git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
	"All 12 tests pass: the token is refreshed, and the password is hashed.",
	"--- PASS: TestToken (0.00s)",
	"mkdir -p build && mysql -p app && docker run -p 80:80 app",
	`curl -H "Authorization: Bearer $TOKEN" https://example.com`,
	"API_KEY=${API_KEY} npm_config_registry_address=x make",
	"echo $TOKEN | docker login --password-stdin",
	"claude --max-tokens 100 --token-file ~/.token",
	"git clone ssh://git@example.com:22/a/b && cat src/token.go internal/secret/mask.go",
	"if token == nil { return password }",
	"send it as a Bearer token.",
	"go test -run TestParseHTTP2SettingsFrame ./...",
	"pip install sk-learn-contrib-helpers",
	"PASSWORD_FILE=/run/secrets/db TOKEN_TTL=3600 MAX_TOKENS=100 PWD=/tmp ./run",
	"sort --key=2 names && docker run -u 1000:1000 app && aws s3api get-object --key logs/day1.txt",
	"The password is hashed with argon2id, and the key is 32-byte.",
	"The token is parsed in lexer.go:120.",
	"The Authorization header is dropped, and `--token` flags give way to a `Password:` prompt.",
	"htpasswd -c .htpasswd bob",
	"| Field | Type | |---|---| | password | string | | token | required |",
}

func TestMask(t *testing.T) {
	for _, marked := range carrying {
		before, rest, _ := strings.Cut(marked, "«")
		credential, after, _ := strings.Cut(rest, "»")
		got, want := Mask(before+credential+after), before+Masked+after
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if Found(want) {
			t.Errorf("masked text still counts as carrying a credential: %s", want)
		}
	}
	for _, text := range clean {
		if got := Note(text, 200); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

func TestNoteMasksBeforeCutting(t *testing.T) {
	token := "ghp_" + strings.Repeat("Qq7", 12)
	for _, pad := range []string{"x", " "} {
		for size := 150; size < 9200; size++ {
			if got := Note(strings.Repeat(pad, size)+" "+token, 200); strings.Contains(got, "Qq") {
				t.Fatalf("after %d bytes: %s", size, got)
			}
		}
	}
	if got := Note("./deploy q7Xk2LmP9vRt4WzB8nYc3HdF", 200); got != "./deploy "+Masked {
		t.Errorf("a random word was kept: %s", got)
	}
}

func TestMaskJSON(t *testing.T) {
	clean := `{"note":"go test ./...","n":[1,"a\"b"]}`
	if got := string(MaskJSON([]byte(clean))); got != clean {
		t.Errorf("got %s", got)
	}
	got := string(MaskJSON([]byte(`{"a":"PASS=\"x y\" run","b":["ok","pw=x"]}`)))
	if want := `{"a":"PASS=\"[masked]\" run","b":["ok","pw=[masked]"]}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMaskJSONTreatsOneWordAsMaskDoes(t *testing.T) {
	for _, word := range []string{
		"ghp_q8Zr4LmW2xVb7NcT5yHd9KsP", "-pHunter22", "--password", "API_TOKEN", "-----BEGIN", "htpasswd", "Bearer", "toolu_q8Zr4LmW2xVb7NcT5yHd9KsP",
	} {
		if got, want := string(MaskJSON([]byte(`"`+word+`"`))), `"`+Mask(word)+`"`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func BenchmarkNote(b *testing.B) {
	for b.Loop() {
		Note("cd internal/hook && go test -run TestFailure -count=1 ./... 2>&1 | tail -20", 200)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range append(carrying, clean...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text); masked != text && !strings.Contains(masked, Masked) {
			t.Errorf("%q changed to %q with nothing masked", text, masked)
		}
		if note := Note(text, 50); len(note) > 50 || strings.Contains(note, "\n") {
			t.Errorf("note %q", note)
		}
	})
}
