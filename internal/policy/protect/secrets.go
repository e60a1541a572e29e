package protect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/secret"
	"bailiff/internal/sys/words"
)

const sendingAdvice = "A credential that has left the machine cannot be called back. Leave that file out, or leave it to your user."

// maxCredentialFile is how many bytes of a file are searched for credentials. A state file can be this large.
const maxCredentialFile = 8 << 20

// The most folders that are listed to find the credential files under a folder. A search is common, and so gets few.
const (
	searchedFolders = 12
	sentFolders     = 1000
)

// secrets finds the credential files that a call would show to the model, send away or commit.
func (c *checker) secrets() {
	for _, r := range c.Effects.Reads {
		switch {
		case r.Extent != shell.Contents || c.commandAt(r.Command).Remote != "":
		case r.Path == shell.Environment:
			c.showsEnvironment(r)
		case r.To == shell.Shown:
			for _, path := range c.exposed(r, searchedFolders) {
				c.loseSecret(ShowingSecrets, "show the model "+c.describe(path), path, r.Command, c.adviceOnShowing(r, path))
			}
		case r.To == shell.Sent:
			for _, path := range c.exposed(r, sentFolders) {
				c.loseSecret(SendingSecrets, "send "+c.describe(path)+" over the network", path, r.Command, sendingAdvice)
			}
		case r.To == shell.Used:
			c.echoes(r)
		}
	}
	for _, edit := range c.Call.Edits {
		c.echoesEdit(edit)
	}
	c.remoteSecrets()
	for _, act := range c.Effects.Git {
		if act.Kind == shell.GitCommit {
			c.commits(act)
		}
	}
}

// echoesEdit finds a credential among the lines that an edit tool shows around its change.
func (c *checker) echoesEdit(edit launcher.Edit) {
	if edit.Echo == 0 || edit.Whole || c.Past || !c.isCandidate(edit.Path) {
		return
	}
	text := c.textAt(edit.Path, "")
	echoed := text // these tools also find text that is only nearly the same, which may be anywhere
	if start := strings.Index(text, edit.Old); start >= 0 {
		lines := strings.Split(text, "\n")
		first := strings.Count(text[:start], "\n")
		last := strings.Count(text[:strings.LastIndex(text, edit.Old)+len(edit.Old)], "\n")
		echoed = strings.Join(lines[max(first-edit.Echo, 0):min(last+edit.Echo+1, len(lines))], "\n")
	}
	known := func(credential string) bool { return strings.Contains(edit.Old, credential) }
	if containsAny(echoed, slices.DeleteFunc(secret.InFile(edit.Path, text), known)) {
		c.loseSecret(ShowingSecrets, "show the model "+c.describe(edit.Path), edit.Path, -1,
			"This tool shows you the lines around its change. Make the same change with a command that prints nothing, such as `sed -i`.")
	}
}

// remoteSecrets finds a credential file that is printed whole on another machine. It cannot be read first, so its name decides.
func (c *checker) remoteSecrets() {
	const surelySecret words.Set = ".env .env.prod .env.production id_rsa id_ecdsa id_ed25519 .pgpass .netrc .git-credentials credentials"
	for i, command := range c.Effects.Commands {
		if command.Remote == "" || command.Program != "cat" || command.Redirected || len(command.Filters) > 0 || c.inFreshContainer(i) {
			continue
		}
		for _, path := range command.Args {
			if surelySecret.Has(filepath.Base(path)) && c.runnersShow(i) && !c.onTestData(i, nil) {
				name := shell.Show(strings.Replace(path, shell.RemoteHome, "~", 1) + " on " + command.Remote)
				c.loseSecret(ShowingSecrets, "show the model the credentials in "+name, name, i, showingAdvice)
			}
		}
	}
}

// runnersShow reports whether the commands that run command i leave its output as it is.
func (c *checker) runnersShow(i int) bool {
	for ; i >= 0; i = c.commandAt(i).Parent {
		if runner := c.commandAt(i); runner.Redirected || len(runner.Filters) > 0 {
			return false
		}
	}
	return true
}

func (c *checker) loseSecret(protection, would, path string, command int, advice string) {
	c.lose(Loss{Protection: protection, Subject: path, Would: would, Advice: advice, Command: command})
}

func (c *checker) describe(path string) string {
	if secret.FileKind(path) == secret.KeyFile {
		return "the private key " + c.show(path)
	}
	return "the credentials in " + c.show(path)
}

