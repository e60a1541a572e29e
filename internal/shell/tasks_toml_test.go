package shell

import "testing"

func FuzzTOMLRecipe(f *testing.F) {
	f.Add("[tasks.a]\nrun = ['x', \"y\\n\"] # z\n[tasks]\na = { cmd = '''b''', deps = [] }\n=\n[")
	f.Fuzz(func(t *testing.T, text string) {
		if needs, lines := tomlRecipe(text, "tasks", "a"); len(needs)+len(lines) > len(text) {
			t.Fatalf("%d steps from %d bytes", len(needs)+len(lines), len(text))
		}
	})
}
