package secret

import (
	"iter"
	"strings"
)

// strength is how surely a name says that its value is a credential.
type strength int

const (
	none   strength = iota
	faint           // mostly means something else: counts only if the value looks like a credential
	weak            // also an everyday word: counts as NAME=value or a flag
	likely          // counts before a colon too, if the value is quoted or looks issued
	strong          // counts wherever a value follows
)

// maxName is the longest name that is read, in bytes.
const maxName = 100

// Named reports whether a flag, variable or field of this name holds a credential.
func Named(name string) bool { return nameStrength(name) >= weak }

// nameStrength reads a name as words, so that DB_PASSWORD_PROD, dbPassword and --db-password mean the same.
// One word names the credential. The words before and after it may show that the value is only about one.
func nameStrength(name string) strength {
	if len(name) > maxName || name == "PWD" || name == "OLDPWD" {
		return none
	}
	var buffer [maxName]byte
	found, before := none, ""
	for word := range nameWords(name, &buffer) {
		switch meaning := wordStrength(word, before); {
		case before == "" && isAboutPrefix(word):
			return none
		case meaning != none:
			found = max(found, meaning)
		case isAbout(word):
			found = none
		case found != strong && found != none && !isQualifier(word):
			found = faint // token_bucket, SECRET_SANTA
		}
		before = word
	}
	return found
}

// nameWords yields the words of a name in lower case. Capitals, digits and punctuation divide them.
func nameWords(name string, buffer *[maxName]byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		lower := name
		if strings.ContainsFunc(name, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
			for i := range len(name) {
				buffer[i] = name[i] | 0x20 // only its letters are read
			}
			lower = string(buffer[:len(name)])
		}
		for start := 0; start < len(name); {
			end := start
			for end < len(name) && isLetter(name[end]) && (end == start || !startsWord(name, end)) {
				end++
			}
			if end > start && !yield(lower[start:end]) {
				return
			}
			start = max(end, start+1)
		}
	}
}

// startsWord reports whether the letter at i starts a word, as the K does in apiKey and APIKey.
func startsWord(name string, i int) bool {
	followedBySmall := i+1 < len(name) && isLetter(name[i+1]) && !isUpper(name[i+1])
	return isUpper(name[i]) && (!isUpper(name[i-1]) || followedBySmall)
}

// wordStrength is what one word of a name says, given the word before it.
func wordStrength(word, before string) strength {
	switch word {
	case "key":
		return keyStrength(before)
	case "pass", "pwd", "pw", "auth", "pat", "psk", "otp", "totp":
		if before == "" {
			return weak
		}
		return likely
	case "sig", "signature", "pin", "salt", "pepper", "jwt", "hmac":
		return faint
	case "secret", "token", "cookie", "credential", "credentials", "creds", "authorization", "mnemonic", "bearer":
		return likely
	case "passwords", "passwordless", "bypass", "compass", "surpass":
		return none
	}
	if len(word) < 5 {
		return none
	}
	// Words that were run together: PGPASSWORD, apikey, authtoken, storepass.
	if strings.Contains(word, "passw") || strings.HasSuffix(word, "passphrase") || strings.HasSuffix(word, "passcode") {
		return strong
	}
	for _, ending := range [...]string{"secret", "token", "pass", "pwd"} {
		if strings.HasSuffix(word, ending) {
			return likely
		}
	}
	if kind, found := strings.CutSuffix(word, "key"); found && isKeyKind(kind) {
		return likely
	}
	return none
}

// keyStrength is what "key" says after another word. Most keys in programs only look something up.
func keyStrength(before string) strength {
	switch before {
	case "public", "pub", "primary", "foreign", "sort", "partition", "cache", "idempotency", "object", "row", "query", "map", "index", "host",
		"parameter":
		return none
	case "":
		return faint
	}
	return likely
}

func isKeyKind(word string) bool {
	switch word {
	case "api", "access", "secret", "private", "priv", "account", "app", "auth", "master", "license", "licence", "signing", "encryption",
		"client", "admin", "service", "session", "shared", "deploy", "subscription":
		return true
	}
	return false
}

// isAboutPrefix reports a first word that makes a name a count or a question: max_tokens, hasPassword, --no-password.
func isAboutPrefix(word string) bool {
	switch word {
	case "no", "max", "min", "num", "has", "is", "use", "show", "hide", "ask", "skip", "enable", "disable":
		return true
	}
	return false
}

// isAbout reports a later word that makes a name say something about a credential: TOKEN_FILE, password_min_length.
func isAbout(word string) bool {
	switch word {
	case "file", "files", "path", "dir", "name", "names", "id", "ids", "arn", "ref", "url", "uri", "endpoint", "host", "port", "env", "var",
		"stdin", "fd", "command", "cmd", "helper", "type", "format", "method", "mode", "provider", "prefix", "field", "label", "input", "form",
		"length", "len", "size", "count", "limit", "budget", "usage", "min", "max", "ttl", "expiry", "expires", "expiration", "timeout",
		"policy", "required", "enabled", "disabled", "error", "version", "algorithm", "user", "username", "email", "domain", "test", "tests":
		return true
	}
	return false
}

// isQualifier reports a later word that leaves a name's meaning alone: API_KEY_PROD, --secret-string.
func isQualifier(word string) bool {
	switch word {
	case "prod", "production", "live", "staging", "stage", "dev", "development", "local", "old", "new", "base", "value", "string", "text",
		"plain", "data", "hex", "b", "v", "admin", "root", "db", "ro", "rw":
		return true
	}
	return false
}
