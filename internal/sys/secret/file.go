package secret

import (
	"path/filepath"
	"strings"

	"bailiff/internal/sys/words"
)

// Kind is what a file's name says that it holds.
type Kind uint8

// The kinds of file.
const (
	OtherFile    Kind = iota
	SettingsFile      // settings, which may or may not include a credential: .env
	StoreFile         // a program's own store of credentials: ~/.aws/credentials
	KeyFile           // perhaps a private key: id_ed25519, server.pem
	ToolFile          // a shell's or an agent's settings, into which people paste tokens: ~/.zshrc, .mcp.json
)

const (
	sampleWords words.Set = "example examples sample template tmpl tpl dist defaults schema pub md enc gpg age"
	copyEndings words.Set = ".bak .backup .old .orig"
	keyEndings  words.Set = ".pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .keychain-db .ovpn"
	// dataEndings are those of a file of settings, as against the source code that reads it.
	dataEndings words.Set = ".json .yaml .yml .toml .ini .txt .properties .cfg .conf .xml .csv"

	storeNames words.Set = ".netrc _netrc .pgpass pgpass.conf .git-credentials .pypirc .npmrc .my.cnf .mylogin.cnf .s3cfg .boto .vault-token " +
		".terraformrc .dockercfg .htpasswd .credentials.json credentials.tfrc.json credentials.db access_tokens.db oauth_creds.json kubeconfig " +
		"rclone.conf application_default_credentials.json msal_token_cache.json accessTokens.json .databrickscfg .vault_pass shadow"
	// storePaths are the stores whose own name says nothing, by their folder and name.
	storePaths words.Set = ".aws/credentials .aws/config .kube/config .docker/config.json gh/hosts.yml .gem/credentials .cargo/credentials " +
		".cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties .codex/auth.json opencode/auth.json containers/auth.json " +
		".composer/auth.json composer/auth.json glab-cli/config.yml doctl/config.yaml .fly/config.yml huggingface/token .kaggle/kaggle.json " +
		"com.vercel.cli/auth.json netlify/config.json stripe/config.toml .pulumi/credentials.json git/credentials .copilot/config.json"
	settingsNames words.Set = ".envrc .dev.vars .flaskenv .secrets .yarnrc.yml local.settings.json wp-config.php auth.json token.json"

	toolNames words.Set = ".zshrc .zshenv .zprofile .bashrc .bash_profile .profile config.fish .zsh_history .bash_history " +
		".mcp.json mcp.json mcp_config.json mcp-config.json claude_desktop_config.json .claude.json opencode.json"
	toolPaths words.Set = ".claude/settings.json .claude/settings.local.json .codex/config.toml .gemini/settings.json .qwen/settings.json"
)

// FileKind says by its path alone whether a file is worth searching for credentials.
func FileKind(path string) Kind {
	folder, name := filepath.Split(path)
	if ending := filepath.Ext(name); copyEndings.Has(ending) { // a copy holds what its original did
		name = strings.TrimSuffix(name, ending)
	}
	folder, ending := filepath.Base(folder), filepath.Ext(name)
	switch kind := kindOf(folder, name, ending); {
	case kind == OtherFile, sampleWords.Any(strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })):
		return OtherFile
	default:
		return kind
	}
}

func kindOf(folder, name, ending string) Kind {
	isData := ending == "" || dataEndings.Has(ending)
	switch {
	case folder == ".ssh", folder == "private-keys-v1.d", keyEndings.Has(ending),
		strings.HasPrefix(name, "id_") && ending == "",
		ending == "" && (strings.HasSuffix(name, "_key") || strings.HasSuffix(name, "_rsa") || strings.HasSuffix(name, "_ed25519")):
		return KeyFile
	case storeNames.Has(name), folder != "." && isStorePath(folder, name):
		return StoreFile
	case name == ".env", strings.HasPrefix(name, ".env.") && !isSource(ending), strings.HasPrefix(name, ".env-"), strings.HasPrefix(name, ".env_"),
		ending == ".env", ending == ".tfvars", strings.Contains(name, ".tfstate"), settingsNames.Has(name), isData && namesCredentials(folder, name):
		return SettingsFile
	case toolNames.Has(name), len(folder) > 1 && folder[0] == '.' && toolPaths.Has(folder+"/"+name):
		return ToolFile
	}
	return OtherFile
}

func isStorePath(folder, name string) bool {
	return strings.Contains(string(storePaths), name) && storePaths.Has(folder+"/"+name)
}

