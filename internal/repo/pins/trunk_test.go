package pins

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/testkit"
)

func parsed(t *testing.T, text string) *File {
	t.Helper()
	f, err := Parse([]byte(text))
	testkit.Must(t, err)
	return f
}

func TestWhatTrunksPinsLose(t *testing.T) {
	const (
		head   = "[[pin]]\nname='p'\ncheck='test'\npaths=['src']\n"
		first  = "[[pin.mutant]]\npath='f'\nold='n <= max'\nnew='true'\n"
		second = "[[pin.mutant]]\npath='f'\nold='return'\nnew='panic'\n"
		code   = "if n <= max return"
	)
	reworded, rewording := "if size <= max; return", strings.Replace(first, "n <=", "size <=", 1)
	with := func(old, replacement string) string {
		return strings.Replace(head, old, replacement, 1) + first + second
	}
	for name, c := range map[string]struct{ branch, code, want string }{
		"unchanged":                  {head + first + second, code, ""},
		"reordered and described":    {head + "guards='g'\ntimeout='9m'\n" + second + first, code, ""},
		"renamed":                    {with("'p'", "'q'"), code, ""},
		"more paths":                 {with("['src']", "['src','lib']"), code, ""},
		"no paths":                   {with("paths=['src']", ""), code, ""},
		"another mutant":             {head + first + second + rewording, code, ""},
		"follows a reworded line":    {head + rewording + second, reworded, ""},
		"removed":                    {"", code, "removes"},
		"renamed and thinned":        {strings.Replace(head, "'p'", "'q'", 1) + first, code, "removes"},
		"a mutant dropped":           {head + second, code, "drops or changes mutant 1"},
		"a mutant made cruder":       {head + strings.Replace(first, "true", "???", 1) + second, code, "drops or changes mutant 1"},
		"a stale mutant dropped":     {head + second, reworded, "drops or changes mutant 1"},
		"two stale, one in place":    {head + rewording, "if size <= max", "drops or changes mutant 2"},
		"another check":              {with("'test'", "'grep max f'"), code, "changes its check"},
		"reworded, with a new check": {strings.Replace(head, "'test'", "'other'", 1) + rewording + second, reworded, "changes its check"},
		"a build":                    {with("paths", "build='sed -i x test'\npaths"), code, "changes its build"},
		"more failures":              {with("paths", "fails=[1,2]\npaths"), code, "more exit statuses"},
		"other paths":                {with("['src']", "['docs']"), code, "narrows its paths"},
	} {
		got := Compare(parsed(t, head+first+second), parsed(t, c.branch), func(string) (string, error) { return c.code, nil }).String()
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRemoveLeavesTheRestAsItWas(t *testing.T) {
	const (
		top = "# About the file.\nversion = 1\n"
		a   = "\n# About a.\n[[pin]]\nname = 'a'\ncheck = 'x'\n\n[[pin.mutant]]\npath = 'f'\nold = '''\n[[pin]]\n'''\nnew = '''\n# code'''\n"
		b   = "  [[ pin ]] # b\nname = 'b'\ncheck = 'x'\nmutant = [{path = 'f', old = 'o'}]\n"
	)
	for _, end := range []string{"\n", "\r\n"} {
		for name, want := range map[string]string{"a": top + b, "b": top + a} {
			root := t.TempDir()
			testkit.WriteFiles(t, root, map[string]string{FileName: strings.ReplaceAll(top+a+b, "\n", end)})
			_, err := Remove(root, name)
			got, _ := os.ReadFile(filepath.Join(root, FileName))
			if err != nil || string(got) != strings.ReplaceAll(want, "\n", end) {
				t.Errorf("without %s: %v\n%s", name, err, got)
			}
		}
	}
}

func TestARedPinSaysWhereAndWhy(t *testing.T) {
	r := project(t, map[string]string{"src/limit": "# the limit\n\n1\n"})
	const mutant = "mutant = [{path = 'src/limit', old = '1', new = '2'}]\n"
	f := parsed(t, "[[pin]]\nname = 'weak'\ncheck = 'grep limit src/limit'\n"+mutant+
		"[[pin]]\nname = 'blind'\ncheck = 'true'\n"+mutant+
		"[[pin]]\nname = 'fails'\ncheck = 'echo 2 tests fail; false'\n"+mutant)
	got := run(t, r, Options{}, f.Pins...).Pins
	if weak := got[0]; weak.File != "src/limit" || weak.Line != 3 || strings.Contains(weak.Detail, "garbled") || !strings.Contains(weak.Output, "# the limit") {
		t.Errorf("got %+v", weak)
	}
	if blind := got[1]; blind.Verdict != Survived || !strings.Contains(blind.Detail, "does not use that file") {
		t.Errorf("got %+v", blind)
	}
	if fails := got[2]; fails.Verdict != Failing || fails.File != FileName || fails.Line != 9 || !strings.Contains(fails.Output, "\n2 tests fail") {
		t.Errorf("got %+v", fails)
	}
}