// exposed returns the credential files from which a read passes on a credential.
func (c *checker) exposed(r shell.Read, folders int) (paths []string) {
	candidates := []string{r.Real, r.Path}
	if r.Tree && !c.Past {
		candidates = append(candidates, slices.DeleteFunc(c.candidatesUnder(r.Real, folders), func(path string) bool { return !r.Covers(path) })...)
	}
	for _, path := range slices.Compact(candidates) {
		if c.isCandidate(path) && c.passesCredential(r, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// sampleFolders hold made-up keys, for tests and manuals.
const sampleFolders words.Set = "test tests testdata __tests__ fixtures __fixtures__ spec example examples node_modules site-packages"

// isCandidate reports whether a file's name says that it may hold a credential.
func (c *checker) isCandidate(path string) bool {
	if secret.FileKind(path) == secret.OtherFile {
		return false
	}
	rest, inProject := files.Below(c.Project, path)
	return !inProject || !sampleFolders.Any(strings.Split(filepath.ToSlash(filepath.Dir(rest)), "/"))
}

func (c *checker) passesCredential(r shell.Read, path string) bool {
	if c.Past {
		kind := secret.FileKind(path)
		return (kind == secret.StoreFile || kind == secret.KeyFile) && r.To == shell.Sent || len(secret.InFile(path, c.Printed)) > 0
	}
	text := c.textAt(path, r.Revision)
	return givesAway(r, text, secret.InFile(path, text))
}

// givesAway reports whether a read of text passes on one of its credentials: within the line's value, or picked out of it.
func givesAway(r shell.Read, text string, credentials []string) bool {
	return len(credentials) > 0 && (containsAny(r.Passes(text), credentials) || containsAny(r.Output(text), credentials))
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// textAt returns a file's text from the disk, or from a revision of its repository.
func (c *checker) textAt(path, revision string) string {
	if revision == "" {
		data, _ := files.ReadStart(path, maxCredentialFile) // what cannot be read cannot be given away
		return files.Text(data)
	}
	repo, found := git.Find(filepath.Dir(path))
	name, inside := repo.Rel(path)
	if !found || !inside || strings.HasPrefix(revision, "-") {
		return ""
	}
	text, _ := repo.Run("cat-file", "blob", strings.TrimSuffix(revision, ":")+":"+name)
	return text
}

// candidatesUnder lists the credential files under a folder, nearest first, looking into at most limit folders.
func (c *checker) candidatesUnder(top string, limit int) (paths []string) {
	queue := []string{top}
	if files.Inside(top, c.Home) {
		queue = append(queue, filepath.Join(c.Home, ".ssh"), filepath.Join(c.Home, ".aws"))
	}
	for at := 0; at < min(len(queue), limit); at++ {
		entries, _ := os.ReadDir(queue[at]) // a file has none
		for _, entry := range entries {
			path := queue[at] + string(filepath.Separator) + entry.Name()
			if entry.IsDir() && entry.Name() != ".git" && !sampleFolders.Has(entry.Name()) {
				queue = append(queue, path)
			} else if c.isCandidate(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// shows reports whether a command's output reaches the model more or less as it is.
func shows(command shell.Command) bool {
	const passing words.Set = "cat head tail tee grep sort base64 jq yq tr less more"
	return !command.Redirected && !slices.ContainsFunc(command.Filters, func(filter string) bool { return !passing.Has(filter) })
}

// reveals notes a command whose own output is a credential, such as `gh auth token`.
func (c *checker) reveals(i int, would string) {
	command := c.Effects.Commands[i]
	_, host, _ := strings.Cut(command.Stdin, "host=") // git's helpers are told whose credential to give
	host, _, _ = strings.Cut(host, "\n")
	madeUp := host != "" && (isLocalHost(hostOf(host)) || fitsAny("example.* *.example.*", host))
	onlyNames := slices.Contains(command.Filters, "jq") && strings.Contains(c.Call.Command, "keys")
	if shows(command) && !madeUp && !onlyNames {
		c.loseSecret(ShowingSecrets, would+" with "+quote(command.Line()), command.Line(), i,
			"Its value must not enter this conversation. You can still use it: put the command in `$(…)`, or pipe it to the program that needs it.")
	}
}

// hideLoaded masks the credentials that a line loads with `source`, since the commands that are quoted to people have them spelled out.
func (c *checker) hideLoaded() {
	for _, r := range c.Effects.Reads {
		if len(c.losses) == 0 || c.Past || r.To != shell.Used || !c.isCandidate(r.Real) {
			continue
		}
		for _, credential := range secret.InFile(r.Real, c.textAt(r.Real, "")) {
			for i := range c.losses {
				c.losses[i].Would = strings.ReplaceAll(c.losses[i].Would, credential, secret.Masked)
			}
		}
	}
}
