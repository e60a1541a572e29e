package jsonl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestALongerReadOffersNoLineTwice(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript")
	if err := os.WriteFile(path, []byte("mark 1\n"+strings.Repeat("other\n", 5000)+"mark 2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []Value
	Last(path, "mark", func(line Value) bool {
		got = append(got, line)
		return false
	})
	if diff := cmp.Diff([]Value{"mark 2", "mark 1"}, got); diff != "" {
		t.Error(diff)
	}
}

// Whatever encoding/json reads, Value reads the same, and nothing makes it panic.
func FuzzValue(f *testing.F) {
	f.Add(`{"a":"x\n\"\\\ud83d\ude00\ud800\u00e9\/","b":[1,{"c":"]"},"\\"] , "d":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		got := map[string]Value{}
		whole := Value(text).Each(func(key string, v Value) bool {
			got[Value(`"`+key+`"`).Str()] = v
			v.Text()
			return true
		})
		var want map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || want == nil || strings.ToValidUTF8(text, "") != text {
			return
		}
		for key, raw := range want {
			var s string
			_ = json.Unmarshal(raw, &s) // any other value reads as no text
			if string(got[key]) != string(raw) || got[key].Str() != s {
				t.Errorf("%s is %s, read as %s", key, raw, got[key])
			}
		}
		if !whole {
			t.Error("valid JSON was not read to its end")
		}
	})
}
