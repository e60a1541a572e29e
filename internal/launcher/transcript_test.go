package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func described(transcripts ...*Transcript) (lines []string) {
	for _, e := range slices.Collect(Merge(transcripts...)) { // collected first, to show that they outlive their lines
		lines = append(lines, fmt.Sprintf("%d %s", e.Line, describe(e)))
	}
	return lines
}

func TestTranscripts(t *testing.T) {
	var lines []string
	for _, path := range must(FindTranscripts("testdata", "testdata/older/codex.jsonl")) {
		transcript := must(OpenTranscript(path))
		want := described(transcript)
		lines = slices.Concat(lines, []string{fmt.Sprintf("# %s: %s %s", filepath.ToSlash(path), transcript.Launcher, transcript.Session)}, want)
		resaved := must(OpenTranscript(write(t, "copy", "\ufeff"+strings.ReplaceAll(string(must(os.ReadFile(path))), "\n", "\r\n"))))
		if got := described(resaved); !slices.Equal(got, want) || transcript.Damaged+resaved.Damaged > 0 || transcript.Err() != nil {
			t.Errorf("%s is damaged, or reads differently with CRLF and a byte-order mark: %q", path, got)
		}
	}
	golden(t, "testdata/transcripts.want", lines)
}

func TestMergePutsAHelperWithinItsCall(t *testing.T) {
	lines := described(must(OpenTranscript("testdata/claude-code/transcript-subagent.jsonl")), must(OpenTranscript("testdata/claude-code/transcript-main.jsonl")))
	i := slices.Index(lines, "35 before Agent/inert")
	if i < 0 || !strings.Contains(lines[i+1], "helper-start") || lines[i+5] != "37 after Agent/inert exit 0" {
		t.Errorf("%q", lines)
	}
}

func TestDamagedAndLongLines(t *testing.T) {
	reply := "First. " + strings.Repeat(`é \"\\\u00e9\n`, 3<<20) + " Last."
	transcript := must(OpenTranscript(write(t, "s.jsonl", "\x00\x00\n"+`{"type":"user","sessionId":"s","message":{"content":"Hi."}}`+"\n\n"+
		`{"type":"assistant","message":{"content":[{"type":"text","text":"cut"}`+"\n"+
		`{"type":"assistant","message":{"content":[{"type":"text","text":"`+reply+`"}]}}`+"\n"+`{"type":"us`)))
	events := slices.Collect(transcript.Events())
	if last := events[len(events)-1]; len(events) != 3 || last.Line != 5 || transcript.Damaged != 3 {
		t.Errorf("%d events, the last on line %d; %d lines damaged", len(events), last.Line, transcript.Damaged)
	}
	head, tail, _ := strings.Cut(events[len(events)-1].Reply, omitted)
	if !strings.HasPrefix(head, "First. ") || !strings.HasSuffix(tail, " Last.") || len(head+tail) > 4*keptEnds ||
		strings.Trim(head[len("First."):]+strings.TrimSuffix(tail, "Last."), "é \"\\\n") != "" {
		t.Errorf("a very long string is read as %.20q…%.20q, in %d bytes", head, tail, len(head+tail))
	}
}

func TestUnknownFormats(t *testing.T) {
	for _, text := range []string{"", "hello\n", "{\n}", `{"type":"session.start","data":{"sessionId":"s"}}`, `{"display":"hi","sessionId":"s"}`} {
		if _, err := OpenTranscript(write(t, "x.jsonl", text)); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestEnded(t *testing.T) {
	ends := Ended(&Event{Launcher: Codex, Transcript: "testdata/older/codex-fork.jsonl"}, []string{"never", "c1"})
	if len(ends) != 1 || ends[0].Call.ID != "c1" || ends[0].Result.Exit != 2 {
		t.Errorf("%+v", ends)
	}
	// Gemini's ids repeat. The earlier run's end is not the end of the one that is still going.
	text := string(must(os.ReadFile("testdata/gemini/transcript.jsonl")))
	again := `{"id":"x","type":"gemini","toolCalls":[{"id":"y","name":"run_shell_command","args":{"command":"echo hi"},"status":"scheduled"}]}`
	for transcript, want := range map[string]int{text: 1, text + again: 0} {
		if ends := Ended(&Event{Launcher: Gemini, Transcript: write(t, "s.jsonl", transcript)}, []string{geminiID("run_shell_command", "echo hi")}); len(ends) != want {
			t.Errorf("%d ends, want %d", len(ends), want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, path := range must(FindTranscripts("testdata/older")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, spec := range Specs {
			r := newReader(&Transcript{Launcher: spec.Name}, func(e *Event) bool {
				if e.Kind == Ignored {
					t.Error("an ignored event was passed on")
				}
				return true
			})
			for line := range strings.Lines(text) {
				r.sniff(value(line))
				r.take(1, value(strings.TrimSpace(line)))
			}
		}
	})
}

// BenchmarkTranscripts reads the transcripts under BAILIFF_TEST_TRANSCRIPTS, or else the small ones here.
func BenchmarkTranscripts(b *testing.B) {
	byLauncher := map[Name][]*Transcript{}
	for _, path := range must(FindTranscripts(cmp.Or(os.Getenv("BAILIFF_TEST_TRANSCRIPTS"), "testdata"))) {
		if t, err := OpenTranscript(path); err == nil {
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
