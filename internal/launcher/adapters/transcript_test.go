package adapters_test

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/launcher/transcripts"
)

func TestMergePutsAHelperWithinItsCall(t *testing.T) {
	lines := described(must(transcripts.Open("../claude/testdata/transcript-subagent.jsonl")), must(transcripts.Open("../claude/testdata/transcript-main.jsonl")))
	i := slices.Index(lines, "35 before Agent/inert delegates")
	if i < 0 || !strings.Contains(lines[i+1], "helper-start") || lines[i+5] != "37 after Agent/inert delegates exit 0" {
		t.Errorf("%q", lines)
	}
}

func TestDamagedAndLongLines(t *testing.T) {
	reply := "First. " + strings.Repeat(`é \"\\\u00e9\n`, 3<<20) + " Last."
	transcript := must(transcripts.Open(write(t, "s.jsonl", "\x00\x00\n"+`{"type":"user","sessionId":"s","message":{"content":"Hi."}}`+"\n\n"+
		`{"type":"assistant","message":{"content":[{"type":"text","text":"cut"}`+"\n"+
		`{"type":"assistant","message":{"content":[{"type":"text","text":"`+reply+`"}]}}`+"\n"+`{"type":"us`)))
	events := slices.Collect(transcript.Events())
	if last := events[len(events)-1]; len(events) != 3 || last.Line != 5 || transcript.Damaged != 3 {
		t.Errorf("%d events, the last on line %d; %d lines damaged", len(events), last.Line, transcript.Damaged)
	}
	head, tail, _ := strings.Cut(events[len(events)-1].Reply, jsonl.Omitted)
	if !strings.HasPrefix(head, "First. ") || !strings.HasSuffix(tail, " Last.") || len(head+tail) > 2<<20 ||
		strings.Trim(head[len("First."):]+strings.TrimSuffix(tail, "Last."), "é \"\\\n") != "" {
		t.Errorf("a very long string is read as %.20q…%.20q, in %d bytes", head, tail, len(head+tail))
	}
}

func TestUnknownFormats(t *testing.T) {
	for _, text := range []string{"", "hello\n", "{\n}", `{"type":"begin","data":{"sessionId":"s"}}`, `{"display":"hi","sessionId":"s"}`} {
		if _, err := transcripts.Open(write(t, "x.jsonl", text)); !errors.Is(err, transcripts.ErrUnknownFormat) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestEnded(t *testing.T) {
	ends := adapters.Ended(&launcher.Event{Launcher: codex.Name, Transcript: "../codex/testdata/older-fork.jsonl"}, []string{"never", "c1"})
	if len(ends) != 1 || ends[0].Call.ID != "c1" || ends[0].Result.Exit != 2 {
		t.Errorf("%+v", ends)
	}
	// Gemini's ids repeat. The earlier run's end is not the end of the one that is still going.
	text := string(must(os.ReadFile("../gemini/testdata/transcript.jsonl")))
	call := launcher.Call{Tool: "run_shell_command", Class: launcher.Shell, Command: "echo hi"}
	call.DeriveID()
	again := `{"id":"x","type":"gemini","toolCalls":[{"id":"y","name":"run_shell_command","args":{"command":"echo hi"},"status":"scheduled"}]}`
	for transcript, want := range map[string]int{text: 1, text + again: 0} {
		if ends := adapters.Ended(&launcher.Event{Launcher: gemini.Name, Transcript: write(t, "s.jsonl", transcript)}, []string{call.ID}); len(ends) != want {
			t.Errorf("%d ends, want %d", len(ends), want)
		}
	}
}

// BenchmarkTranscripts reads the transcripts under BAILIFF_TEST_TRANSCRIPTS, or else the small ones here.
func BenchmarkTranscripts(b *testing.B) {
	byLauncher := map[launcher.Name][]*launcher.Transcript{}
	for _, path := range must(transcripts.Find(cmp.Or(os.Getenv("BAILIFF_TEST_TRANSCRIPTS"), ".."))) {
		if t, err := transcripts.Open(path); err == nil {
			byLauncher[t.Launcher] = append(byLauncher[t.Launcher], t)
		}
	}
	for name, all := range byLauncher {
		b.Run(string(name), func(b *testing.B) {
			var size int64
			for _, t := range all {
				size += must(os.Stat(t.Path)).Size()
			}
			b.SetBytes(size)
			for b.Loop() {
				for _, t := range all {
					for range t.Events() {
					}
				}
			}
		})
	}
}
