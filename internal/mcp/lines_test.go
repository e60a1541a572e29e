package mcp_test

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"bailiff/internal/mcp"
	"bailiff/internal/testkit"
)

func TestABadLineIsAnsweredAndPassedOver(t *testing.T) {
	in, send := io.Pipe()
	answers, out := io.Pipe()
	done := make(chan error)
	go func() {
		err := mcp.Server{}.Serve(t.Context(), in, out)
		done <- errors.Join(err, out.Close())
	}()
	lines := bufio.NewScanner(answers)
	for _, c := range [][2]string{
		{"hello", "-32700"},
		{`{"jsonrpc":"2.0","id":1,`, "-32700"},
		{`{"a":1}`, "-32600"},
		{"[]", "-32600"},
		{"\r\n\ufeff" + `{"jsonrpc":"2.0","id":7,"method":"ping"}` + "\r", `"id":7,"result"`},
	} {
		_, err := io.WriteString(send, c[0]+"\n")
		if err != nil || !lines.Scan() || !strings.Contains(lines.Text(), c[1]) {
			t.Fatalf("%q is answered with %q (%v)", c[0], lines.Text(), err)
		}
	}
	testkit.Must(t, errors.Join(send.Close(), <-done))
}
