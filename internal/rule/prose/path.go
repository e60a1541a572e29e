package prose

import (
	"path"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/sys/words"
)

// A Finder reports what is at a path from an instruction file's folder.
type Finder func(path string) (exists, folder bool)

// Glob reads a token as a path in the project, and reports whether its fixed part is there.
// The glob is empty unless the path is there, or the token is plainly one.
func (t Token) Glob(find Finder) (glob string, there bool) {
	if t.Text == "" || strings.ContainsAny(t.Text, " <>()=$:@|\"'") || t.Text[0] == '~' || t.Text[0] == '-' || strings.Contains(t.Text, "..") ||
		t.Word != "" && !strings.ContainsAny(t.Text, "/.") {
		return "", false
	}
	glob, err := rule.CleanGlob(t.Text)
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	if err != nil || strings.Trim(glob, "*/") == "" {
		return "", false
	}
	fixed := glob
	if at := strings.IndexAny(glob, "*?[{"); at >= 0 {
		fixed = glob[:max(0, strings.LastIndexByte(glob[:at], '/'))]
	}
	exists, folder := find(fixed)
	switch {
	case exists && folder && fixed == glob:
		return glob + "/**", true
	case exists && fixed != "":
		return glob, true
	case strings.Contains(t.Text, "/") && (t.Word == "" || strings.HasSuffix(t.Text, "/")) || isFileName(glob):
		return glob, false
	}
	return "", false
}

// isFileName tells config.json from config.port.
func isFileName(name string) bool {
	const extensions words.Set = "json jsonc yaml yml toml lock lockb md txt csv sql xml html css py js jsx ts tsx mjs go rs rb java kt swift " +
		"dart cs c h cpp php sh proto sum mod pbxproj xcodeproj snap sqlite pem properties nix tfvars tfstate env plist entitlements gradle ini " +
		"cfg conf vue scss mdx cjs mts lua ex exs tf key jks keystore p12"
	return strings.HasPrefix(name, "*.") || strings.HasPrefix(name, ".env") || extensions.Has(strings.TrimPrefix(path.Ext(name), "."))
}
