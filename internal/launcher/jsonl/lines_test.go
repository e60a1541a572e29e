package jsonl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheMiddleOfAHugeListIsLeftOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jsonl")
	item := `{"a":["x, ]\"` + strings.Repeat("y", 200) + `",1]},`
	if err := os.WriteFile(path, []byte(`{"result":{"lines":["first",`+strings.Repeat(item, 100_000)+`"last"]},"after":1}`), 0o600); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Result struct{ Lines []any }
		After  int
	}
	err := Lines(path, func(_ int, line Value) bool {
		if err := json.Unmarshal([]byte(line), &got); err != nil || len(line) > 11<<20 {
			t.Fatalf("%d bytes: %v", len(line), err)
		}
		return true
	})
	if lines := got.Result.Lines; err != nil || got.After != 1 || lines[0] != "first" || lines[len(lines)-1] != "last" {
		t.Fatalf("its ends were not kept: %v", err)
	}
}