func isSource(ending string) bool { return words.Set(".ts .js .mjs .cjs .py .go .rb").Has(ending) }

func namesCredentials(folder, name string) bool {
	name = strings.ToLower(name)
	const marks words.Set = "secret credential service-account service_account serviceaccount adminsdk sa-key accesskeys"
	for mark := range marks.All() {
		if strings.Contains(name, mark) {
			return true
		}
	}
	return folder == "secrets" || folder == ".secrets"
}

// InFile returns the credentials in the text of the file at path, a line at a time. A placeholder is none.
func InFile(path, text string) (credentials []string) {
	kind := FileKind(path)
	if whole := strings.TrimSpace(text); kind != OtherFile && kind != ToolFile && isBareCredential(path, whole) {
		return []string{whole}
	}
	if filepath.Base(path) == ".pgpass" || filepath.Base(path) == "shadow" { // fields between colons, with no names
		return colonFields(text)
	}
	s, previous := scanner{text: text}, 0
	s.found = func(from, to int) {
		before := text[max(from-maxName, previous):from] // a whole file may be one line
		previous = to
		if kind == ToolFile && !isLongToken(text[from:to]) {
			return
		}
		if kind == StoreFile || isReal(before[strings.LastIndexAny(before, "\r\n")+1:], text[from:to]) {
			credentials = append(credentials, strings.Fields(text[from:to])...)
		}
	}
	s.scan(kind == StoreFile)
	if filepath.Ext(path) == ".ppk" && strings.Contains(text, "Private-Lines:") || filepath.Base(path) == ".netrc" || filepath.Base(path) == "_netrc" {
		credentials = append(credentials, wordsAfter(text, "password")...)
		credentials = append(credentials, wordsAfter(text, "Private-MAC:")...)
	}
	return credentials
}

// isLongToken is asked of a value in a file that is mostly code or commands, where a name alone would mislead.
func isLongToken(value string) bool {
	return len(value) >= 20 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "$`(")
}

// isBareCredential reports a file that is nothing but a credential: a binary key store, or one token with no name.
func isBareCredential(path, text string) bool {
	const binary words.Set = ".p12 .pfx .jks .keystore .kdbx .keychain-db .db"
	oneWord := !strings.ContainsAny(strings.TrimRight(text, "="), " \n=:{")
	return text != "" && binary.Has(filepath.Ext(path)) || oneWord && len(text) >= 8 && isReal("", text) && !strings.HasSuffix(path, ".pem")
}

func colonFields(text string) (fields []string) {
	for line := range strings.Lines(text) {
		parts := strings.Split(strings.TrimSpace(line), ":")
		switch {
		case len(parts) == 5 && parts[4] != "" && line[0] != '#':
			fields = append(fields, parts[4])
		case len(parts) > 5 && strings.HasPrefix(parts[1], "$"):
			fields = append(fields, parts[1])
		}
	}
	return fields
}

func wordsAfter(text, label string) (found []string) {
	fields := strings.Fields(text)
	for i := 1; i < len(fields); i++ {
		if fields[i-1] == label {
			found = append(found, fields[i])
		}
	}
	return found
}

// isReal tells a credential from the placeholders and public values that settings are full of. before is what leads up to it on its line.
func isReal(before, value string) bool {
	if strings.Contains(before, "PRIVATE KEY") {
		return true
	}
	for _, mark := range [...]string{"PUBLIC", "PUBLISHABLE", "ANON", "VITE_", "REACT_APP_", "SITE_KEY"} {
		if strings.Contains(before, mark) {
			return false
		}
	}
	lower := strings.ToLower(value)
	const placeholders words.Set = "your change placeholder replace dummy fake xxxx todo insecure redacted ... enc[ " +
		"do-not-use do_not_use not-for- not_for_ not-a-real not-secret dev-only local-only"
	for mark := range placeholders.All() {
		if strings.Contains(lower, mark) {
			return false
		}
	}
	const everyday words.Set = "password pass secret postgres mysql redis minio minioadmin admin root dev development local test testing example " +
		"sample key token jwt super supersecret my app db api in production not for use only here"
	made := false // some part of it is no everyday word
	for part := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r < 'a' || r > 'z' }) {
		made = made || !everyday.Has(part)
	}
	isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "op://")
	return made && !isPath && len(value) >= 7 && (len(value) >= 12 || !isPhrase(value))
}
