package secret

import "testing"

func TestInFile(t *testing.T) {
	for _, c := range []struct {
		path, text string
		holds      bool
	}{
		{"/app/.env", "API_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP", true},
		{"/app/.env.production", "export DB_PASSWORD = \"hunter22\"\r\n", true},
		{"/app/prod.env", "DATABASE_URL=postgres://app:Tiger22lily@db.example.com/app", true},
		{"/app/.env", "# OLD_SECRET=Tiger22lily", true},
		{"/app/config/master.key", "0123456789abcdef0123456789abcdef\n", true},
		{"/app/secrets.yml", "stripe_key: Tiger22lily42", true},
		{"/app/service-account.json", `{"private_key": "-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----\n"}`, true},
		{"/app/.env", "PUBLIC_URL=/a\rAPI_TOKEN=q8Zr4LmW2xVb7NcT5yHd9KsP\r", true},
		{"/app/secrets.json", `{"PUBLIC_TOKEN":"Tiger22lily42","DB_PASSWORD":"Tiger22lily43"}`, true},
		{"/app/.env", "API_TOKEN=`q8Zr4LmW2xVb7NcT5yHd9KsP`", true},
		{"/me/.zshrc.bak", "export ACME_API_KEY=q8Zr4LmW2xVb7NcT5yHd9KsP", true},
		{"/me/.netrc", "machine example.com login me password hunter", true},
		{"/me/.pgpass", "db:5432:app:app:hunter", true},
		{"/me/.npmrc", "//example.com/:_authToken=abc123", true},
		{"/me/.git-credentials", "https://me:hunter@example.com", true},
		{"/me/.docker/config.json", `{"auths": {"example.com": {"auth": "bWU6aHVudGVy22"}}}`, true},
		{"/me/.kube/config", "users:\n- user:\n    client-key-data: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL", true},
		{"/me/.zshrc", "alias g=git\nexport ACME_API_KEY=q8Zr4LmW2xVb7NcT5yHd9KsP", true},
		{"/app/.mcp.json", `{"env": {"ACME_TOKEN": "q8Zr4LmW2xVb7NcT5yHd9KsP"}}`, true},
		{"/me/.claude/settings.json", `{"headers": {"Authorization": "Bearer q8Zr4LmW2xVb7NcT5yHd9KsP"}}`, true},

		{"/me/.zshrc", "export TOKEN=$(op read op://shop/acme2/token)\nalias db='mysql -pHunter22'\nKEY_MODE=emacs", false},
		{"/app/.mcp.json", `{"env": {"ACME_TOKEN": "${ACME_TOKEN}", "B_KEY": "your-key-goes-here-1234567"}}`, false},
		{"/app/.envrc", "export API_TOKEN=`pass show shop2/token`\nDB_PASSWORD=`get-the-password`", false},
		{"/app/.env", "PORT=3000\nDEBUG=true\nTOKEN_TTL=3600", false},
		{"/app/.env", "API_KEY=your-key-here\nSECRET=changeme\nDB_PASSWORD=postgres\nTOKEN=\nJWT_SECRET=dev-secret-123", false},
		{"/app/.env", "DATABASE_URL=postgres://app:password@localhost/app\nNEXT_PUBLIC_MAPS_KEY=Tiger22lily42", false},
		{"/app/.env", "API_TOKEN=${TOKEN}\nSSH_KEY=~/.ssh/id_rsa\nPASSWORD=op://shop/db/password", false},
		{"/app/.env", "AUTH_SECRET=e2e-secret-do-not-use-anywhere\nJWT_SECRET=quiet_not_for_real_use", false},
		{"/app/.npmrc", "save-exact=true\n//example.com/:_authToken=${NPM_TOKEN}", false},
		{"/me/.ssh/known_hosts", "example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoq", false},
		{"/me/.aws/config", "[default]\nregion = eu-west-1", false},
	} {
		if got := InFile(c.path, c.text); len(got) > 0 != c.holds || FileKind(c.path) == OtherFile {
			t.Errorf("%s with %q: found %q", c.path, c.text, got)
		}
	}
	for _, path := range []string{"/app/.env.example", "/me/.ssh/id_rsa.pub", "/app/secrets.go", "/app/docs/secrets.md", "/app/env.ts", "/app/config.json"} {
		if FileKind(path) != OtherFile {
			t.Errorf("%s would be searched for credentials", path)
		}
	}
}
