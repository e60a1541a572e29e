package recordcmd

import (
	"bytes"
	"io"
	"testing"

	"bailiff/record"
)

func TestBatchesKeepEveryWantedLineInOrder(t *testing.T) {
	const lines = 3001
	body := make([]byte, batchBytes/1000) // one buffer for all, as a chain is read
	read := func(yield func(record.Line, error) bool) {
		for seq := range int64(lines) {
			body[0] = byte(seq)
			yield(record.Line{Seq: seq, Body: body}, nil)
		}
		yield(record.Line{}, io.ErrUnexpectedEOF)
	}
	var got []record.Line
	var failed error
	for batch, err := range batches(read, func(line record.Line) bool { return line.Seq%3 == 0 }) {
		got, failed = append(got, batch...), err
	}
	if len(got) != lines/3+1 || failed == nil {
		t.Fatalf("%d lines, and then %v", len(got), failed)
	}
	for i, line := range got {
		if line.Seq != int64(3*i) || !bytes.HasPrefix(line.Body, []byte{byte(3 * i)}) {
			t.Fatalf("line %d is in place %d, and begins with %d", line.Seq, i, line.Body[0])
		}
	}
}
