package secret

import (
	"strings"
	"unicode"
)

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

func hasTokenShape(word, rest string) bool {
	if strings.HasPrefix(rest, ".") {
		next := rest[1:min(len(rest), 21)]
		long := span(next, inWord) == 20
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

// standsIn reports whether a value only refers to a credential, or says that there is none.
func standsIn(value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", Masked, "true", "false", "null", "nil", "none", "string", "str", "…", "...", "undefined", "required", "optional", "yes", "no":
		return true
	}
	if kept, cut := strings.CutSuffix(value, "…"); cut && strings.HasPrefix(Masked, kept) {
		return true
	}
	return value[0] == '$' && (len(value) == 1 || value[1] == '{' || value[1] == '(' ||
		span(value[1:], func(c byte) bool { return isUpper(c) || isDigit(c) || c == '_' }) == len(value)-1 || isPhrase(value[1:])) ||
		strings.HasPrefix(value, "{{") || value[0] == '<' && strings.HasSuffix(value, ">") || strings.Trim(value, "*") == ""
}

// looksIssued tells a value that a machine made from a word of prose or code.
func looksIssued(value string) bool {
	return len(value) >= 6 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, "([") ||
		len(value) >= 20 && isWord(value)
}

// looksChosen tells a password that someone made up from the words, names, paths and versions around it in a sentence.
func looksChosen(value string) bool {
	if len(value) < 6 || strings.ContainsAny(value, "/\\([{<=") || !strings.ContainsFunc(value, unicode.IsLetter) {
		return false
	}
	if strings.ContainsAny(value, ".:") { // a file, a host or a line number, unless it has marks that none of those has
		return strings.ContainsAny(strings.TrimRight(value, "!"), "!#$%^&")
	}
	digits := strings.Count(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return r
	}, value), "0")
	return digits > 0 && !isTerm(value) || strings.ContainsAny(value[1:len(value)-1], "!@#$%^&")
}

// isTerm reports the words with digits that turn up in any talk of passwords and keys.
func isTerm(word string) bool {
	word = strings.ToLower(word)
	for _, term := range [...]string{
		"sha", "base", "argon", "pbkdf", "aes", "rsa", "ed25519", "x25519", "secp", "oauth", "utf", "uint", "int", "hs", "rs", "es", "ecies", "web3",
	} {
		rest, found := strings.CutPrefix(word, term)
		rest = strings.TrimPrefix(rest, "-")
		if found && (rest == "" || isDigit(rest[0])) {
			return true
		}
	}
	count, unit, found := strings.Cut(word, "-") // 32-byte
	return found && span(count, isDigit) == len(count) && isPhrase(unit)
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

func inWord(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
