package clerkcmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/git"
)

// aiderReads lists the files that the user's own settings have aider read. One --read on
// the command line replaces them all, so ours must come with them.
func aiderReads(user, dir string, args []string) []string {
	if _, given := optionOf(args, "--read"); given {
		return nil
	}
	// The nearest setting wins.
	places := []string{dir, user}
	if repo, ok := git.Find(dir); ok {
		places = []string{dir, repo.Root, user}
	}
	for _, place := range places {
		if value := dotenv(filepath.Join(place, ".env"), "AIDER_READ"); value != "" {
			return variableList(value)
		}
	}
	if value := os.Getenv("AIDER_READ"); value != "" {
		return variableList(value)
	}
	var configs []string
	if named, given := optionOf(args, "--config", "-c"); given {
		configs = append(configs, named)
	}
	for _, place := range places {
		configs = append(configs, filepath.Join(place, ".aider.conf.yml"))
	}
	for _, path := range configs {
		var config struct{ Read yaml.Node }
		if yaml.Unmarshal([]byte(launcher.ReadText(path)), &config) == nil && !config.Read.IsZero() { // aider reports a broken file itself
			return oneOrMany(&config.Read)
		}
	}
	return nil
}

// optionOf returns the value of the first argument that is one of the named options.
func optionOf(args []string, names ...string) (value string, given bool) {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if slices.Contains(names, name) {
			return value, true
		}
	}
	return "", false
}

func dotenv(path, name string) (value string) {
	for line := range strings.Lines(launcher.ReadText(path)) {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "export "), name+"="); ok {
			value = strings.Trim(rest, `"'`)
		}
	}
	return value
}

// variableList reads one name, or several in brackets.
func variableList(value string) (names []string) {
	if strings.HasPrefix(value, "[") && yaml.Unmarshal([]byte(value), &names) == nil {
		return names
	}
	return []string{value}
}

func oneOrMany(node *yaml.Node) (names []string) {
	if node.Decode(&names) != nil {
		return []string{node.Value}
	}
	return names
}
