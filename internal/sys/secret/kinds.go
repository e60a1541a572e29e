package secret

import "strings"

// tokenPrefixes start the tokens that services issue.
var tokenPrefixes = [...]string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "gsk_", "xai-", "hf_", "r8_", "pplx-",
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "ATATT",
	"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-", "AKIA", "ASIA", "AIza", "GOCSPX-",
	"npm_", "pypi-", "rubygems_", "dckr_pat_", "dop_v1_", "shpat_", "sbp_", "sntrys_", "lin_api_",
	"tskey-", "nfp_", "fm2_", "AGE-SECRET-KEY-",
}

// dottedPrefixes start tokens that go on after a dot.
var dottedPrefixes = [...]string{"ya29", "SG", "hvs"}

// webhooks are addresses whose path is the credential.
var webhooks = [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}

// secretReaders mark a command that reads a credential from its input.
var secretReaders = [...]string{
	"-stdin", "--with-token", "sudo -S", "chpasswd", " login", "secret set", "secret put", "secret create", "env add", "--passphrase-fd",
}

// tool is a program with flags whose names do not show that they take a credential.
type tool struct {
	name, flags string
	joined      bool // the value is never a separate word
}

var tools = [...]tool{
	{name: "curl", flags: "-u -U --user --proxy-user -b --oauth2-bearer"},
	{name: "mysql", flags: "-p", joined: true},
	{name: "mysqldump", flags: "-p", joined: true},
	{name: "mysqladmin", flags: "-p", joined: true},
	{name: "mariadb", flags: "-p", joined: true},
	{name: "7z", flags: "-p", joined: true},
	{name: "mongo", flags: "-p"},
	{name: "mongosh", flags: "-p"},
	{name: "mongodump", flags: "-p"},
	{name: "sshpass", flags: "-p"},
	{name: "login", flags: "-p"}, // docker, helm, az, oc
	{name: "twine", flags: "-p"},
	{name: "redis-cli", flags: "-a"},
	{name: "sqlcmd", flags: "-P"},
	{name: "zip", flags: "-P"},
	{name: "unzip", flags: "-P"},
	{name: "ldapsearch", flags: "-w"},
	{name: "openssl", flags: "-k -passin -passout"},
	{name: "nuget", flags: "-k"},
	{name: "secret", flags: "-b --body --value --from-literal"}, // gh, az, kubectl
}

func toolNamed(word string) *tool {
	for i := range tools {
		if tools[i].name == word {
			return &tools[i]
		}
	}
	return nil
}

func hasTokenShape(word, rest string) bool {
	if strings.HasPrefix(rest, ".") {
		next := rest[1:min(len(rest), 21)]
		long := span(next, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }) == 20
		for _, prefix := range dottedPrefixes {
			if long && word == prefix {
				return true
			}
		}
		if strings.HasPrefix(word, "eyJ") && len(word) > 12 { // a JSON web token
			return true
		}
	}
	if len(word) < 18 {
		return false
	}
	for _, prefix := range tokenPrefixes {
		if body, ok := strings.CutPrefix(word, prefix); ok && len(body) >= 14 && !isPhrase(body) {
			return true
		}
	}
	return false
}

// strength is how surely a name says that its value is a credential.
type strength int

const (
	none   strength = iota
	weak            // also an everyday word: counts only as NAME=value or a flag
	likely          // counts before a colon too, if the value is quoted or looks issued
	strong
)

// Named reports whether a flag, variable or field of this name holds a credential.
func Named(name string) bool { return nameStrength(name) != none }

var nameEndings = [...]struct {
	ending string
	strength
}{
	{"password", strong}, {"passwd", strong}, {"passphrase", strong}, {"authorization", likely},
	{"secret", likely}, {"token", likely}, {"cookie", likely}, {"credential", likely}, {"credentials", likely},
	{"apikey", likely}, {"accesskey", likely}, {"secretkey", likely}, {"privatekey", likely}, {"accountkey", likely},
	{"secret_key_base", likely}, {"_key", likely}, {"-key", likely}, {"_pass", likely}, {"_pwd", likely}, {"_pw", likely},
	{"_pat", likely}, {"_auth", likely}, {"-auth", weak}, {"-pass", weak}, {"storepass", weak}, {"keypass", weak}, {"-otp", weak},
}

func nameStrength(name string) strength {
	switch name {
	case "Pwd", "pwd", "pass", "sig", "Signature", "X-Amz-Signature", "SSHPASS":
		return weak
	}
	if len(name) > 100 || strings.HasPrefix(name, "--no-") {
		return none
	}
	for _, n := range nameEndings {
		if at := len(name) - len(n.ending); at >= 0 && name[len(name)-1]|0x20 == n.ending[len(n.ending)-1] && strings.EqualFold(name[at:], n.ending) {
			return n.strength
		}
	}
	return none
}

// standsIn reports whether a value only refers to a credential, or says that there is none.
func standsIn(value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", Masked, "true", "false", "null", "nil", "none", "string", "str", "…", "...":
		return true
	}
	return value[0] == '$' && (len(value) == 1 || value[1] == '{' || value[1] == '(' ||
		span(value[1:], func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' }) == len(value)-1 || isPhrase(value[1:])) ||
		value[0] == '<' && strings.HasSuffix(value, ">") || strings.Trim(value, "*") == ""
}

// looksIssued tells a value that a machine made from a word of prose or code.
func looksIssued(value string) bool {
	return len(value) >= 6 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "([") ||
		len(value) >= 20 && isWord(value)
}

// looksRandom reports whether a long word changes between capitals, small letters and digits as no name does.
func looksRandom(word string) bool {
	if len(word) < 20 {
		return false
	}
	var changes, upper, lower, digits int
	for i := range len(word) {
		switch c := word[i]; {
		case isUpper(c):
			upper++
		case isLetter(c):
			lower++
		case isDigit(c):
			digits++
		}
		// A capital that starts a word is no change.
		if i > 0 && (isDigit(word[i]) != isDigit(word[i-1]) || isUpper(word[i]) && !isUpper(word[i-1])) {
			changes++
		}
	}
	return digits > 0 && upper*5 >= len(word) && lower*5 >= len(word) && changes*10 >= len(word)*3
}

// isPhrase reports whether s is short lower-case words, as in npm_config_registry.
func isPhrase(s string) bool {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '_' || r == '-' }) {
		if len(word) > 13 || span(word, func(c byte) bool { return 'a' <= c && c <= 'z' }) < len(word) {
			return false
		}
	}
	return true
}

func isWord(s string) bool {
	s = strings.TrimRight(s, ".,:")
	return span(s, isLetter) == len(s)
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isUpper(c) || 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
