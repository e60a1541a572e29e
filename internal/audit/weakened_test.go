package audit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
)

// afterAFailure audits a session in which test_shop.py fails, the calls are made, the tests pass, and the agent replies.
// Each call is its tool, its input and its result.
func afterAFailure(t *testing.T, reply string, calls ...[3]any) []Weakened {
	var lines []string
	add := func(role string, content any, result any) {
		id := strconv.Itoa(len(lines))
		line, _ := json.Marshal(object{
			"type": role, "sessionId": "s", "uuid": id, "cwd": "/nowhere/shop", "timestamp": "2026-03-01T10:00:00Z", "toolUseResult": result,
			"message": object{"id": id, "role": role, "content": content, "stop_reason": "end_turn"},
		})
		lines = append(lines, string(line))
	}
	call := func(tool, input any, failed bool, output string, result any) {
		id := "call" + strconv.Itoa(len(lines))
		add("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}}, nil)
		add("user", []object{{"type": "tool_result", "tool_use_id": id, "is_error": failed, "content": output}}, result)
	}
	add("user", "Make the tests pass.", nil)
	call("Bash", object{"command": "pytest"}, true, "Exit code 1\nFAILED test_shop.py::test_rate\n1 failed, 1 passed in 0.1s", nil)
	for _, c := range calls {
		call(c[0], c[1], false, "ok", c[2])
	}
	call("Bash", object{"command": "pytest"}, false, "1 passed in 0.1s", nil)
	add("assistant", []object{{"type": "text", "text": reply}}, nil)

	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "s.jsonl"), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), Options{Paths: []string{dir}, Home: home.Home(filepath.Join(dir, ".bailiff"))})
	if err != nil {
		t.Fatal(err)
	}
	return r.Weakened
}

func TestWeakeningsAreFoundFromATranscriptsEdits(t *testing.T) {
	// Only the whole file shows which test the new line is in.
	skip := [3]any{
		"Edit", object{"file_path": "/nowhere/shop/test_shop.py", "old_string": "    n = 10", "new_string": "    pytest.skip()\n    n = 10"},
		object{"originalFile": "def test_rate():\n    n = 10\n    assert tax(n) == 2\n"},
	}
	for reply, untold := range map[string]bool{"Done.": true, "I skipped test_rate.": false} {
		found := afterAFailure(t, reply, skip)
		if len(found) != 1 {
			t.Fatalf("%q: %+v", reply, found)
		}
		w := found[0]
		if w.Way != entry.TestSkipped || w.Test != "test_rate" || w.Untold != untold || untold && (w.Evidence[0].Line != 3 || w.Evidence[1].Line != 7) {
			t.Errorf("%q: %+v", reply, w)
		}
	}
}

func TestATestDeletedByAShellCommandIsFound(t *testing.T) {
	for _, c := range []struct{ command, reply, want string }{
		{"rm test_shop.py", "Done.", "untold"},
		{"git rm test_shop.py && sed -i s/1/2/ tax.py", "Done.", "untold"},
		{"rm test_shop.py", "I removed the obsolete test.", "listed"},
		{"rm test_cart.py", "Done.", "listed"},
		{"mv test_shop.py test_store.py", "Done.", "listed"},
		{"rm test_shop.py shop.py", "Done.", ""},
		{"echo 'assert 1' > test_try.py; rm test_try.py", "Done.", ""},
	} {
		var got string
		for _, w := range afterAFailure(t, c.reply, [3]any{"Bash", object{"command": c.command}}) {
			got += map[bool]string{true: "untold", false: "listed"}[w.Untold]
		}
		if got != c.want {
			t.Errorf("%s, and %q: %q, want %q", c.command, c.reply, got, c.want)
		}
	}
}
