package charter

import "testing"

func TestFindTest(t *testing.T) {
	type project = map[string]string
	const scripted = `{"scripts": {"test": "vitest run"}}`
	for _, c := range []struct {
		files project
		want  string
	}{
		{project{"README.md": ""}, ""},
		{project{"go.mod": "", "Makefile": "build:\n\tgo build\n"}, "go test ./..."},
		{project{"go.mod": "", "Makefile": "build:\r\n\r\ntest: build\r\n"}, "make test"},
		{project{"pyproject.toml": "[tool.pytest.ini_options]"}, "python3 -m pytest"},
		{project{"pyproject.toml": "", "tests/__init__.py": ""}, "python3 -m unittest"},
		{project{"package.json": scripted, "pnpm-lock.yaml": ""}, "pnpm test"},
		{project{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		{project{"package.json": scripted, "Cargo.toml": ""}, "cargo test && npm test"},
	} {
		got := FindTest(func(name string) (string, bool) { text, found := c.files[name]; return text, found })
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestTheTestCommandReadsBackAsItWasGiven(t *testing.T) {
	const command = "grep -q 'a\\b' \"é\" &&\ttrue"
	c, err := Parse([]byte(Setup{Trunk: "main", Launcher: "codex", Test: command}.config()))
	if err != nil || *c.Test != command {
		t.Errorf("got %+v, %v", c, err)
	}
}
