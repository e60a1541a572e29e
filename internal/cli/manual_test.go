package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
)

var (
	fenced     = regexp.MustCompile("(?ms)^ *```+(\\S*)\n(.*?)^ *```+$")
	codeSpan   = regexp.MustCompile("`[^`]+`")
	quoted     = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	invocation = regexp.MustCompile("(?m)(?:^|[`|&$])[ \t]*bailiff ([^`|&;#\n]*)")
	subcommand = regexp.MustCompile(`^[a-z][a-z-]*$`)
	longFlag   = regexp.MustCompile(`^\[?--([a-z][a-z0-9-]*)`)
)

// pages returns the text of each page of the manual, by its path.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../docs/*/*.md"} {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no pages match %s: %v", pattern, err)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(data)
		}
	}
	return texts
}

// checkInvocations fails for each subcommand or flag that text gives bailiff and that does not exist.
func checkInvocations(t *testing.T, root *cobra.Command, where, text string) {
	t.Helper()
	for _, found := range invocation.FindAllStringSubmatch(text, -1) {
		if strings.Contains(found[1], `\n`) { // a message that is signed
			continue
		}
		cmd, words := root, strings.Fields(quoted.ReplaceAllString(found[1], "TEXT"))
		for len(words) > 0 {
			sub, _, _ := cmd.Find(words[:1])
			if sub == nil || sub == cmd {
				break
			}
			cmd, words = sub, words[1:]
		}
		if len(words) == 0 || words[0] == "hook" { // Main takes the hook's arguments before there is a tree
			continue
		}
		if subcommand.MatchString(words[0]) && (cmd == root || cmd.HasSubCommands() && cmd.ValidateArgs(words[:1]) != nil) {
			t.Errorf("%s: `%s` has no command %s", where, cmd.CommandPath(), words[0])
		}
		for _, word := range words {
			if word == "--" || cmd.DisableFlagParsing {
				break
			}
			if flag := longFlag.FindStringSubmatch(word); flag != nil && flag[1] != "help" && flag[1] != "version" && cmd.Flag(flag[1]) == nil {
				t.Errorf("%s: `%s` has no flag --%s", where, cmd.CommandPath(), flag[1])
			}
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	root := Root(new(command.Env))
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		if cmd.Hidden {
			return
		}
		if cmd.Short == "" || !strings.Contains(cmd.Example, "bailiff ") {
			t.Errorf("`%s` needs a summary and an example", cmd.CommandPath())
		}
		if cmd.Parent() == root && cmd.GroupID == "" {
			t.Errorf("`%s` is in no group", cmd.CommandPath())
		}
		checkInvocations(t, root, "the help of "+cmd.CommandPath(), cmd.Long+"\n"+cmd.Example)
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	walk(root)
}

func TestTheManualNamesOnlyCommandsThatExist(t *testing.T) {
	root := Root(new(command.Env))
	root.InitDefaultCompletionCmd() // cobra adds these only on running
	root.InitDefaultHelpCmd()
	for path, text := range pages(t) {
		code := codeSpan.FindAllString(fenced.ReplaceAllString(text, ""), -1)
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			code = append(code, block[2])
		}
		checkInvocations(t, root, path, strings.Join(code, "\n"))
	}
}

func TestTheFirstHelpIsShortAndLeadsToEveryCommand(t *testing.T) {
	help := func(args ...string) string {
		var out strings.Builder
		root := Root(&command.Env{Out: &out})
		root.SetArgs(args)
		if err := root.Execute(); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	first, all := help("--help"), help("help", "all")
	listed := regexp.MustCompile(`(?m)^  [a-z]+ +[A-Z][a-z]`).FindAllString(first, -1)
	if len(listed) < 5 || len(listed) > 9 || !strings.Contains(first, "bailiff help all") || first != help("help") {
		t.Errorf("the first help lists %d commands:\n%s", len(listed), first)
	}
	for _, cmd := range Root(new(command.Env)).Commands() {
		if !cmd.Hidden && !strings.Contains(all, "\n  "+cmd.Name()+" ") {
			t.Errorf("`help all` lacks %s", cmd.Name())
		}
	}
}

func TestEverydayHelpUsesEverydayWords(t *testing.T) {
	jargon := regexp.MustCompile(`(?i)\b(holds?|held|conditions?|mandates?|operator|lodge[ds]?|cure[ds]?|clerk)\b`)
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		// The block's name and the kinds of line are parts of stored formats.
		text := strings.NewReplacer("bailiff-conditions", "", "result, hold", "").Replace(cmd.Short + "\n" + cmd.Long + "\n" + cmd.Flags().FlagUsages())
		if word := jargon.FindString(text); word != "" {
			t.Errorf("the help of `%s` says %q", cmd.CommandPath(), word)
		}
		for _, sub := range cmd.Commands() {
			walk(sub)
		}
	}
	for _, cmd := range Root(new(command.Env)).Commands() {
		if cmd.GroupID == command.Everyday || cmd.GroupID == command.Managing {
			walk(cmd)
		}
	}
}
