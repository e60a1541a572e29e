package overlap

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/proc"
	"bailiff/internal/sys/secret"
)

const maxJobs = 8

// job is something that a call starts and that should not run twice at once.
type job struct {
	form     string // what two spellings of it have in common
	command  string // masked
	dir      string
	detached bool // it outlives its call
}

// jobsOf returns a call's test runs and publishing acts, and whatever it starts
// in the background or with --live or --prod. abs undoes the spelling of a run's folder.
func jobsOf(runs []entry.Run, effects *shell.Effects, background bool, abs func(string) string) (jobs []job) {
	add := func(j job) {
		if j.dir != "" && len(jobs) < maxJobs && !slices.ContainsFunc(jobs, func(o job) bool {
			return o.dir == j.dir && (o.form == j.form || o.command == j.command)
		}) {
			jobs = append(jobs, j)
		}
	}
	for _, p := range effects.Publishes {
		c := effects.Commands[p.Command]
		command := withoutCredentials(secret.Note(c.Line(), 160))
		form := strings.Join(append([]string{string(p.Act), secret.Note(p.Place, 160)}, p.Branches...), " ")
		if p.Act != shell.Push {
			form = formOf(command) // which pull request, or which app, is in its words
		}
		add(job{form, command, c.Dir, c.Background})
	}
	for _, run := range runs {
		tests := slices.Contains(run.Acts, entry.ActTests) && (run.Via != entry.ViaGuess || len(effects.Scripts) > 0)
		if detached := run.Filter == "&"; run.Via != entry.ViaView && (tests || detached || background || forReal(run.Command)) {
			command := withoutCredentials(run.Command)
			add(job{formOf(command), command, abs(run.Dir), detached})
		}
	}
	return jobs
}

// forReal reports whether a command is marked as the real thing. Vercel's acts go by its subcommand.
func forReal(command string) bool {
	command += " "
	return (strings.Contains(command, " --live ") || strings.Contains(command, " --prod ")) &&
		!strings.HasPrefix(command, "vercel ") && !strings.HasPrefix(command, "vc ")
}

// withoutCredentials drops the value of each flag that is named like a credential.
func withoutCredentials(command string) string {
	var kept []string
	skip := false
	for word := range strings.FieldsSeq(command) {
		name, _, joined := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(name, "--") && secret.Named(name[2:]):
			kept, skip = append(kept, name), !joined
		case skip && word[0] != '-':
			skip = false
		default:
			kept, skip = append(kept, word), false
		}
	}
	return strings.Join(kept, " ")
}

// formOf keeps a command's script or program, its operands and its long flags.
func formOf(command string) string {
	var words, flags []string
	all := strings.Fields(command)
	for i := 0; i < len(all); i++ {
		switch word := all[i]; {
		case strings.HasPrefix(word, "--"):
			name, value, joined := strings.Cut(word, "=")
			if !joined && i+1 < len(all) && all[i+1][0] != '-' {
				i++
				value = all[i]
			}
			flags = append(flags, strings.TrimSuffix(name+"="+value, "="))
		case word[0] == '-', len(words) == 1 && word == "run", i == 0 && len(all) > 1 && proc.Interpreter(word):
		case len(words) == 0:
			words = append(words, proc.BaseName(word))
		default:
			words = append(words, strings.TrimPrefix(word, "./"))
		}
	}
	slices.Sort(flags)
	return strings.Join(append(words, flags...), " ")
}

// job looks for the same job, still running for another session.
func (r *review) job(j job) {
	dir := secret.Path(r.resolve(j.dir))
	key := jobPrefix + noticeKey(dir, j.form)
	r.leave(mark{key: key, tree: workTree{root: dir}, flag: j.detached, call: r.call, text: j.command})
	until := r.now // a process that began after this session's own latest start of the job is its own
	var seen []string
	for _, m := range slices.Backward(r.marks(key)) {
		if m.session == r.self {
			if until.Equal(r.now) && len(seen) == 0 {
				until = m.time.Add(-20 * time.Millisecond) // start times are rounded down
			}
			continue
		} else if slices.Contains(seen, m.session) {
			continue
		}
		seen = append(seen, m.session)
		// A job that was detached may outlive its session, so only the process counts.
		once := noticeKey(entry.TopicJob, m.session, m.time.UTC().String(), key)
		if p, ok := r.peer(m.session); ok && !r.said(once) && r.running(m, until) {
			r.found = append(r.found, sameJob(p, m.text, r.now.Sub(m.time), once))
		}
	}
}

// isProcessOf reports whether p, working in dir, runs the job's command.
func isProcessOf(p proc.Process, dir func() string, job mark) bool {
	words := strings.Fields(job.text)
	if len(words) > 1 && proc.Interpreter(words[0]) && words[1][0] != '-' {
		words = words[1:]
	}
	p.Args = strings.Fields(strings.Join(p.Args, " ")) // npm and others rewrite theirs as one
	if len(words) == 0 || !p.Runs(proc.BaseName(words[0])) && !launchedAs(p, words[0]) {
		return false
	}
	for _, word := range words[1:] {
		// Flags get reordered, and what was masked, unknown or a pattern cannot be compared.
		if word[0] != '-' && !strings.ContainsAny(word, "[]<>*…") && !slices.Contains(p.Args, word) {
			return false
		}
	}
	in := dir()
	return in == "" || in == job.tree.root || words[0] == "git" && strings.HasPrefix(job.tree.root, in+string(filepath.Separator))
}

// launchedAs reports whether p is a JavaScript tool's entry file, or a runner that was given the tool.
func launchedAs(p proc.Process, program string) bool {
	for _, arg := range p.Args[:min(len(p.Args), 3)] {
		stem, _, _ := strings.Cut(proc.BaseName(arg), ".")
		if strings.TrimSuffix(stem, "-cli") == program && (p.Runs("node") || p.Runs("npm") || p.Runs("bun")) {
			return true
		}
	}
	return false
}
