package command

import (
	"strings"
	"testing"
)

func TestLongInputIsRefusedAndNotCut(t *testing.T) {
	for input, fits := range map[string]bool{"1234": true, "12345": false} {
		env := Env{In: strings.NewReader(input)}
		if text, err := env.ReadText("-", 4); (err == nil) != fits || fits && text != input {
			t.Errorf("%q: got %q, %v", input, text, err)
		}
	}
}
