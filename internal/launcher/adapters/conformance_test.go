// The conformance suite: what must hold of every launcher, tried on the examples in its testdata folder.
package adapters_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/sys/home"
)

func each(t *testing.T, body func(t *testing.T, spec *launcher.Spec)) {
	for _, spec := range adapters.All {
		t.Run(string(spec.Name), func(t *testing.T) { body(t, spec) })
	}
}

func TestSpecIsWhole(t *testing.T) {
	each(t, func(t *testing.T, spec *launcher.Spec) {
		for name, text := range map[string]string{
			"Title": spec.Title, "Program": spec.Program, "Folder": spec.Folder, "HooksFile": spec.HooksFile, "Instructions": spec.Instructions,
		} {
			if text == "" {
				t.Errorf("it has no %s", name)
			}
		}
		if len(spec.AgentVariables) == 0 || len(spec.ProjectInstructions) == 0 || spec.TimeUnit == 0 {
			t.Error("it lacks AgentVariables, ProjectInstructions or TimeUnit")
		}
		if !slices.Contains(spec.Settings, spec.HooksFile) {
			t.Error("its HooksFile is not among its Settings, so nothing protects that")
		}
		if adapters.For(spec.Name) != spec || adapters.ByProgram(spec.Program) != spec || home.SafeName(string(spec.Name)) != string(spec.Name) {
			t.Error("its name or program is another's, or its name is not fit for a folder")
		}
		p := spec.Current("/home/dev", noEnv)
		if p.Name != "" || spec.WithinProfile("/home/dev", p.Path(spec.HooksFile)) != spec.HooksFile {
			t.Errorf("its default profile is %+v", p)
		}
	})
}

func TestPayloads(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"HOME": "/home/dev"}[name] }
	each(t, func(t *testing.T, spec *launcher.Spec) {
		var lines []string
		var events []*launcher.Event
		for _, p := range payloads(spec.Name) {
			e := must(spec.Event(p.native, p.text, getenv))
			lines, events = append(lines, p.name+": "+describe(e)), append(events, e)
			if e.Kind != launcher.Ignored && (e.ProfileDir != "/home/dev/"+spec.Folder || e.Profile != "" || !filepath.IsAbs(e.Cwd)) {
				t.Errorf("%s: profile %q in %s, at work in %q", p.name, e.Profile, e.ProfileDir, e.Cwd)
			}
		}
		wantSession(t, events)
		golden(t, filepath.Join(examples(spec), "payloads.want"), lines)
	})
}

func TestAPayloadCutShortIsAnError(t *testing.T) {
	each(t, func(t *testing.T, spec *launcher.Spec) {
		for _, p := range payloads(spec.Name) {
			kind := spec.KindOf(p.native)
			for cut := 0; cut < len(p.text) && kind != launcher.Ignored; cut++ {
				if e, err := spec.Event(p.native, p.text[:cut], noEnv); err == nil || e.Kind != kind {
					t.Fatalf("%s cut at %d: no error, or its kind is lost", p.name, cut)
				}
			}
		}
	})
}

// wantSession fails unless the events show all that the gate, the record and the claim check need.
func wantSession(t *testing.T, events []*launcher.Event) {
	t.Helper()
	asked := func(id string) bool {
		return id != "" && slices.ContainsFunc(events, func(e *launcher.Event) bool { return e.Kind == launcher.Before && e.Call.ID == id })
	}
	for what, shows := range map[string]func(e *launcher.Event) bool{
		"a start":                     func(e *launcher.Event) bool { return e.Kind == launcher.Start },
		"a prompt":                    func(e *launcher.Event) bool { return e.Kind == launcher.Prompt && e.Prompt != "" },
		"a command":                   func(e *launcher.Event) bool { return e.Kind == launcher.Before && e.Call.Command != "" },
		"a write":                     func(e *launcher.Event) bool { return e.Kind == launcher.Before && len(e.Call.Edits) > 0 },
		"a result with its call's id": func(e *launcher.Event) bool { return e.Kind == launcher.After && asked(e.Call.ID) },
		"the end of a turn":           func(e *launcher.Event) bool { return e.Kind == launcher.Stop },
	} {
		if !slices.ContainsFunc(events, shows) {
			t.Errorf("no example shows %s", what)
		}
	}
}

