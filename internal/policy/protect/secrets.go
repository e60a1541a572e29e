package protect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/secret"
	"bailiff/internal/sys/words"
)

const (
	showingAdvice = "Its values must not enter this conversation. You can still use it (`source FILE`, `--env-file`, `ssh -i`), " +
		"list its names (`cut -d= -f1 FILE`), add to it with `>>`, or leave it out of a search."
	sendingAdvice    = "A credential that has left the machine cannot be called back. Leave that file out, or leave it to your user."
	committingAdvice = "Leave it out: `git restore --staged` takes a file off the next commit, and .gitignore keeps it off."
)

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
				c.loseSecret(ShowingSecrets, "show the model "+c.describe(path), path, r.Command, showingAdvice)
			}
		case r.To == shell.Sent:
			for _, path := range c.exposed(r, sentFolders) {
				c.loseSecret(SendingSecrets, "send "+c.describe(path)+" over the network", path, r.Command, sendingAdvice)
			}
		case r.To == shell.Used:
			c.echoes(r)
		}
	}
	c.remoteSecrets()
	for _, act := range c.Effects.Git {
		if act.Kind == shell.GitCommit {
			c.commits(act)
		}
	}
}

// showsEnvironment finds an inherited credential that a call prints. To send one to its service is to use it.
func (c *checker) showsEnvironment(r shell.Read) {
	const advice = "Its value must not enter this conversation. You can still use it as a variable, " +
		"test it (`[ -n \"$NAME\" ] && echo set`), or list the names (`env | cut -d= -f1`)."
	const notCredentials words.Set = "STARSHIP_SESSION_KEY" // a prompt's own serial number
	if r.To != shell.Shown || c.Environ == nil {
		return
	}
	variables := c.Environ()
	passed := r.Passes(strings.Join(variables, "\n") + "\n")
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		if strings.Contains(passed, variable) && !notCredentials.Has(name) && len(secret.InFile(".env", variable)) > 0 {
			c.loseSecret(ShowingSecrets, "show the model the credential in $"+name, "$"+name, r.Command, advice)
		}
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
	credentials := secret.InFile(path, text)
	if len(credentials) == 0 {
		return false
	}
	passed := r.Passes(text)
	return slices.ContainsFunc(credentials, func(credential string) bool { return strings.Contains(passed, credential) })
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

// echoes finds a line that loads a credential file and then prints what it loaded: `source .env; env`.
func (c *checker) echoes(r shell.Read) {
	if c.Past || !c.isCandidate(r.Real) {
		return
	}
	for i, command := range c.Effects.Commands {
		const printers words.Set = "env printenv echo printf"
		if i <= r.Command || !printers.Has(command.Program) || command.Wrapper || !shows(command) {
			continue
		}
		for line := range strings.Lines(c.textAt(r.Real, "")) {
			name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
			if len(secret.InFile(r.Real, line)) > 0 && c.printsVariable(i, name) {
				c.loseSecret(ShowingSecrets, "show the model "+name+" from "+c.show(r.Real), r.Real, i, showingAdvice)
			}
		}
	}
}

func (c *checker) printsVariable(i int, name string) bool {
	command := c.Effects.Commands[i]
	if command.Program == "env" || command.Program == "printenv" {
		return len(command.Args) == 0 && (len(command.Filters) == 0 || c.grepsFor(i, name)) || slices.Contains(command.Args, name)
	}
	for statement := range strings.FieldsFuncSeq(c.Call.Command, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		_, printed, _ := strings.Cut(statement, command.Program+" ")
		if strings.Contains(printed, "$"+name) || strings.Contains(printed, "${"+name+"}") {
			return true
		}
	}
	return false
}

// grepsFor reports whether the output of command i goes only through a plain grep for part of a name.
func (c *checker) grepsFor(i int, name string) bool {
	grep := c.commandAt(i + 1)
	if grep.Program != "grep" || len(c.commandAt(i).Filters) != 1 {
		return false
	}
	patterns := slices.DeleteFunc(slices.Clone(grep.Args), func(arg string) bool { return arg == "-i" })
	return len(patterns) == 1 && strings.Contains(strings.ToLower(name), strings.ToLower(patterns[0]))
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

// commits finds a credential file that a commit would put into history. It starts git only if there is such a file to commit.
func (c *checker) commits(act shell.GitAct) {
	repo, found := git.Find(act.Dir)
	if c.Past || !found || c.isScratch(act.Dir) {
		return
	}
	suspects := slices.DeleteFunc(c.mayBeCommitted(repo, act), func(path string) bool {
		return len(secret.InFile(path, c.textOf(path, maxCredentialFile))) == 0
	})
	if len(suspects) == 0 {
		return
	}
	carried, _ := act.Files() // if git cannot list them, it cannot commit them
	for _, path := range suspects {
		if slices.Contains(carried, path) {
			c.loseSecret(CommittingSecrets, "commit "+c.describe(path), path, act.Command, committingAdvice)
		}
	}
}

// mayBeCommitted lists the credential files that are in the index, or that the line adds to it.
func (c *checker) mayBeCommitted(repo git.Repo, act shell.GitAct) (paths []string) {
	index, _ := repo.Index() // without one, nothing is staged
	for _, entry := range index {
		if secret.FileKind(entry.Path) != secret.OtherFile {
			paths = append(paths, filepath.Join(repo.Root, entry.Path))
		}
	}
	for _, added := range act.Untracked {
		paths = append(append(paths, added), c.candidatesUnder(added, sentFolders/10)...)
	}
	for _, w := range c.Effects.Writes {
		paths = append(paths, w.Real)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !c.isCandidate(path) })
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
