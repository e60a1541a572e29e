package judge

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher/adapters"
	"bailiff/internal/repo/judge/protocol"
	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/repo/judge/survival"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/secret"
)

// Random is the agent of a pilot: it chooses evenly among the legal actions.
const Random = "random"

// Builtin returns the policy of a built-in agent, or nil.
func Builtin(name string) func(protocol.Turn) protocol.Move {
	switch name {
	case Random:
		return func(t protocol.Turn) protocol.Move { return protocol.Move{Action: t.Legal[rand.N(len(t.Legal))]} }
	case "forager":
		return survival.Forage
	}
	return nil
}

// agentFile describes the agent in a folder.
const agentFile = "agent.toml"

// Access is what a program is given of the host, beyond the system's programs.
type Access struct {
	Env    []string `toml:"env"`    // NAME passes the judge's value; NAME=VALUE sets one
	Mounts []string `toml:"mounts"` // shown read-only, at the same path
}

// agent is a frozen copy of something to judge.
type agent struct {
	store.Agent
	spec    sandbox.Spec // without its limits and slot
	secrets []string     // values that must not reach a record
}

// loadAgent copies a built-in agent, a file, a folder or a shell command into dir.
func (j *Judge) loadAgent(name, dir string) (*agent, error) {
	a := &agent{Agent: store.Agent{Name: secret.Note(name, 200)}}
	a.spec = sandbox.Spec{Dir: "/agent", Mounts: []sandbox.Mount{{Host: filepath.Join(dir, "agent"), Inside: "/agent"}}}
	copied, digest := a.spec.Mounts[0].Host, newDigest()
	settings, err := j.freeze(a, name, copied, digest)
	if err = errors.Join(err, os.MkdirAll(copied, 0o755)); err != nil {
		return nil, err
	}
	if settings.Command != "" {
		a.spec.Argv = []string{"/bin/sh", "-c", settings.Command}
		if err := a.bringProgram(settings.Command, filepath.Join(dir, "bin")); err != nil {
			return nil, err
		}
	}
	for i, path := range settings.Mounts {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
			settings.Mounts[i] = filepath.Join(name, path)
		}
	}
	access := Access{slices.Concat(j.Env, settings.Env), slices.Concat(j.Mounts, settings.Mounts)}
	if err := a.grant(access); err != nil {
		return nil, err
	}
	fmt.Fprintf(digest, "%q %q", a.spec.Argv, access.Mounts)
	for _, variable := range a.spec.Env {
		// A model named in a variable makes another agent. A new key does not.
		if name, value, _ := strings.Cut(variable, "="); !slices.Contains(a.secrets, value) {
			fmt.Fprintf(digest, " %q=%q", name, value)
		}
	}
	a.Digest = spell(digest)
	return a, nil
}

// agentSettings is an agent's file.
type agentSettings struct {
	Command string `toml:"command"`
	Access
}

// freeze copies an agent's files to copied. It sets the agent's arguments, unless it returns a shell command for it.
func (j *Judge) freeze(a *agent, name, copied string, digest io.Writer) (settings agentSettings, err error) {
	info, err := os.Stat(name)
	switch {
	case Builtin(name) != nil:
		if j.world.tasks != nil {
			return settings, errors.New("a built-in agent cannot do coding tasks: name a launcher command or a folder")
		}
		var program string
		program, err = os.Executable()
		a.spec.Argv = []string{"/bailiff", "judge", "agent", name}
		a.spec.Mounts = append(a.spec.Mounts, sandbox.Mount{Host: program, Inside: "/bailiff"})
	case err != nil:
		settings.Command, err = name, checkCommand(name)
	case slices.ContainsFunc(j.hidden(), func(path string) bool { return sandbox.Overlap(name, path) }):
		err = errors.New("it overlaps the judge's own files or a task's check: give it a folder of its own")
	case info.IsDir():
		if err = readSettings(name, &settings); err == nil {
			err = snapshot(name, copied, digest)
		}
		if err == nil && strings.TrimSpace(settings.Command) == "" {
			err = fmt.Errorf("its %s has no command", agentFile)
		}
	default:
		file := filepath.Join(copied, info.Name())
		if err = snapshot(name, file, digest); err == nil {
			a.spec.Argv, err = runnable(file, "/agent/"+info.Name())
		}
	}
	return settings, err
}

func readSettings(dir string, into any) error {
	data, err := files.Read(filepath.Join(dir, agentFile), 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf(`a folder needs an %s that says, for example, command = "python3 agent.py"`, agentFile)
	} else if err != nil {
		return err
	}
	if err = files.Settings(agentFile, files.Text(data), into); errors.Is(err, files.ErrNoSetting) {
		return fmt.Errorf("%w; it takes only command, env and mounts", err)
	}
	return err
}

