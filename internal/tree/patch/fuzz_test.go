package patch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/sys/git"
	"bailiff/internal/tree"
)

// Git applies the patch, and the result is the later file.
func FuzzGitAppliesIt(f *testing.F) {
	f.Add("a b", "1\n2\n", "1\n3")
	f.Add("é\"\t", "-- a\r\n", "++ b\n\\ No newline at end of file\n")
	f.Add("a ", "", "\n")
	f.Fuzz(func(t *testing.T, name, before, after string) {
		dir := t.TempDir()
		name = "x" + strings.ReplaceAll(name, "/", "")
		path := filepath.Join(dir, name)
		if before == after || strings.Contains(name, `\`) || os.WriteFile(path, []byte(before), 0o644) != nil {
			return
		}
		side := tree.GitFile(git.Repo{Root: dir}, name, git.ModeFile, "")
		change := compare(tree.Change{Name: name, Before: side, After: side}, tree.Contents{Data: []byte(before)}, tree.Contents{Data: []byte(after)})
		if change.Hidden != "" {
			return
		}
		_, err := git.Command{Dir: dir, Stdin: []byte(change.Patch)}.Output(context.Background(), "apply")
		if got, _ := os.ReadFile(path); err != nil || string(got) != after {
			t.Errorf("%q gives %q: %v", change.Patch, got, err)
		}
	})
}
