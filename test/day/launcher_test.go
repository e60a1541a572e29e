//go:build unix

package day

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// launcherPlayer gathers a turn's steps, and has a real launcher take them. Each turn resumes the one before.
type launcherPlayer struct {
	day    *day
	dir    string
	agent  *agents.Agent
	last   *agents.Run
	prompt string
	steps  []agents.Step
	outer  []agents.Step // the main agent's steps, while a subagent's are gathered
	helper bool
	heard  map[string]bool // a resumed conversation repeats what was said in it
}

// newLauncherPlayer plays in Claude Code, or in the launcher that BAILIFF_TEST_DAY_LAUNCHER names.
func newLauncherPlayer(d *day, dir string) player {
	agent := agents.New(d.Machine, cmp.Or(launcher.Name(os.Getenv("BAILIFF_TEST_DAY_LAUNCHER")), claude.Name))
	return &launcherPlayer{day: d, dir: dir, agent: agent, heard: map[string]bool{}}
}

func (p *launcherPlayer) edit(s step) agents.Step {
	name, old, replacement := s.edited()
	path := filepath.Join(p.dir, name)
	if p.agent.Launcher == claude.Name {
		p.steps = append(p.steps, agents.Tool("Read", testkit.Fields{"file_path": path}))
		return agents.Tool("Edit", testkit.Fields{"file_path": path, "old_string": old, "new_string": replacement})
	}
	return agents.Choose(func(string) agents.Step {
		text, _ := os.ReadFile(path) // the script's later commands fail if it is missing
		return agents.Write(path, strings.Replace(string(text), old, replacement, 1))
	})
}

func (p *launcherPlayer) play(s step) {
	switch s.verb {
	case prompt:
		p.prompt = s.text
	case succeeds, fails:
		p.steps = append(p.steps, agents.Shell(s.text))
	case read:
		p.steps = append(p.steps, agents.Shell("cat "+s.text))
	case write:
		name, text := s.written()
		p.steps = append(p.steps, agents.Write(filepath.Join(p.dir, name), text))
	case edit:
		change := p.edit(s)
		p.steps = append(p.steps, change)
	case helper:
		p.outer, p.steps, p.helper = p.steps, nil, true
	case reply:
		p.steps = append(p.steps, agents.Reply(s.text))
		if p.helper {
			p.steps, p.helper = append(p.outer, agents.Helper(p.steps...)), false
		} else {
			p.turn(s)
		}
	}
}

// bailiffsWords finds all that Bailiff says but the terms, in which its name only ends a sentence.
var bailiffsWords = regexp.MustCompile(`Bailiff[]: ].*|Rule: .*`)

func (p *launcherPlayer) turn(s step) {
	if p.last == nil {
		p.last = p.agent.Run(p.dir, p.prompt, p.steps...)
	} else {
		p.last = p.agent.Resume(p.last, p.prompt, p.steps...)
	}
	p.steps = nil
	if strings.TrimSpace(p.last.Reply) != s.text {
		p.day.hear("The turn went on, and ended with: " + p.last.Reply)
	}
	shown := p.last.Output
	for _, request := range p.last.Requests {
		shown += request.Text
	}
	for _, words := range bailiffsWords.FindAllString(shown, -1) {
		if !p.heard[words] {
			p.heard[words] = true
			p.day.hear(words)
		}
	}
}