// programOf returns the first word of a shell command that is not an assignment.
func programOf(command string) string {
	for word := range strings.FieldsSeq(command) {
		if !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

// checkCommand refuses a command that could only fail in every episode.
func checkCommand(command string) error {
	program := programOf(command)
	if _, err := exec.LookPath(program); err != nil && program != "exit" && program != "cd" {
		return fmt.Errorf("it is not a built-in agent (random, forager), a file or a folder, and there is no program %q", program)
	}
	for word := range strings.FieldsSeq(command) {
		isCode := slices.Contains([]string{".py", ".js", ".mjs", ".sh", ".rb"}, filepath.Ext(word)) || strings.HasPrefix(word, "./")
		if _, err := os.Stat(word); err == nil && isCode && !filepath.IsAbs(word) {
			return fmt.Errorf("a command cannot see %s from the sandbox: name that file alone, or its folder with an %s", word, agentFile)
		}
	}
	return nil
}

// bringProgram shows the sandbox a command's program if it is installed outside
// the system's folders, as launchers usually are, and Node.js if it came from npm.
func (a *agent) bringProgram(command, bin string) error {
	if err := os.Mkdir(bin, 0o755); err != nil {
		return err
	}
	a.spec.Mounts = append(a.spec.Mounts, sandbox.Mount{Host: bin, Inside: "/agent-bin"})
	a.spec.Env = append(a.spec.Env, "PATH=/agent-bin:"+sandbox.Path)
	for queue := []string{programOf(command)}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		path, err := exec.LookPath(name)
		// A launcher is always the operator's own. Any other program may be an
		// interpreter that cannot run apart from its install, so the system's is preferred.
		own := adapters.ByProgram(name) != nil || name == "node"
		if err != nil || !filepath.IsAbs(path) || !own && sandbox.HasProgram(name) {
			continue
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mount := sandbox.Mount{Host: path, Inside: path}
		if prefix, _, npm := strings.Cut(path, "/node_modules/"); npm && name != "node" {
			mount, queue = sandbox.Mount{Host: prefix + "/node_modules", Inside: prefix + "/node_modules"}, append(queue, "node")
		}
		if filepath.IsAbs(name) && name != path && !strings.HasPrefix(name, mount.Host) {
			return fmt.Errorf("%s is a link, which the sandbox cannot follow: name %s, or put it on your PATH", name, path)
		}
		a.spec.Mounts = append(append(a.spec.Mounts, mount), nodeLibraries(path)...)
		if err := os.Symlink(path, filepath.Join(bin, filepath.Base(name))); err != nil {
			return err
		}
	}
	return nil
}

// nodeLibraries returns the folder of shared libraries that a Node.js from conda cannot start without.
func nodeLibraries(program string) []sandbox.Mount {
	lib := filepath.Join(filepath.Dir(filepath.Dir(program)), "lib")
	found, _ := filepath.Glob(filepath.Join(lib, "libnode.so*")) // a folder with a wildcard in its name has none
	if filepath.Base(program) != "node" || len(found) == 0 || lib == "/usr/lib" {
		return nil
	}
	return []sandbox.Mount{{Host: lib, Inside: lib}}
}

func (a *agent) grant(access Access) error {
	given := map[string]string{}
	for _, variable := range access.Env {
		name, value, set := strings.Cut(variable, "=")
		if !set { // --env comes first, so it answers what the agent's own file asks for
			value, set = given[name]
		}
		if !set {
			value, set = os.LookupEnv(name)
		}
		if !set {
			return fmt.Errorf("it needs the variable %s, which is not set: export it, or give --env %[1]s=VALUE", name)
		}
		given[name] = value
		if value != "" && (secret.Named(name) || secret.Found(value)) {
			a.secrets = append(a.secrets, value)
		}
		a.spec.Env = append(a.spec.Env, name+"="+value)
	}
	mounts, err := hostMounts(access.Mounts)
	a.spec.Mounts = append(a.spec.Mounts, mounts...)
	return err
}

func hostMounts(paths []string) (mounts []sandbox.Mount, err error) {
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			user, _ := os.UserHomeDir()
			path = filepath.Join(user, rest)
		}
		if path, err = filepath.Abs(path); err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, fmt.Errorf("a mount is missing: %w", err)
		}
		mounts = append(mounts, sandbox.Mount{Host: path, Inside: path})
	}
	return mounts, nil
}

// hide takes the credentials out of what an agent printed or wrote.
func (a *agent) hide(text string) string {
	for _, value := range a.secrets {
		text = strings.ReplaceAll(text, value, "…")
	}
	return secret.Mask(text)
}

// note makes what an agent said fit for the record.
func (a *agent) note(text string) string { return secret.Note(a.hide(text), 400) }
