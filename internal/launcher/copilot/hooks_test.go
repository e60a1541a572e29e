package copilot

import (
	"path/filepath"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
)

func TestTheReplyIsReadFromATranscriptThatIsNotThereYet(t *testing.T) {
	e := &launcher.Event{Transcript: filepath.Join(t.TempDir(), "events.jsonl")}
	written := make(chan error, 1)
	time.AfterFunc(50*time.Millisecond, func() {
		written <- files.Replace(e.Transcript, []byte(`{"type":"assistant.message","data":{"content":"All tests pass."}}`+"\n"+
			`{"type":"hook.start","data":{"input":{"timestamp":17}}}`+"\n"))
	})
	awaitReply(e, "17")
	if err := <-written; err != nil || e.Reply != "All tests pass." {
		t.Errorf("reply %q, %v", e.Reply, err)
	}
}