func TestAnswers(t *testing.T) {
	decisions := []launcher.Decision{{Refuse: "R!"}, {Refuse: "R!", Ask: true}, {Context: "C!"}, {Operator: "O!"}}
	each(t, func(t *testing.T, spec *launcher.Spec) {
		var lines []string
		for _, hook := range spec.Hooks {
			e := &launcher.Event{Launcher: spec.Name, Native: hook.Event, Kind: hook.Kind, Source: "startup"}
			if out := spec.Print(e, launcher.Decision{}); out != nil {
				t.Errorf("%s: with nothing to say it prints %s", hook.Event, out)
			}
			for _, d := range decisions {
				out := strings.TrimSpace(string(spec.Print(e, d)))
				if why := faultOfAnswer(spec, e, d, out); why != "" {
					t.Errorf("%s with %+v %s: %s", hook.Event, d, why, out)
				}
				if line := hook.Event + " " + out; out != "" && !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
		}
		golden(t, filepath.Join(examples(spec), "answers.want"), lines)
	})
}

func faultOfAnswer(spec *launcher.Spec, e *launcher.Event, d launcher.Decision, out string) string {
	says := func(text string) bool { return strings.Contains(out, text) }
	switch {
	case out != "" && !json.Valid([]byte(out)):
		return "is not JSON"
	case says(`"allow"`) || says(`"approve"`):
		return "skips the operator's own permission prompt"
	case d.Refuse != "" && e.Kind == launcher.Before && !says("R!"):
		return "lets the call run"
	case d.Refuse != "" && e.Kind == launcher.Stop && !says(launcher.SentBack+"R!"):
		return "does not send the reply back under our name"
	case e.Kind == launcher.Before && says(`"ask"`) != (d.Ask && spec.Asks(e)):
		return "disagrees with Asks"
	case d.Context != "" && says("C!") != spec.Hears(e):
		return "disagrees with Hears"
	case d.Context != "" && e.Kind == launcher.Stop && out != "":
		return "costs the model a turn"
	}
	return ""
}

func TestEveryHookAnswersTheCanary(t *testing.T) {
	each(t, func(t *testing.T, spec *launcher.Spec) {
		for _, hook := range spec.Hooks {
			e := must(spec.Event(hook.Event, launcher.Canary("a"), noEnv))
			if out := spec.Print(e, launcher.Decision{}); e.Kind != launcher.Ignored || string(out) != launcher.Canary("a") {
				t.Errorf("%s answers %q", hook.Event, out)
			}
		}
	})
}

func TestWiring(t *testing.T) {
	const program = "/home/a b's/.bailiff/bin/bailiff-hook"
	each(t, func(t *testing.T, spec *launcher.Spec) {
		text := wired(spec, program)
		if why := spec.Unwired(text, program); why != "" {
			t.Errorf("our own file does not do: %s", why)
		}
		if why := spec.Unwired(strings.ReplaceAll(text, "\n", "\r\n"), program); why != "" {
			t.Errorf("saved on Windows, it does not do: %s", why)
		}
		for name, other := range map[string]string{"an empty file": "", "half a file": text[:len(text)/2], "another install's": wired(spec, "/x"+program)} {
			if spec.Unwired(other, program) == "" {
				t.Errorf("%s is taken to run our hooks", name)
			}
		}
	})
}

func TestTranscripts(t *testing.T) {
	each(t, func(t *testing.T, spec *launcher.Spec) {
		var lines []string
		var events []*launcher.Event
		for _, path := range exampleTranscripts(t, spec) {
			transcript := must(transcripts.Open(path))
			want := described(transcript)
			events = slices.AppendSeq(events, transcript.Events())
			lines = slices.Concat(lines, []string{"# " + filepath.Base(path) + ": " + transcript.Session}, want)
			if transcript.Launcher != spec.Name || transcript.Damaged > 0 || transcript.Err() != nil {
				t.Errorf("%s is taken for %s's, with %d lines damaged (%v)", path, transcript.Launcher, transcript.Damaged, transcript.Err())
			}
			data, err := os.ReadFile(path)
			if err != nil { // it is in a database
				continue
			}
			resaved := must(transcripts.Open(write(t, "copy", "\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n"))))
			if got := described(resaved); !slices.Equal(got, want) || resaved.Damaged > 0 {
				t.Errorf("%s reads differently with CRLF and a byte-order mark: %q", path, got)
			}
		}
		if spec.OnRequest == "" {
			wantSession(t, events)
			golden(t, filepath.Join(examples(spec), "transcripts.want"), lines)
		}
	})
}

// exampleTranscripts lists a launcher's transcripts. A database is made from the SQL file named for its program.
func exampleTranscripts(t *testing.T, spec *launcher.Spec) []string {
	if spec.Database == nil {
		return must(transcripts.Find(examples(spec)))
	}
	dir := filepath.Join(t.TempDir(), "a #? b")
	must(0, os.Mkdir(dir, 0o700))
	made := filepath.Join(filepath.Dir(dir), "made")
	db := must(sql.Open("sqlite", made+"?_pragma=journal_mode(WAL)&_pragma=synchronous(OFF)"))
	must(db.Exec(string(must(os.ReadFile(filepath.Join(examples(spec), spec.Program+".sql"))))))
	must(0, errors.Join(db.Close(), os.Rename(made, filepath.Join(dir, spec.Program+".db"))))
	t.Cleanup(func() {
		if left := must(os.ReadDir(dir)); len(left) != 1 {
			t.Errorf("reading the database left %v", left)
		}
	})
	return must(transcripts.Find(dir))
}

func FuzzPayload(f *testing.F) {
	for i, spec := range adapters.All {
		for _, p := range payloads(spec.Name) {
			f.Add(uint8(i), p.native, p.text)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, native, text string) {
		spec := adapters.All[int(i)%len(adapters.All)]
		e, _ := spec.Event(native, text, noEnv)
		if out := spec.Print(e, launcher.Decision{Refuse: text, Operator: text, Context: text}); out != nil && !json.Valid(out) {
			t.Errorf("the answer is not JSON: %s", out)
		}
		spec.Unwired(text, "/bin/bailiff-hook")
		spec.ReadRun([]byte(text))
		launcher.PatchEdits("/", text)
	})
}

// No launcher's reader trips over another's lines, or over anything else.
func FuzzTranscript(f *testing.F) {
	for _, path := range must(transcripts.Find("..")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, spec := range adapters.All {
			transcript := &launcher.Transcript{Adapter: spec.Adapter, Lines: func(take func(int, jsonl.Value) bool) error {
				for line := range strings.Lines(text) {
					spec.Sniff(new(launcher.Transcript), jsonl.Value(line))
					take(1, jsonl.Value(strings.TrimSpace(line)))
				}
				return nil
			}}
			for e := range transcript.Events() {
				if e.Kind == launcher.Ignored {
					t.Error("an ignored event was passed on")
				}
			}
		}
	})
}
