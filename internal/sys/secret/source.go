package secret

import (
	"strings"

	"bailiff/internal/sys/words"
)

// This file finds credentials in source code. There a name says nothing, since code is full of words
// such as "password", and made-up tokens are common. So only what is unmistakably real counts.

// issued are the tokens that are never meant to be public, with the least number of characters after the prefix.
// Google's AIza keys and Stripe's test keys are not among them, since pages and manuals carry those on purpose.
var issued = [...]struct {
	prefix string
	length int
	what   string
}{
	{"ghp_", 36, "a GitHub token"}, {"gho_", 36, "a GitHub token"}, {"github_pat_", 80, "a GitHub token"}, {"glpat-", 20, "a GitLab token"},
	{"sk-ant-", 90, "an Anthropic key"}, {"sk-proj-", 48, "an OpenAI key"}, {"sk-svcacct-", 48, "an OpenAI key"},
	{"sk-or-v1-", 64, "an OpenRouter key"},
	{"sk_live_", 24, "a Stripe key"}, {"rk_live_", 24, "a Stripe key"}, {"xoxb-", 45, "a Slack token"}, {"xoxp-", 45, "a Slack token"},
	{"npm_", 36, "an npm token"}, {"pypi-AgE", 70, "a PyPI token"}, {"dop_v1_", 64, "a DigitalOcean token"}, {"shpat_", 32, "a Shopify token"},
	{"gsk_", 52, "a Groq key"}, {"xai-", 80, "an xAI key"}, {"sb_secret_", 30, "a Supabase key"}, {"AGE-SECRET-KEY-1", 58, "a private key"},
}

// Embedded is a credential in source code.
type Embedded struct {
	What  string // as in "an AWS key"
	Value string // enough of it to know it again
}

// InSource returns the private keys and the issued tokens in any text.
func InSource(text string) (found []Embedded) {
	add := func(what, value string) {
		if isDrawn(value) {
			found = append(found, Embedded{what, value})
		}
	}
	for _, kind := range issued {
		for _, rest := range after(text, kind.prefix) {
			if body := rest[:span(rest, inWord)]; len(body) >= kind.length {
				add(kind.what, body)
			}
		}
	}
	for _, rest := range after(text, "-----BEGIN ") {
		add("a private key", keyBody(rest))
	}
	for _, rest := range append(after(text, "AKIA"), after(text, "ASIA")...) {
		// The key's id is no secret by itself: signed links carry it.
		if id := rest[:span(rest, inWord)]; len(id) == 16 && id == strings.ToUpper(id) && isDrawn(id) {
			at := len(text) - len(rest)
			add("an AWS key", awsSecret(text[max(at-500, 0):min(at+500, len(text))]))
		}
	}
	for _, rest := range after(text, "AccountKey=") {
		const emulators = "Eby8vdM02xNOcqFlqUwJ C2y6yDjf5/R+ob0N8A7C" // how the published keys of Azure's emulators start
		if key := rest[:span(rest, isBase64)]; len(key) == 86 && !words.Set(emulators).Has(key[:20]) {
			add("an Azure key", key)
		}
	}
	return found
}

// maxEmbedded bounds the places that are looked at for one prefix.
const maxEmbedded = 200

// after returns the rest of the text after each word that starts with prefix.
func after(text, prefix string) (rests []string) {
	for at := 0; len(rests) < maxEmbedded; {
		i := strings.Index(text[at:], prefix)
		if i < 0 {
			break
		}
		at += i
		if at == 0 || !inWord(text[at-1]) {
			rests = append(rests, text[at+len(prefix):])
		}
		at += len(prefix)
	}
	return rests
}

// keyBody returns a line of a private key, given what follows "-----BEGIN ". Code that only names the markers has none,
// and an encrypted key is of no use without its passphrase.
func keyBody(rest string) string {
	label, body, _ := strings.Cut(rest[:min(len(rest), 20_000)], "-----")
	body, _, ends := strings.Cut(body, "-----END")
	isKey := ends && len(label) <= 30 && strings.Contains(label, "PRIVATE KEY")
	if !isKey || strings.Contains(label+body, "ENCRYPTED") || strings.Contains(body, "...") {
		return ""
	}
	line, size := "", 0
	for _, run := range base64Runs(strings.ReplaceAll(body, `\n`, " ")) {
		if len(run) >= 60 {
			line, size = run, size+len(run) // the first lines are the same in all keys of a kind
		}
	}
	const shortestRSA = 700
	if size*2 < len(body) || strings.HasPrefix(label, "RSA") && size < shortestRSA {
		return ""
	}
	return line
}

// awsSecret returns the secret half of a key from the text around its id.
func awsSecret(near string) string {
	for _, run := range base64Runs(near) {
		if len(run) == 40 && looksRandom(run) {
			return run
		}
	}
	return ""
}

func isBase64(c byte) bool { return isLetter(c) || isDigit(c) || c == '+' || c == '/' }

func base64Runs(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r > 127 || !isBase64(byte(r)) })
}

// isDrawn tells characters that were drawn at random from those that someone typed to stand for them.
func isDrawn(value string) bool {
	const typed words.Set = "example sample dummy fake your redacted placeholder xxxxx 12345 abcde a1b2c3 qwerty deadbeef"
	lower := strings.ToLower(value)
	for mark := range typed.All() {
		if strings.Contains(lower, mark) {
			return false
		}
	}
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]], distinct = true, distinct+1
		}
	}
	isName := !strings.ContainsAny(value, "0123456789") && value == lower // npm_config_some_long_setting
	return distinct >= 9 && !isName
}
