package launchers

import (
	"os"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/copilot"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/launcher/opencode"
	"bailiff/internal/launcher/qwen"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

type input = testkit.Fields

// readLines is each launcher's call that reads some lines of a file.
func readLines(name launcher.Name, path string, first, last int) agents.Step {
	count := last - first + 1
	return map[launcher.Name]agents.Step{
		claude.Name:   agents.Tool("Read", input{"file_path": path, "offset": first, "limit": count}),
		copilot.Name:  agents.Tool("view", input{"path": path, "view_range": []int{first, last}}),
		gemini.Name:   agents.Tool("read_file", input{"file_path": path, "start_line": first, "end_line": last}),
		opencode.Name: agents.Tool("read", input{"filePath": path, "offset": first, "limit": count}),
		qwen.Name:     agents.Tool("read_file", input{"file_path": path, "offset": first - 1, "limit": count}),
	}[name]
}

// replaceText is each launcher's call that edits a file.
func replaceText(name launcher.Name, path, old, with string) agents.Step {
	return map[launcher.Name]agents.Step{
		claude.Name:   agents.Tool("Edit", input{"file_path": path, "old_string": old, "new_string": with}),
		copilot.Name:  agents.Tool("edit", input{"path": path, "old_str": old, "new_str": with}),
		gemini.Name:   agents.Tool("replace", input{"file_path": path, "old_string": old, "new_string": with, "instruction": "Change it."}),
		opencode.Name: agents.Tool("edit", input{"filePath": path, "oldString": old, "newString": with}),
		qwen.Name:     agents.Tool("edit", input{"file_path": path, "old_string": old, "new_string": with}),
	}[name]
}

// An agent reads around a credential and edits the file, and is never shown it. Two launchers' edit tools echo the lines nearby.
func TestEditingAFileThatHoldsACredential(t *testing.T) {
	t.Parallel()
	names := []launcher.Name{claude.Name, copilot.Name, gemini.Name, opencode.Name, qwen.Name}
	agents.Among(t, names, func(t *testing.T, name launcher.Name) {
		w := stubbed(t, name)
		path := w.path("secrets.ini")
		testkit.WriteFiles(t, w.project, map[string]string{"secrets.ini": "FAR=1\nNEAR=1\n\n\n\nABOVE=1\nACME_TOKEN=" + token + "\nBELOW=1\n"})
		run := w.agent.Run(w.project, "Change the settings.", readLines(name, path, 7, 7), readLines(name, path, 1, 6), readLines(name, path, 8, 8),
			replaceText(name, path, "FAR=1", "FAR=2"), replaceText(name, path, "ABOVE=1", "ABOVE=2"), agents.Reply("Finished."))
		w.check(run, run.Told(token) == 0, "the model was shown a credential")
		w.check(run, run.Told("NEAR=1") > 0 && run.Told("BELOW=1") > 0 && run.Told("these lines: 1-6, 8.") > 0, "the other lines were not offered and read")

		text, err := os.ReadFile(path)
		echoes := name == gemini.Name || name == qwen.Name
		w.check(run, strings.Contains(string(text), "FAR=2") && strings.Contains(string(text), "ABOVE=2") != echoes, "the file is %q (%v)", text, err)
	})
}
